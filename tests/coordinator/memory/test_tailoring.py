import sys

import pytest

from reachnet.contracts.asking import Answers
from reachnet.contracts.goal import GoalResult
from reachnet.contracts.standards import Amendments, Rule
from reachnet.identity.caller import Caller
from reachnet.memory.footprints import footprint_of
from reachnet.nodes.context import CallContext, Meter
from reachnet_coordinator.intent import read_intent
from reachnet_coordinator.journal import Briefing, Goal
from reachnet_coordinator.memory.service import Memories
from reachnet_coordinator.memory.tailoring import Tailor
from reachnet_coordinator.planning import Item, build_plan

TEXT = "Summarize the leave policy"
STAGES = {kind: kind for kind in ("research", "write", "check", "publish")}


@pytest.fixture
def fitted(runtime):
    memories, budget = Memories(runtime), runtime.settings.limits.budget

    async def fit(feedback, **options):
        earlier = GoalResult(id="g", goal=TEXT, state="completed")
        await memories.store.keep("ann", [footprint_of(earlier, [], feedback)])
        empty = {"collections": [], "files": [], "answers": Answers()}
        goal = Goal(id="h", text=TEXT, user="ann", budget=budget, **empty, **options)
        plan = build_plan([Item(id="a", agent="research", instruction=TEXT)], STAGES)
        context = CallContext("h", Caller(user="ann"), Meter(budget))
        briefing = Briefing(intent=read_intent(TEXT), plan=plan)
        return await Tailor(memories).fit(briefing, goal, context)

    yield fit
    memories.store.close()


async def test_a_standards_file_outweighs_a_rule(fitted):
    standards = Amendments(standards={"length": Rule(min_words=200)})

    briefing = await fitted("shorter, in Chinese", standards=standards)

    assert (briefing.intent.constraints.share, briefing.intent.constraints.language) == (1, "zh")


async def test_a_remembered_pdf_that_cannot_be_made_degrades_the_goal(fitted, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)

    briefing = await fitted("always as PDF")

    assert (briefing.formats, briefing.rulings[0].decision) == (["md"], "degrade")
    assert "pdf extra" in briefing.rulings[0].reason
