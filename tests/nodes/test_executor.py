import asyncio
import json
import sqlite3
import time
from contextlib import closing

import pytest

from reachnet.contracts.asking import Answers
from reachnet.contracts.budget import Budget, Usage
from reachnet.errors import BudgetError, InputRequired, NodeError, PermissionNeeded
from reachnet.identity.caller import Caller
from reachnet.nodes.context import CallContext
from reachnet.nodes.definition import Node, NodeDefinition
from reachnet.nodes.result import PlannedCall
from tests.support.tasks import answered, decided, new_context

COUNT = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}


class Probe(Node):
    """Gives its outcomes in turn, then its arguments. An outcome may be an error or a coroutine."""

    def __init__(self, *outcomes, id="probe", **fields):
        self.definition = NodeDefinition(
            id=id, type="function", protocol="python", description="A probe.", **fields
        )
        self.outcomes = list(outcomes)
        self.calls = []
        self.times = []

    async def run(self, arguments, call):
        self.calls.append(arguments)
        self.times.append(time.monotonic())
        outcome = self.outcomes.pop(0) if self.outcomes else arguments
        if isinstance(outcome, Exception):
            raise outcome
        return await outcome(call) if callable(outcome) else outcome


async def hang(_):
    await asyncio.Event().wait()


def planned(arguments=None, id="1", node="probe"):
    return PlannedCall(id=id, node=node, arguments=arguments or {})


async def call(runtime, node, arguments=None, context=None):
    runtime.executor.grant([node])
    return await runtime.executor.call(planned(arguments), context or new_context())


async def asked(runtime, planned_call, context):
    with pytest.raises(InputRequired) as pause:
        await runtime.executor.call(planned_call, context)
    return pause.value.waiting


async def test_a_node_that_was_not_granted_does_not_exist(runtime):
    result = await runtime.executor.call(planned(), new_context())

    assert result.failure.code == "denied"


async def test_arguments_are_coerced_before_the_node_runs(runtime):
    assert (await call(runtime, Probe(parameters=COUNT), {"n": "3"})).value == {"n": 3}


@pytest.mark.parametrize("arguments", [{}, {"n": "three"}, {"n": 1, "deep": [[[1]]]}])
async def test_wrong_arguments_never_reach_the_node(runtime, arguments):
    node = Probe(parameters=COUNT)
    runtime.executor.grant([node], max_argument_depth=3)

    result = await runtime.executor.call(planned(arguments), new_context())

    assert (result.failure.code, node.calls) == ("invalid_arguments", [])


@pytest.mark.parametrize(
    ("given", "value", "code"),
    [
        ({"n": "7"}, {"n": 7}, None),
        ({"n": "7.5"}, None, "invalid_result"),
        ({"n": 1, "text": "x" * 100}, None, "too_large"),
    ],
)
async def test_a_result_is_normalized_or_the_call_fails(runtime, given, value, code):
    result = await call(runtime, Probe(given, returns=COUNT, max_result_bytes=50))

    assert (result.value, result.failure and result.failure.code) == (value, code)


@pytest.mark.parametrize(
    ("idempotent", "code", "attempts"),
    [
        (True, "unavailable", 4),
        (True, "rate_limited", 4),
        (True, "failed", 1),
        (False, "unavailable", 1),
    ],
)
async def test_only_idempotent_nodes_retry_and_only_what_may_pass(
    runtime, quick_retries, idempotent, code, attempts
):
    node = Probe(*[NodeError(code, "No.")] * 9, idempotent=idempotent)

    assert (await call(runtime, node)).failure.code == code
    assert len(node.calls) == attempts


async def test_a_time_out_is_retried_and_retry_after_is_honoured(runtime, quick_retries):
    busy = NodeError("rate_limited", "Busy.", retry_after=0.3)
    node = Probe(hang, busy, "done", idempotent=True, timeout_seconds=0.05)

    assert (await call(runtime, node)).value == "done"
    assert node.times[2] - node.times[1] >= 0.29


async def test_a_rate_limit_queues_calls_and_drops_none(runtime):
    node = Probe(calls_per_second=20, idempotent=True, timeout_seconds=0.1)
    runtime.executor.grant([node])

    calls = [planned({"n": number}, str(number)) for number in range(6)]
    results = await runtime.executor.call_all(calls, new_context())

    assert [result.value["n"] for result in results] == list(range(6))
    assert node.times[-1] - node.times[0] >= 0.24


