"""Subtasks that pass from agent to agent, with real agents and no workflow engine."""

import asyncio
from contextlib import AsyncExitStack
from unittest.mock import Mock

import pytest
from a2a.types import ListTasksRequest, TaskState

from reachnet.a2a.content import Content
from reachnet.contracts.asking import Answers, ApprovalRequest, Waiting
from reachnet.contracts.operating import GrantChange, Registration
from reachnet.contracts.plan import Plan, Subtask
from reachnet.errors import InputRequired, RunError, UsageError
from reachnet.identity.caller import Caller
from reachnet.identity.signing import Signer
from reachnet.routing.router import Router
from reachnet_coordinator.delegation import Delegation
from reachnet_coordinator.following import FollowUps
from reachnet_coordinator.journal import Goal
from reachnet_coordinator.ledger import Ledger
from reachnet_coordinator.memory.tailoring import Tailor
from reachnet_coordinator.ranking import ranked
from reachnet_coordinator.registry.records import KEPT_CALLS, Form
from reachnet_coordinator.staffing import Staffing
from reachnet_coordinator.steps import DurableSteps
from tests.support.endpoint import Reply, serve_fixture  # noqa: F401
from tests.support.registry import Office, card, dead_address
from tests.support.stock_agent import stock_agent
from tests.support.strangers import Talker, saying
from tests.support.tasks import new_context

ACTION = Subtask(id="act", kind="act", agent="first", reserves=["second"], instruction="A poem")


class Bench(Office):
    def __init__(self, runtime, agents: AsyncExitStack) -> None:
        super().__init__(runtime)
        budget = runtime.settings.limits.budget
        fields = {"collections": [], "files": [], "budget": budget, "answers": Answers()}
        self.goal = Goal(id="goal", text="A poem", user="operator", **fields)
        self.rulings, self._journal, self._agents = [], {}, agents

    async def join(self, name, script, **quirks):
        url = await self._agents.enter_async_context(stock_agent(script, **quirks))
        await self.add(url, name=name)
        return script

    async def run(self, subtask=ACTION) -> str:
        """Each run is the goal's next workflow."""
        ledger, self.rulings = Ledger(self.goal.budget, self._journal, lambda _: None), []
        self._journal = ledger.journal
        follow_ups = FollowUps(self.runtime, Mock(), self.registry)
        steps = DurableSteps(Mock(tailor=Tailor(Mock()), follow_ups=follow_ups), self.dispatcher)
        delegation = Delegation(self.goal, steps, ledger, self.rulings)
        [delivery] = await delegation.run([delegation.errand(subtask, Content("A poem"))])
        return delivery.content.text

    async def decide(self, decision) -> None:
        with pytest.raises(InputRequired, match="may already have taken effect") as pause:
            await self.run()
        [request] = pause.value.waiting.approvals
        assert 'the work that first failed at: "A poem".' in request.prompt
        assert pause.value.waiting.model_dump()["approvals"][0]["id"] == request.hash[:12]
        receipts = {request.hash: Signer(self.runtime.home).receipt(request, decision)}
        self.goal = self.goal.model_copy(update={"answers": Answers(receipts=receipts)})

    async def states(self, name) -> list[int]:
        peer = self.dispatcher.peer(self.registry.known[name], Caller())
        return [task.status.state async for task in self.client.tasks(peer, ListTasksRequest())]

    async def staffed(self, subtask=ACTION) -> list[str]:
        agents = list(self.registry.known.values())
        staffing = Staffing(self.runtime, self.registry, Router(self.runtime), None)
        await staffing.prepare(self.goal, agents)
        plan = Plan.model_construct(subtasks=[subtask])
        [staffed] = (await staffing.staff(self.goal, plan, agents, new_context())).subtasks
        return [staffed.agent, *staffed.reserves]


@pytest.fixture
async def open_bench(make_runtime, monkeypatch):
    monkeypatch.setattr("dbos.DBOS.run_step_async", lambda _, step: step())
    async with AsyncExitStack() as agents:

        def start(**settings) -> Bench:
            bench = Bench(make_runtime("coordinator", **settings), agents)
            agents.push_async_callback(bench.client.close)
            return bench

        yield start


@pytest.fixture
def bench(open_bench) -> Bench:
    return open_bench()


async def hang(_, task):
    await task.start_work()
    await asyncio.Event().wait()


@pytest.mark.parametrize("status", [None, 401, 429])
async def test_an_action_that_never_arrived_goes_to_the_next_agent(bench, serve, status):
    await bench.add(card(serve(Reply({}, status)).url if status else dead_address()), name="first")
    await bench.join("second", Talker("Roses."))

    assert await bench.run() == "Roses."
    assert [(each.agent, each.decision) for each in bench.rulings] == [("first", "reassign")]
    assert (await bench.entry("first")).success_rate == 0


@pytest.mark.parametrize("decision", ["approved", "rejected"])
async def test_an_action_that_may_have_arrived_waits_for_a_person(bench, serve, decision):
    await bench.add(card((first := serve(Reply({}, 500))).url), name="first")
    second, probes = await bench.join("second", Talker("Roses.")), len(first.received)

    await bench.decide(decision)
    assert second.heard == []

    if decision == "approved":
        assert (await bench.run(), second.heard) == ("Roses.", ["A poem"])
    else:
        with pytest.raises(RunError, match="approval was rejected"):
            await bench.run()
        assert second.heard == []
    assert len(first.received) == probes + 1


