import pytest

from reachnet.contracts.conflict import Conflict, Statement
from reachnet.contracts.draft import Block, Draft, Section, Sentence
from reachnet.contracts.evidence import Evidence, Findings
from reachnet.contracts.manuscript import Manuscript
from reachnet.contracts.standards import Amendments
from reachnet.contracts.verdict import Failure, Verdict
from reachnet.standards.catalog import precedence_of, standards_of
from reachnet_coordinator.arbitration import arbitrate
from reachnet_coordinator.arbitration.drafts import Candidate, Contest, Opinion
from reachnet_coordinator.arbitration.sources import Dispute
from reachnet_coordinator.dossier import Dossier
from reachnet_coordinator.drafting import cut
from reachnet_coordinator.findings import merge

DEFAULTS = standards_of(Amendments())
DRAFT = Draft(
    title="Leave",
    sections=[Section(heading=t, blocks=[Block(sentences=[Sentence(text=t)])]) for t in "AB"],
)
OBJECTS = Opinion("critic", [Failure(standard="reviewers_approve", reason="No.")])
APPROVES = Opinion("fan", [])
OLD, NEW = "2023-01-15", "2025-03-01"


def candidate(agent="writing", failed=(), opinions=()):
    failures = [Failure(standard="numbers_match", reason="No.", sentence=at) for at in failed]
    grades = [None if at in failed else "checked" for at in range(2)]
    verdict = Verdict(manuscript_hash="", standards=[], failures=failures, grades=grades)
    return Candidate(agent, Manuscript(draft=DRAFT, evidence=[]), verdict, opinions)


def summary(outcome):
    return [(each.kind, each.standard, each.decision) for each in outcome.rulings]


@pytest.mark.parametrize(
    ("failed", "left", "remedy", "decision"),
    [
        ([0], ["rework", "reassign", "quote", "cut"], "rework", "rework"),
        ([0], ["reassign", "quote", "cut"], "reassign", "reassign"),
        ([0], ["quote", "cut"], "quote", "degrade"),
        ([0], ["cut"], "cut", "degrade"),
        ([0], [], "fail", "fail"),
        ([0, 1], ["cut"], "fail", "fail"),
        ([None], ["cut"], "fail", "fail"),
    ],
)
def test_a_failed_draft_gets_the_first_remedy_that_can_help(failed, left, remedy, decision):
    judgment = arbitrate(Contest([candidate(failed=failed)], left), DEFAULTS)
    assert (judgment.remedy, summary(judgment)) == (remedy, [("draft", "numbers_match", decision)])


def test_the_standards_pick_among_drafts_whatever_their_order():
    drafts = [candidate("sloppy", failed=[0], opinions=[APPROVES]), candidate("careful")]
    for order in (drafts, drafts[::-1]):
        judgment = arbitrate(Contest(order, ["rework"]), DEFAULTS)
        assert (judgment.chosen.agent, judgment.remedy) == ("careful", "accept")
        assert summary(judgment) == [("candidates", "numbers_match", "select")]


def test_a_failed_mechanical_check_beats_an_approval():
    judgment = arbitrate(Contest([candidate(failed=[0], opinions=[APPROVES])], []), DEFAULTS)
    assert judgment.remedy == "fail"
    assert summary(judgment)[0] == ("reviewers", "numbers_match", "overrule")


@pytest.mark.parametrize(
    ("severity", "left", "remedy", "decision"),
    [
        ("warning", ["rework"], "rework", "rework"),
        ("warning", ["quote", "cut"], "accept", "degrade"),
        ("error", ["cut"], "fail", "fail"),
        ("off", ["rework"], "accept", "overrule"),
    ],
)
def test_an_objection_weighs_what_its_standard_says(severity, left, remedy, decision):
    standards = standards_of(Amendments(standards={"reviewers_approve": {"severity": severity}}))
    judgment = arbitrate(Contest([candidate(opinions=[APPROVES, OBJECTS])], left), standards)
    assert judgment.remedy == remedy
    assert summary(judgment) == [("reviewers", "reviewers_approve", decision)]


def test_a_cut_takes_failed_headings_and_the_headings_of_emptied_sections():
    failures = [Failure(standard="s", reason="", **at) for at in ({"sentence": 0}, {"heading": 0})]
    trimmed = cut(DRAFT, failures)
    assert (trimmed.title, [section.heading for section in trimmed.sections]) == ("Report", ["B"])


def quote(name, text="", start=0, source="", **fields):
    source, text = source or name, text or f"Says {name}."
    place = {"locator": "line 1", "start": start, "end": start + len(text), "quote": text}
    return Evidence(
        id=name, collection="c", source=source, hash=source, confidence=0.9, **place, **fields
    )


def settle(*conflicts, precedence=None):
    sides = [Conflict(sides=each) for each in conflicts]
    evidence = {name: quote(name) for name in "abcd"}
    dispute = Dispute(sides, evidence, precedence_of(Amendments(precedence=precedence)))
    return arbitrate(dispute, DEFAULTS)