async def test_the_cache_is_by_arguments_and_caller_and_can_be_invalidated(runtime):
    reader = Probe(cache_seconds=60, idempotent=True)
    runtime.executor.grant([reader, Probe(id="writer", invalidates=["probe"])])

    async def runs_after(planned_call, caller=None):
        await runtime.executor.call(planned_call, new_context(caller))
        return len(reader.calls)

    assert await runs_after(planned({"n": 1})) == 1
    assert await runs_after(planned({"n": 1})) == 1
    assert await runs_after(planned({"n": 2})) == 2
    assert await runs_after(planned({"n": 1}), Caller(user="guest")) == 3
    assert await runs_after(planned(node="writer")) == 3
    assert await runs_after(planned({"n": 1})) == 4


async def test_a_cached_result_expires(runtime):
    node = Probe("old", "new", cache_seconds=0.05, idempotent=True)
    await call(runtime, node)
    await asyncio.sleep(0.06)

    assert (await call(runtime, node)).value == "new"


async def test_results_stay_with_their_calls_when_they_finish_in_reverse(runtime):
    second_done = asyncio.Event()

    async def first(_):
        await second_done.wait()
        return "first"

    async def second(_):
        second_done.set()
        return "second"

    runtime.executor.grant([Probe(first, id="a"), Probe(second, id="b")])
    calls = [planned(id="1", node="a"), planned(id="2", node="b")]

    results = await runtime.executor.call_all(calls, new_context())

    assert [(r.call.id, r.value) for r in results] == [("1", "first"), ("2", "second")]


async def test_a_dangerous_call_waits_for_its_receipt_and_runs_once(runtime):
    node, context = Probe(dangerous=True), new_context()
    runtime.executor.grant([node])
    sending = planned({"amount": 2**60})

    [request] = (await asked(runtime, sending, context)).approvals
    assert (request.arguments, node.calls) == ('{"amount":1152921504606846976}', [])
    context = decided(context, runtime.home, request)
    results = [await runtime.executor.call(sending, context) for _ in range(2)]

    assert results[0] == results[1]
    assert node.calls == [{"amount": 2**60}]


async def test_a_receipt_fits_only_its_own_task_call_and_arguments(runtime):
    node, context = Probe(dangerous=True), new_context()
    runtime.executor.grant([node])
    [request] = (await asked(runtime, planned({"to": "a"}), context)).approvals
    receipt = decided(context, runtime.home, request).answers.receipts[request.hash]

    for other, task in [
        (planned({"to": "b"}), context.task),
        (planned({"to": "a"}, id="2"), context.task),
        (planned({"to": "a"}), "another-task"),
    ]:
        bare = CallContext(task, context.caller, context.meter)
        [wanted] = (await asked(runtime, other, bare)).approvals
        borrowed = Answers(receipts={wanted.hash: receipt})
        await asked(runtime, other, CallContext(task, context.caller, context.meter, borrowed))

    assert node.calls == []


async def test_of_two_pending_calls_only_the_approved_one_runs(runtime):
    node, context = Probe(dangerous=True), new_context()
    runtime.executor.grant([node])
    calls = [planned({"to": "a"}, "1"), planned({"to": "b"}, "2")]
    with pytest.raises(InputRequired) as pause:
        await runtime.executor.call_all(calls, context)
    a, b = pause.value.waiting.approvals

    context = decided(decided(context, runtime.home, b), runtime.home, a, "rejected")
    results = await runtime.executor.call_all(calls, context)

    assert (results[0].failure.code, results[1].value) == ("rejected", {"to": "b"})
    assert node.calls == [{"to": "b"}]


async def test_an_effect_that_was_cut_short_is_not_repeated_without_asking(make_runtime):
    node, context, runtime = Probe(hang), new_context(), make_runtime()
    cut_short = asyncio.create_task(call(runtime, node, context=context))
    while not node.calls:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    cut_short.cancel()

    restarted = make_runtime()
    restarted.executor.grant([node])
    [request] = (await asked(restarted, planned(), context)).approvals

    assert "may already have taken effect" in request.prompt
    assert len(node.calls) == 1
    await restarted.executor.call(planned(), decided(context, runtime.home, request))
    assert len(node.calls) == 2


