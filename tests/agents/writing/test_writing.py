import pytest

from reachnet.a2a.content import Content, File
from reachnet.contracts.draft import Draft, Rework, WritingRequest
from reachnet.contracts.intent import Intent
from reachnet.errors import UsageError
from tests.support.reports import HANDBOOK, Team, ask, draft_of


async def test_a_question_gets_a_short_answer_and_a_briefing_gets_sections(make_runtime):
    team = Team(make_runtime, HANDBOOK)
    answer = (await team.write("How much is the meal allowance?")).draft
    assert [each.text for each in answer.sentences] == ["The meal allowance is 150 yuan a day."]
    briefing = (await team.write("Explain the expense policy")).draft
    headings = [section.heading for section in briefing.sections]
    assert headings == ["", "Hotels and meals", "Transport", "Making a claim"]
    assert briefing.sections[2].blocks[0].kind == "table"


@pytest.mark.parametrize("limit", [1, 2, 5])
async def test_the_sentence_limit_holds_and_leaves_no_lead_in_dangling(make_runtime, limit):
    team = Team(make_runtime, HANDBOOK)
    for goal in ("Explain the leave policy", "What should I do if I lose my laptop?"):
        sentences = (await team.write(goal, max_sentences=limit)).draft.sentences
        assert 1 <= len(sentences) <= limit
        assert not sentences[-1].text.endswith(":")


@pytest.mark.long
async def test_drafts_on_every_heading_of_the_handbook_pass_their_checks(make_runtime):
    team = Team(make_runtime, HANDBOOK)
    lines = [
        line for path in HANDBOOK.rglob("*.md") for line in path.read_text("utf-8").splitlines()
    ]
    for heading in (line.lstrip("# ") for line in lines if line.startswith("#")):
        assert set((await team.passed(heading)).verdict.grades) == {"quoted"}


async def test_rework_touches_only_what_failed(make_runtime):
    team, goal = Team(make_runtime, HANDBOOK), "Explain the leave policy"
    evidence = (await team.find(goal)).evidence
    kept = ("Up to five unused days of annual leave can be carried over to the next year.", "e3")
    draft = draft_of(
        ("Employees get 52 days.", "e1"), kept, ("Invented.", "e99"), title="Leave is unlimited"
    )
    rework = Rework(draft=draft, failures=(await team.check(draft, evidence, goal)).failures)
    request = WritingRequest(intent=Intent(goal=goal), evidence=evidence, rework=rework)
    reworked = (await ask(team.writing, request)).read(Draft)
    assert [each.text[:30] for each in reworked.sentences] == [evidence[0].quote[:30], kept[0][:30]]
    assert (await team.check(reworked, evidence, goal)).passed


async def test_plain_text_and_files_are_the_material(make_runtime):
    writing = Team(make_runtime).writing
    assert (
        "Sales rose. [e1] Costs fell. [e2]" in (await ask(writing, "Sales rose. Costs fell.")).text
    )
    assert "[e1]" in (await ask(writing, "hello")).text
    attached = Content("Write a summary.", files=[File("q3.md", b"Sales **rose**.")])
    assert "Sales rose. [e1]\n\n[e1] q3.md, line 1" in (await ask(writing, attached)).text
    with pytest.raises(UsageError, match="nothing to write from"):
        await ask(writing, " ")
