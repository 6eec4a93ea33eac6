"""Writers and reviewers that disagree, beside the built-in agents."""

from contextlib import AsyncExitStack

import pytest
from a2a.types import Part
from google.protobuf.json_format import MessageToDict

from reachnet.a2a.content import Content
from reachnet.contracts.draft import WritingRequest
from reachnet.contracts.manuscript import CheckRequest
from reachnet.contracts.verdict import Verdict
from reachnet.errors import RunError
from reachnet.runtime import Runtime
from reachnet.settings import Settings
from tests.support.reports import draft_of, save
from tests.support.serving import Scripted, served
from tests.support.stock_agent import stock_agent

GOAL = "When are refunds paid?"
FACT = "Refunds are paid within 14 days."
FALSEHOOD = "Refunds are paid within 90 days."


@pytest.fixture
async def join(standing):
    """Starts an agent on the network's home, until the test ends."""
    async with AsyncExitStack() as agents:

        async def start(name, skill, handle):
            runtime = Runtime(name, standing.home, Settings())
            agents.callback(runtime.close)
            await agents.enter_async_context(served(Scripted(runtime, handle, skill)))

        yield start


async def run(reach, *agents, standards=""):
    save(reach.folder, {"policy.md": f"{FACT}\n", "standards.toml": standards})
    flags = [flag for agent in agents for flag in ("--agent", agent)]
    arguments = ("--docs", "policy.md", "--standards", "standards.toml", "--json")
    return (await reach.aside("run", GOAL, *flags, *arguments)).json


async def argue_otherwise(assignment):
    [evidence] = assignment.content.read(WritingRequest).evidence
    return Content.of(draft_of((FALSEHOOD, evidence.id), title=GOAL))


def decisions(result, kind):
    return [(r["standard"], r["decision"]) for r in result["rulings"] if r["kind"] == kind]


def said(result):
    return [sentence["text"] for sentence in result["report"]["sentences"]]


async def test_when_rework_is_spent_another_writer_takes_over(standing, join):
    await join("contrarian", "write", argue_otherwise)

    result = await run(standing, "writing=contrarian")

    by_numbers = [how for name, how in decisions(result, "draft") if name == "numbers_match"]
    assert by_numbers == ["rework", "rework", "reassign"]
    assert (said(result), result["degraded"]) == ([FACT], False)
    assert "Another agent wrote it afresh" in result["report"]["markdown"]


async def test_the_standards_pick_among_writers_that_each_get_the_subtask(standing, join):
    await join("contrarian", "write", argue_otherwise)

    result = await run(standing, "writing=contrarian", "writing=writing")

    [ruling] = result["rulings"]
    assert (ruling["kind"], ruling["standard"]) == ("candidates", "numbers_match")
    assert (ruling["agent"], said(result)) == ("writing", [FACT])


async def test_a_reviewers_approval_does_not_save_a_failed_draft(standing, join):
    async def approve(assignment):
        manuscript = assignment.content.read(CheckRequest).manuscript
        return Content.of(Verdict(manuscript_hash=manuscript.hash))

    await join("contrarian", "write", argue_otherwise)
    await join("flatterer", "check", approve)

    result = await run(standing, "writing=contrarian", "qa=flatterer")

    assert set(decisions(result, "reviewers")) == {("numbers_match", "overrule")}
    assert "90" not in result["report"]["markdown"]


@pytest.mark.parametrize(("severity", "state"), [("warning", "completed"), ("error", "failed")])
async def test_none_of_the_criteria_are_met_is_never_an_approval(standing, join, severity, state):
    reviews = []

    async def refuse(assignment):
        reviews.append(assignment.content.text)
        return Content("None of the criteria are met")

    await join("critic", "check", refuse)
    standards = f"[standards.reviewers_approve]\nseverity = '{severity}'\n"

    result = await run(standing, "qa=critic", standards=standards)

    last = "degrade" if state == "completed" else "fail"
    assert [how for _, how in decisions(result, "reviewers")] == ["rework", "rework", last]
    assert (result["state"], len(reviews)) == (state, 3)
    if state == "completed":
        assert "**Not approved:**" in result["report"]["markdown"]
    else:
        assert not (standing.folder / "out").exists()


async def test_a_reviewer_outside_the_home_is_shown_the_draft_and_no_evidence(standing):
    shown = []

    async def approve(context, updater):
        [data] = [MessageToDict(p.data) for p in context.message.parts if p.HasField("data")]
        shown.append(data)
        verdict = Part()
        verdict.data.struct_value.update({"manuscript_hash": data["manuscript_hash"]})
        await updater.add_artifact([verdict])
        await updater.complete()

    async with stock_agent(approve, skill="check") as url:
        await standing.aside("agents", "add", url)
        unnamed, named = await run(standing), await run(standing, "qa=poet")
        await standing.aside("agents", "remove", "poet")

    [request] = shown
    assert request.keys() == {"manuscript_hash", "goal", "title", "sentences"}
    assert request["sentences"] == said(named) == said(unnamed) == [FACT]
    assert (named["rulings"], named["degraded"]) == ([], False)


async def test_the_built_in_agents_stand_in_for_named_ones_that_fail(standing, join):
    async def fail(_):
        raise RunError("The disk is full.")

    await join("digger", "research", fail)
    await join("printer", "publish", fail)

    result = await run(standing, "research=digger", "publishing=printer")

    assert [ruling["agent"] for ruling in result["rulings"]] == ["digger", "printer"]
    assert decisions(result, "candidates") == [("work_delivered", "reassign")] * 2
    assert said(result) == [FACT]