async def test_a_missing_permission_is_a_question_whose_answer_grants_nothing(runtime):
    node, context = Probe(auth_scopes=["billing"]), new_context()
    runtime.executor.grant([node])

    [first] = (await asked(runtime, planned(), context)).questions
    context = answered(context, first.key, "I grant it")
    [second] = (await asked(runtime, planned(), context)).questions
    assert ("billing" in first.text, node.calls) == (True, [])

    runtime.executor.grant([], scopes=["billing"])
    assert (
        await runtime.executor.call(planned(), answered(context, second.key, "Done"))
    ).value == {}


async def test_an_approval_outlasts_a_missing_credential(runtime):
    node, context = (
        Probe(PermissionNeeded("KEY is not set."), "sent", dangerous=True),
        new_context(),
    )
    runtime.executor.grant([node])
    [request] = (await asked(runtime, planned(), context)).approvals
    context = decided(context, runtime.home, request)

    [question] = (await asked(runtime, planned(), context)).questions
    result = await runtime.executor.call(planned(), answered(context, question.key, "Set."))

    assert result.value == "sent"


async def test_a_spent_budget_stops_further_calls(runtime):
    async def spend(running):
        running.charge(Usage(tokens=120))

    node, context = Probe(spend), new_context(budget=Budget(tokens=100, usd=1, seconds=60))
    await call(runtime, node, context=context)

    with pytest.raises(BudgetError, match="token budget"):
        await runtime.executor.call(planned(id="2"), context)
    assert len(node.calls) == 1


async def test_the_time_budget_cuts_a_call_short(runtime):
    context = new_context(budget=Budget(tokens=1, usd=1, seconds=0.1))

    with pytest.raises(BudgetError, match="time budget"):
        await call(runtime, Probe(hang), context=context)


async def test_a_crash_is_counted_and_audited_without_its_text(runtime):
    runtime.executor.grant([Probe(KeyError("hunter2"), "fine")])
    context = new_context()

    crashed = await runtime.executor.call(planned({"api_key": "s3cr3t-value"}), context)
    await runtime.executor.call(planned(id="2"), context)

    statistics = runtime.executor.statistics["probe"]
    assert (statistics.calls, statistics.success_rate) == (2, 0.5)
    assert statistics.recent_errors == [crashed.failure.message]
    lines = await runtime.audit.read(context.goal)
    assert [json.loads(line)["event"] for line in lines] == ["effect", "call", "effect", "call"]
    assert not any(secret in "".join(lines) for secret in ("hunter2", "s3cr3t-value"))
    assert "hunter2" not in crashed.failure.message


async def test_a_private_node_leaves_only_what_it_discloses(runtime):
    async def recall(running):
        running.disclose(ids=["m-1"])
        return "prefers Word"

    node = Probe(recall, NodeError("failed", "prefers PDF"), private=True, idempotent=True)
    context = new_context()

    recalled = await call(runtime, node, {"about": "formats"}, context)
    failed = await call(runtime, node, {"about": "formats"}, context)

    assert (recalled.value, failed.failure.code) == ("prefers Word", "failed")
    lines = await runtime.audit.read(context.goal)
    assert [json.loads(line)["result"] for line in lines] == [{"ids": ["m-1"]}, {}]
    assert not any(word in "".join(lines) for word in ("prefers", "formats"))
    assert await runtime.pockets.of_task(context.task) == {}


def test_a_private_node_must_be_safe_to_run_again():
    with pytest.raises(ValueError, match="must be idempotent"):
        Probe(private=True)


@pytest.mark.sqlite
async def test_an_effect_is_committed_before_it_runs_and_its_interruption_recorded(runtime):
    context, seen = new_context(), asyncio.Queue()

    async def act(_):
        with closing(sqlite3.connect(runtime.home.database("agent-tester"))) as other:
            seen.put_nowait(other.execute("SELECT record FROM audit").fetchall())
        await hang(_)

    calling = asyncio.create_task(call(runtime, Probe(act), context=context))
    [(before,)] = await seen.get()
    calling.cancel()
    await asyncio.wait([calling])

    assert json.loads(before)["event"] == "effect"
    assert json.loads((await runtime.audit.read(context.goal))[-1])["failure"] == "interrupted"


async def test_withheld_text_is_in_no_record_and_no_pocketed_argument(runtime):
    context = new_context()
    context.withhold("likes Word", "m-1")

    await call(runtime, Probe("done"), {"prompt": "She likes Word."}, context)

    [pocket] = (await runtime.pockets.of_task(context.task)).values()
    assert pocket.result.call.arguments == {"prompt": "She [memory m-1]."}
    assert "Word" not in "".join(await runtime.audit.read(context.goal))
