"""Each standard that a goal can set, and the places where a fault might hide."""

import datetime

import pytest

from reachnet.contracts.conflict import Disclosure
from reachnet.contracts.draft import Block, Draft, Section, Sentence
from reachnet.contracts.evidence import Evidence
from reachnet.contracts.manuscript import CheckRequest, Manuscript
from reachnet.contracts.standards import Amendments
from reachnet.standards.catalog import standards_of
from reachnet_agents.qa.checks import judge
from reachnet_agents.qa.checks.review import Review
from reachnet_agents.qa.support import Support
from tests.support.reports import draft_of

KEY = "ghp_" + "x7Kq2Lm9Tb4Wz8Kd1Rv6Yn3Hc5Jf0PsAe9Ug"


def quote(name, text, **fields):
    place = {"locator": "line 1", "start": 0, "end": len(text), "quote": text}
    origin = {"collection": "c", "source": f"{name}.md", "hash": name, "confidence": 0.6}
    return Evidence(id=name, **place | origin | fields)


PAID = quote("a", "Refunds are paid within 14 days.", date=datetime.date(2025, 1, 1), part="When?")
FEE = quote("b", "Each cheque costs 5 euros.", date=datetime.date(2025, 12, 1), headings=["Fees"])
DRAFT = draft_of((PAID.text, "a"), (FEE.text, "b"), heading="Fees")


def failed(draft=DRAFT, evidence=(PAID, FEE), conflicts=(), parts=(), **standards):
    """By the checks that need no model: the support checker is taken to pass everything."""
    manuscript = Manuscript(draft=draft, evidence=list(evidence), conflicts=list(conflicts))
    request = CheckRequest(manuscript=manuscript, parts=list(parts))
    held = standards_of(Amendments.model_validate({"standards": standards}))
    passed = [
        Support("supported", 1, True, "", None)
        for each in draft.sentences
        if each.text not in {piece.text for piece in evidence}
    ]
    review = Review(request, held, {}, lambda _: "normal", datetime.date(2026, 1, 1), passed)
    return {failure.standard for failure in judge(review, {}).failures}


@pytest.mark.parametrize(
    ("name", "met", "unmet"),
    [
        ("conclusions_confident", {"min_confidence": 0.6}, {"min_confidence": 0.8}),
        ("independent_sources", {"min_sources": 2}, {"min_sources": 3}),
        ("fresh_sources", {"max_age_days": 365}, {"max_age_days": 90}),
        ("fresh_sources", {"since": "2025-01-01"}, {"since": "2025-01-02"}),
        ("trusted_sources", {"min_trust": "normal"}, {"min_trust": "high"}),
        ("trusted_sources", {"sources": ["*.md"]}, {"sources": ["a.md"]}),
        ("language", {"language": "en"}, {"language": "zh"}),
        ("length", {"max_sentences": 2}, {"max_sentences": 1}),
        ("length", {"max_words": 11}, {"max_words": 10}),
        ("length", {"min_words": 11}, {"min_words": 12}),
        ("required_sections", {"sections": ["fees"]}, {"sections": ["Risks"]}),
        ("goal_covered", {"terms": ["refund"]}, {"terms": ["voucher"]}),
        ("forbidden_terms", {"terms": ["fund"]}, {"terms": ["EURO"]}),
    ],
)
def test_each_standard_passes_and_fails_by_its_value(name, met, unmet):
    assert failed(**{name: met}) == set()
    assert failed(**{name: unmet}) == {name}


def test_a_part_of_the_goal_must_be_answered():
    assert failed(parts=["When?"], goal_covered={}) == set()
    assert failed(parts=["When?", "Why?"], goal_covered={}) == {"goal_covered"}


def test_a_copy_is_not_a_second_source():
    draft, copy = draft_of((PAID.text, "a c")), quote("c", PAID.text)
    assert failed(draft, [PAID, copy], independent_sources={"min_sources": 2})


def test_an_overruled_quote_cannot_be_cited():
    conflict = Disclosure(ground="date", first=[FEE], second=[PAID])
    assert failed(conflicts=[conflict]) == {"conflicts_respected"}


@pytest.mark.parametrize("kind", ["paragraph", "bullets", "table"])
def test_a_wrong_number_fails_in_a_summary_a_list_or_a_cell(kind):
    row = quote("r", "| Refund | 14 days |", kind="row")
    block = Block(kind=kind, sentences=[Sentence(text="Refund | 90 days", evidence=["r"])])
    draft = Draft(title="Report", sections=[Section(heading="Summary", blocks=[block])])
    assert failed(draft, [row]) == {"numbers_match"}


@pytest.mark.parametrize("place", ["title", "heading", "source", "conflict"])
def test_a_secret_fails_wherever_it_would_show(place):
    draft = draft_of((PAID.text, "a"), **({place: KEY} if place in ("title", "heading") else {}))
    evidence = [quote("a", PAID.text, source=f"{KEY}.md" if place == "source" else "a.md")]
    rival = Disclosure(ground=None, first=[PAID], second=[quote("k", f"Use {KEY}.")])
    assert "no_secrets" in failed(draft, evidence, [rival] if place == "conflict" else [])


@pytest.mark.parametrize(
    ("general", "special", "plain", "named"),
    [
        (
            "Gym membership costs 45 euros a month.",
            "Alumni pay 30 euros a month for gym membership.",
            "Gym membership is {} euros a month.",
            "Gym membership is 30 euros a month for alumni.",
        ),
        (
            "游泳馆月卡每月45元。",
            "校友购买游泳馆月卡每月30元。",
            "游泳馆月卡为每月{}元。",
            "校友的游泳馆月卡为每月30元。",
        ),
    ],
)
def test_a_paraphrase_fails_if_other_evidence_gives_its_subject_another_figure(
    general, special, plain, named
):
    evidence = [quote("g", general), quote("s", special)]

    assert failed(draft_of((plain.format(30), "s")), evidence) == {"sentences_supported"}
    assert failed(draft_of((plain.format(45), "g"), (named, "s")), evidence) == set()


def test_a_figure_that_only_its_heading_tells_apart_needs_that_heading():
    evidence = [
        quote(name, f"The warranty lasts {years} years.", headings=["Products", name])
        for name, years in (("Kettle", 2), ("Toaster", 3))
    ]
    sentence = ("The warranty is 2 years.", "Kettle")

    assert failed(draft_of(sentence), evidence) == {"sentences_supported"}
    assert failed(draft_of(sentence, heading="Kettle"), evidence) == set()