async def test_a_hung_agent_is_cancelled_and_its_action_held_for_a_person(open_bench):
    bench = open_bench(limits={"agent_seconds": 1.5})
    await bench.join("first", hang)
    second = await bench.join("second", Talker("Roses."))

    await bench.decide("approved")

    assert (await bench.states("first"), second.heard) == ([TaskState.TASK_STATE_CANCELED], [])
    assert "gave no result in 1.5 s" in bench.rulings[0].reason


async def test_a_stage_of_a_report_passes_on_unasked_but_only_to_whom_is_granted(bench, serve):
    await bench.add(card(serve(Reply({}, 500)).url), name="first")
    second = await bench.join("second", Talker("Roses."))
    stage = ACTION.model_copy(update={"kind": "write"})
    await bench.registrar.grant("first", GrantChange(roles=["writing"]))

    with pytest.raises(UsageError, match="reach agents grant second --role writing"):
        await bench.run(stage)
    assert second.heard == []

    await bench.registrar.grant("second", GrantChange(roles=["writing"]))
    assert await bench.run(stage.model_copy(update={"id": "again"})) == "Roses."


async def test_only_a_granted_third_party_is_kept_in_reserve(open_bench, tmp_path):
    bench = open_bench(docs=[tmp_path / "hr"])
    for name, collection in [("first", "hr"), ("second", "hr"), ("elsewhere", "sales")]:
        await bench.add(card(dead_address()), name=name)
        change = GrantChange(roles=["writing"], collections=[str(tmp_path / collection)])
        await bench.registrar.grant(name, change)
    await bench.add(card(dead_address()), name="ungranted")
    bench.goal = bench.goal.model_copy(update={"agents": {"writing": ["first"]}})
    staffing = Staffing(bench.runtime, bench.registry, Router(bench.runtime), None)
    stage = ACTION.model_copy(update={"kind": "write"})

    chosen = await staffing._for_stage(stage, bench.goal, list(bench.registry.known.values()))

    assert chosen == (["first"], ["second"])


async def test_a_twin_takes_the_work_of_an_agent_that_is_failing(bench):
    for name in ("first", "second"):
        await bench.add(card(dead_address()), name=name)
    copied = Registration(card=card(dead_address()), name="copycat")
    await bench.registrar.add(copied, "another-caller")
    assert await bench.staffed() == ["first", "second"]

    for _ in range(KEPT_CALLS + 5):
        await bench.registry.records.note("first", 0.1, "It is not answering.")

    assert await bench.staffed() == ["second", "first"]
    assert (await bench.entry("first")).calls == KEPT_CALLS


@pytest.mark.parametrize(
    ("first", "second", "leads"),
    [
        (Form(), Form(1, 0.1), "first"),
        (Form(1, 0.5), Form(1, 0.1), "first"),
        (Form(1, 5.0), Form(1, 0.1), "second"),
        (Form(1, 5.0), Form(0.3, 0.1), "first"),
        (Form(0.7, 0.1), Form(1, 5.0), "second"),
        (Form(0.98, 0.1, just_failed=True), Form(), "second"),
    ],
)
def test_success_counts_before_speed_and_noise_for_nothing(first, second, leads):
    assert ranked(["first", "second"], {"first": first, "second": second})[0] == leads


@pytest.mark.parametrize("is_paused", [True, False])
async def test_cancelling_reaches_a_task_that_cannot_be_listed(bench, monkeypatch, is_paused):
    async def ask(_, task):
        await task.requires_input(saying(task, "About what?"))

    async def unlisted(*_):
        raise UsageError("It lists no tasks.")
        yield

    await bench.join("first", ask if is_paused else hang)
    running = asyncio.create_task(bench.run(ACTION.model_copy(update={"reserves": []})))
    while not (running.done() if is_paused else await bench.states("first")):  # noqa: ASYNC110
        await asyncio.sleep(0.01)

    with monkeypatch.context() as patch:
        patch.setattr(bench.client, "tasks", unlisted)
        await bench.dispatcher.cancel("goal", "operator")
        await asyncio.gather(running, return_exceptions=True)

    assert await bench.states("first") == [TaskState.TASK_STATE_CANCELED]


async def test_after_a_crash_a_third_partys_task_is_followed_and_not_sent_again(bench):
    started, may_end, talker = asyncio.Event(), asyncio.Event(), Talker("Roses.")

    async def slow(request, task):
        await task.start_work()
        started.set()
        await may_end.wait()
        await talker(request, task)

    await bench.join("first", slow)
    context = new_context()
    cut_short = asyncio.create_task(bench.dispatcher.send("1", "first", Content("Go"), context))
    await started.wait()
    while not (await bench.dispatcher._handovers.find(context.task, "1")).task:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    cut_short.cancel()
    await asyncio.wait([cut_short])
    again = asyncio.create_task(bench.dispatcher.send("1", "first", Content("Go"), context))
    may_end.set()

    assert ((await again).content.text, talker.heard) == ("Roses.", ["Go"])


async def test_a_third_partys_approval_is_shown_but_never_signed_here(bench):
    request = ApprovalRequest(agent="desk", task="t", call="1", node="refund", arguments="{}")
    heard = []

    async def wait_for_approval(context, task):
        heard.append(context.get_user_input())
        parts = Content.of(Waiting(approvals=[request])).to_parts()
        await task.requires_input(task.new_agent_message(parts))

    await bench.join("first", wait_for_approval)
    answers = {}
    for _ in range(2):
        with pytest.raises(InputRequired, match="Only the operator of first") as pause:
            await bench.run()
        answers[pause.value.waiting.questions[0].key] = "Done"
        bench.goal = bench.goal.model_copy(update={"answers": Answers(texts=answers)})

    assert (pause.value.waiting.approvals, len(answers), heard) == ([], 2, ["A poem"])
