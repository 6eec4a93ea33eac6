import pytest

from reachnet.a2a.content import Content, File
from reachnet.contracts.draft import Draft
from reachnet.contracts.evidence import Evidence
from reachnet.contracts.manuscript import CheckRequest, Manuscript
from reachnet.contracts.verdict import Verdict
from reachnet.contracts.verification import Verification
from reachnet.errors import UsageError
from reachnet.identity.caller import Caller
from tests.support.reports import HANDBOOK, Team, ask, draft_of
from tests.support.tasks import new_context

REVENUE = "Revenue was 41,500,000 yuan."


@pytest.fixture
def team(make_runtime):
    return Team(make_runtime)


async def stored(team, text=REVENUE, **changes):
    hashes = await team.qa.runtime.sources.put("c", {"a.md": text.encode()})
    place = {"locator": "line 1", "start": 0, "end": len(text), "quote": text}
    fields = {"id": "e1", "collection": "c", "source": "a.md", "hash": hashes["a.md"]} | place
    return Evidence(**fields | changes, confidence=1)


def failed(verdict):
    return {failure.standard for failure in verdict.failures}


@pytest.mark.parametrize(
    "forgery",
    [
        {"quote": "Revenue was 99,500,000 yuan."},
        {"end": 999},
        {"start": 1},
        {"locator": "line 7"},
        {"source": "audited.md"},
        {"hash": "0" * 64},
        {"headings": ["Audited"]},
        {"quote": "41,500,000 yuan.", "start": 12},
    ],
)
async def test_evidence_that_its_source_does_not_bear_out_is_rejected(team, forgery):
    evidence = await stored(team, **forgery)
    verdict = await team.check(draft_of((evidence.quote, "e1")), [evidence])
    assert (verdict.rejected_evidence, verdict.grades) == (["e1"], [None])
    assert failed(verdict) == {"quotes_exact"}


async def test_evidence_from_a_collection_that_the_caller_may_not_read_is_rejected(team):
    manuscript = Manuscript(draft=draft_of((REVENUE, "e1")), evidence=[await stored(team)])
    reply = await ask(
        team.qa, CheckRequest(manuscript=manuscript), new_context(Caller(user="guest"))
    )
    assert reply.read(Verdict).rejected_evidence == ["e1"]


@pytest.mark.parametrize(
    ("quote", "sentence", "grade"),
    [
        ("Revenue **was** flat.", "Revenue was flat.", "quoted"),
        (REVENUE, "Revenue was 41.5 million yuan.", "checked"),
        ("收入为 4150万 元。", "收入为41,500,000元。", "checked"),
        ("Sales rose; costs fell.", "Sales rose.", "checked"),
        (REVENUE, "Revenue was 45.1 million yuan.", None),
        (REVENUE, "Profit was 41,500,000 yuan.", None),
        ("Prices may rise.", "Prices will rise.", None),
        ("Pets are not allowed.", "Pets are allowed.", None),
        ("不允许携带宠物。", "允许携带宠物。", None),
        ("Alpha bought Beta.", "Beta bought Alpha.", None),
        ("Refunds are paid if the box is sealed.", "Refunds are paid.", None),
        ("Sales rose; that is not confirmed.", "Sales rose.", None),
        ("Alpha has 2 sites and Beta has 3.", "Alpha has 3 sites and Beta has 2.", None),
    ],
)
async def test_a_sentence_passes_only_when_its_quote_says_the_same(team, quote, sentence, grade):
    verdict = await team.check(draft_of((sentence, "e1")), [await stored(team, quote)])
    assert (verdict.grades, verdict.passed) == ([grade], grade is not None)


async def test_a_paraphrase_must_keep_a_limit_that_only_its_stored_source_shows(team):
    text = f"The following is for Europe only. {REVENUE}"
    evidence = [await stored(team, text, start=text.index(REVENUE), quote=REVENUE)]
    cited = ("Revenue came to 41.5 million yuan.", "e1")

    [failure] = (await team.check(draft_of(cited), evidence)).failures

    assert "“Europe”" in failure.reason
    assert (await team.check(draft_of(cited, title="Europe"), evidence, "Europe")).passed


async def test_numbers_match_across_languages(team):
    evidence = [await stored(team, "收入为4150万元。")]
    assert "numbers_match" not in failed(
        await team.check(draft_of(("41.5 million", "e1")), evidence)
    )
    assert "numbers_match" in failed(await team.check(draft_of(("45.1 million", "e1")), evidence))


async def test_missing_and_invented_citations_fail_their_own_sentences(team):
    draft = draft_of((REVENUE, "e1"), (REVENUE, ""), (REVENUE, "e7"))
    verdict = await team.check(draft, [await stored(team)])
    assert [(each.sentence, each.standard) for each in verdict.failures] == [
        (1, "sentences_cite"),
        (2, "citations_exist"),
    ]


async def test_headings_cannot_carry_claims(team):
    evidence, cited = [await stored(team)], (REVENUE, "e1")
    assert (
        await team.check(
            draft_of(cited, title="Did we grow?", heading="Revenue"), evidence, "Did we grow?"
        )
    ).passed
    for claim in ("Revenue doubled", "No revenue", "Revenue was 99"):
        for draft in (draft_of(cited, title=claim), draft_of(cited, heading=claim)):
            assert failed(await team.check(draft, evidence)) == {"headings_supported"}


async def test_malformed_requests_do_not_pass(team):
    evidence, draft = await stored(team), draft_of((REVENUE, "e1"))
    assert not (await team.check(Draft(title="", sections=[]), [evidence])).passed
    assert not (await team.check(draft, [evidence, evidence])).passed
    request = CheckRequest(
        manuscript=Manuscript(draft=draft, evidence=[evidence]), standards=["nice"]
    )
    with pytest.raises(UsageError, match="no standard named 'nice'"):
        await ask(team.qa, request)


async def test_plain_text_is_verified_against_its_attachments(team):
    text = "The meal allowance is 150 yuan a day. The meal allowance is 900 yuan a day."
    attached = Content(text, files=[File("a.md", (HANDBOOK / "en/expenses.md").read_bytes())])
    sentences = (await ask(team.qa, attached)).read(Verification).sentences
    assert [each.publishable for each in sentences] == [True, False]
