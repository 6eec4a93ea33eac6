import asyncio
import time
from dataclasses import replace

from pydantic import BaseModel

from reachnet.contracts.asking import Answers, ApprovalRequest
from reachnet.errors import InputRequired
from reachnet.nodes.function import FunctionNode
from reachnet.nodes.result import PlannedCall
from reachnet_coordinator.approvals.announcer import Announcer
from reachnet_coordinator.approvals.store import ApprovalStore
from tests.support.endpoint import serve_fixture  # noqa: F401
from tests.support.tasks import decided, new_context

CALL = PlannedCall(id="1", node="pay", arguments={"amount": 5})


class Payment(BaseModel):
    amount: int


async def approved_at(runtimes, pay):
    for runtime in runtimes:
        node = FunctionNode("pay", pay, Payment, Payment, description="Pays.", dangerous=True)
        runtime.executor.grant([node])
    context = new_context()
    [asked] = await asyncio.gather(runtimes[0].executor.call(CALL, context), return_exceptions=True)
    return decided(context, runtimes[0].home, asked.waiting.approvals[0])


async def test_two_runs_that_hold_one_receipt_make_one_effect(make_replica):
    paid, runtimes = [], [make_replica(), make_replica()]

    async def pay(payment, _):
        paid.append(payment.amount)
        return payment

    context = await approved_at(runtimes, pay)
    calls = (runtime.executor.call(CALL, context) for runtime in runtimes * 3)
    await asyncio.gather(*calls, return_exceptions=True)

    assert paid == [5]


async def test_a_run_that_asks_for_approval_leaves_anothers_attempt_counted(runtime):
    async def pay(payment, _):
        await asyncio.Event().wait()

    context = await approved_at([runtime], pay)
    paying = asyncio.create_task(runtime.executor.call(CALL, context))
    asking = runtime.executor.call(CALL, replace(context, answers=Answers()))
    [asked] = await asyncio.gather(asking, return_exceptions=True)

    assert isinstance(asked, InputRequired)
    assert (await runtime.pockets.open(context.task, "1")).attempts == 1
    paying.cancel()


async def test_two_coordinators_announce_and_expire_an_approval_once(
    make_replica, monkeypatch, serve
):
    hook = serve()
    monkeypatch.setenv("HOOK", hook.url)
    runtimes = [make_replica(approvals={"webhooks": [{"url_variable": "HOOK"}]}) for _ in "ab"]
    stores = [ApprovalStore(runtime.database) for runtime in runtimes]
    request = ApprovalRequest(agent="desk", task="t", call="1", node="pay", arguments="{}")
    for runtime, store in zip(runtimes, stores, strict=True):
        await runtime.lease.take()
        await store.open([request], "desk", "t", time.time() - 1)

    await asyncio.gather(*(each.announce_new() for each in map(Announcer, runtimes, stores)))
    expired = await asyncio.gather(*(store.decide(request.id, "expired") for store in stores))
    for runtime in runtimes:
        await runtime.lease.give_up(5)

    assert (len(hook.received), sorted(expired)) == (1, [False, True])
