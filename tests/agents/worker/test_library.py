import shutil

import pytest

from reachnet.contracts.procedure import SaveRequest
from reachnet.errors import UsageError
from tests.support.follow_ups import ORDER, calls_of
from tests.support.skill_folders import needs_sandbox
from tests.support.workers import ask, deliveries

pytestmark = [needs_sandbox, pytest.mark.usefixtures("no_encoder")]

OTHER = "ORD-2024-7001"
GOAL = f"Check order {ORDER} in east china, then refund it and notify the customer"
AGAIN = f"Run make_amends for {OTHER} in south china"


async def save(worker, goal=GOAL, name="make_amends", **more):
    task = await ask(worker, goal)
    while task.waiting.approvals:
        await task.decide()
    request = SaveRequest(name=name, goal="goal", steps=task.result.steps, **more)
    return await worker.library.save(request)


def skills_of(worker):
    return [skill.id for skill in worker.card.skills]


async def test_it_survives_a_restart_and_runs_on_new_arguments_with_each_approval(start, example):
    saved = await save(start(example))
    assert ORDER not in saved.model_dump_json()
    worker = start(example)
    await worker.start()
    assert "make_amends" in skills_of(worker)
    task = await ask(worker, AGAIN)
    assert calls_of(task) == [("refund_order", {"order_id": OTHER})]
    assert calls_of(await task.decide()) == [("notify_user", {"order_id": OTHER})]
    assert (await task.decide()).nodes == ["order_status", "refund_order", "notify_user"]


async def test_a_result_that_fed_a_step_is_fetched_anew_and_a_list_is_one_round(start, example):
    worker = start(example)
    goal = f"Check orders {ORDER} and ORD-2024-8900 in east china and notify the customers"
    saved = await save(worker, goal, "巡检", triggers=["do the rounds"])
    assert [step.arguments for step in saved.steps] == [{}, {"status": "{order_status.status}"}]
    for request in (f"对华南的 {OTHER} 执行巡检", f"Do the rounds for {OTHER}, south china"):
        await (await ask(worker, request)).decide()
    assert deliveries(example)[2:] == [{"order_id": OTHER, "status": "delivered"}] * 2


async def test_forgetting_spares_a_task_that_is_under_way(start, example):
    worker = start(example)
    await save(worker)
    task = await ask(worker, AGAIN)
    await worker.library.forget("make_amends")
    assert "make_amends" not in skills_of(worker)
    assert await worker.library.listing() == []
    assert len((await (await task.decide()).decide()).nodes) == 3


async def test_one_whose_skill_is_gone_is_listed_with_the_cause(start, example):
    await save(start(example))
    shutil.rmtree(example.with_name("skills") / "refund_order")
    worker = start(example)
    [listed] = await worker.library.listing()
    assert "names no skill: 'refund_order'" in listed.problem
    assert "make_amends" not in skills_of(worker)


@pytest.mark.parametrize(
    ("name", "message"),
    [("refund", "already leads to"), ("a/b", "cannot be"), ("rounds", "Forget it first")],
)
async def test_a_name_that_is_taken_or_unusable_is_refused(start, example, name, message):
    worker, lookup = start(example), f"Check order {ORDER} in east china"
    await save(worker, lookup, "rounds")
    with pytest.raises(UsageError, match=message):
        await save(worker, lookup, name)