def says(name, **standing):
    return Statement(evidence=name, **standing)


@pytest.mark.parametrize(
    ("winners", "losers", "ground"),
    [
        ([says("a", trust="high", date=OLD)], [says("b", date=NEW, supersedes=["a"])], "trust"),
        ([says("a", date=OLD, supersedes=["b"])], [says("b", date=NEW)], "supersession"),
        ([says("a", date=NEW)], [says("b", date=OLD), says("c", origin=1)], "date"),
        ([says("a"), says("c", origin=1)], [says("b", date=NEW)], "corroboration"),
    ],
)
def test_each_ground_beats_those_after_it(winners, losers, ground):
    for sides in ((winners, losers), (losers, winners)):
        settlement = settle(sides)
        assert summary(settlement) == [("source_conflict", ground, "prefer")]
        assert settlement.decisions[0].first == winners


@pytest.mark.parametrize(
    "sides",
    [
        ([says("a", date=NEW)], [says("b")]),
        ([says("a"), says("c")], [says("b", origin=1)]),
        ([says("a", supersedes=["b"])], [says("b", supersedes=["a"])]),
    ],
)
def test_one_date_a_copy_and_mutual_supersession_decide_nothing(sides):
    assert summary(settle(sides)) == [("source_conflict", "precedence", "unresolved")]


def test_a_year_is_later_than_an_earlier_date_and_no_later_than_its_own_days():
    [later] = settle(([says("a", date="2025")], [says("b", date=OLD)])).rulings
    [same] = settle(([says("a", date="2025")], [says("b", date=NEW)])).rulings
    assert (later.standard, same.decision) == ("date", "unresolved")


def test_a_goal_may_reorder_the_precedence():
    sides = ([says("a", trust="high", date=OLD)], [says("b", date=NEW)])
    assert settle(sides, precedence=["date", "trust"]).decisions[0].first[0].evidence == "b"


def test_of_three_sides_only_the_unbeaten_one_prevails():
    a, b, c = ([says(name, date=f"2024-0{month}")] for month, name in enumerate("abc", 1))
    decisions = settle((a, b), (a, c), (b, c)).decisions
    assert [(each.first, each.second) for each in decisions] == [(c, a), (c, b)]


def test_a_winner_takes_the_place_of_the_loser_and_of_what_leans_on_it():
    loser = quote("a", "Five days carry over.", excerpt=1, part="How many?")
    leaning = quote("x", "They expire in March.", start=22, source="a", excerpt=1)
    findings = Findings(evidence=[loser, leaning, quote("c")], related=[quote("b"), quote("d")])
    decisions = settle(([says("a")], [says("b", trust="high")])).decisions
    evidence = Dossier(findings, DEFAULTS, "en", decisions).evidence
    assert [(each.id, each.part) for each in evidence] == [("b", "How many?"), ("c", "")]


def test_merging_keeps_excerpts_apart_and_a_forgery_from_hiding_the_true_quote():
    true = quote("e1", "One.", source="a", excerpt=1)
    other = quote("e2", "Two.", start=9, source="a", excerpt=1, part="Why?")
    merged = merge(
        [
            Findings(evidence=[true.model_copy(update={"quote": "Won."})], gaps=["Why?", "How?"]),
            Findings(evidence=[true], related=[quote("r1")], notices=["Terms only."]),
            Findings(evidence=[other], related=[true], notices=["Terms only."]),
        ]
    )
    assert [each.quote for each in merged.evidence] == ["Won.", "One.", "Two."]
    assert len({each.excerpt for each in merged.evidence}) == 3
    assert [each.id for each in merged.related] == ["E4"]
    assert (merged.gaps, merged.notices) == (["How?"], ["Terms only."])


def test_a_source_from_after_the_time_asked_about_loses_whatever_its_standing():
    then = [says("a", date=OLD, timing="in_force")]
    since = [says("b", date=NEW, timing="later", trust="high", supersedes=["a"])]
    for sides in ((then, since), (since, then)):
        settlement = settle(sides)
        assert summary(settlement) == [("source_conflict", "period", "prefer")]
        assert settlement.decisions[0].first == then
    assert summary(settle((then, since), precedence=["trust"]))[0][1] == "trust"


@pytest.mark.parametrize(
    ("earlier", "later", "when"),
    [("in_force", "meanwhile", "within"), ("later", "later", "after")],
)
def test_a_change_within_the_time_or_two_later_sources_leave_it_open(earlier, later, when):
    sides = [says("a", date=OLD, timing=earlier)], [says("b", date=NEW, timing=later)]
    [ruling] = settle(sides).rulings
    assert ruling.decision == "unresolved"
    assert ruling.reason.endswith(f"dated {NEW}, {when} the time that the goal names.")
