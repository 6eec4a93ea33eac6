import pytest

from reachnet.contracts.action import ActionStep
from reachnet.contracts.budget import Budget
from reachnet.contracts.goal import GoalResult, Step
from reachnet.contracts.memory import Memory, Recall
from reachnet.identity.caller import Caller
from reachnet.memory.nodes import MemoryNodes
from reachnet.memory.recalling import Recaller
from reachnet.memory.scenes import scene_of
from reachnet.nodes.context import CallContext, Meter
from tests.support.encoders import require_encoders


def noted(text, **fields):
    return Memory(tier="long_term", text=text, **fields)


def context_of(user):
    return CallContext("task", Caller(user=user), Meter(Budget(tokens=1, usd=1, seconds=60)))


async def texts(recaller, user, query="", by_meaning=False, **fields):
    found = await recaller.recall(user, Recall(query=query, by_meaning=by_meaning, **fields))
    return [memory.text for memory in found]


@pytest.mark.parametrize("query", ["", "refund"])
async def test_recall_keeps_to_the_user_the_agents_and_what_is_in_use(store, query):
    await store.keep("ann", [noted("refund one", agents=["sales"])])
    await store.keep("ann", [noted("refund two", agents=["Sales"], conversation="c")])
    await store.keep("ann", [noted("refund three", status="pending")])
    await store.keep("bo", [noted("refund four", agents=["sales"])])
    recaller = Recaller(store)

    assert await texts(recaller, "ann", query) == ["refund two", "refund one"]
    assert await texts(recaller, "ann", query, agents=["sales"]) == ["refund one"]
    assert await texts(recaller, "ann", query, agents=[]) == []
    assert await texts(recaller, "ann", query, conversation="c") == ["refund two"]
    assert await texts(recaller, "ann", query, tiers=["scene"]) == []
    assert await texts(recaller, "ann", query, characters=15) == ["refund two"]
    assert await texts(recaller, "cy", query) == []


async def test_an_index_follows_what_another_replica_writes_reviews_and_forgets(store):
    first, second = noted("order ORD-2024-0815"), noted("订单退款 order")
    recaller = Recaller(store)
    await store.keep("ann", [first])
    assert await texts(recaller, "ann", "order") == [first.text]

    await store.keep("ann", [second])
    assert await texts(recaller, "ann", "退款") == [second.text]
    await store.review("ann", second.id, "rejected")
    assert await texts(recaller, "ann", "order", limit=1) == [first.text]
    await store.forget("ann", [first.id])
    assert await texts(recaller, "ann", "order") == []


async def test_meaning_finds_a_memory_that_shares_no_term(store):
    require_encoders()
    await store.keep("ann", [noted("出差住宿的报销上限"), noted("How do I reset my password?")])

    found = await texts(Recaller(store), "ann", "hotel expense limit on trips", by_meaning=True)

    assert found[0] == "出差住宿的报销上限"


@pytest.mark.sqlite
async def test_forgetting_leaves_no_trace_in_any_file(store, home):
    secret = noted("zanzibar " * 900)
    await store.keep("ann", [*(noted(f"other {n}") for n in range(200)), secret])
    await store.review("ann", secret.id, "approved")

    def holders():
        return [p for p in home.root.rglob("*") if p.is_file() and b"zanzibar" in p.read_bytes()]

    await store.forget("bo", [secret.id])
    assert holders()
    await store.forget("ann", [secret.id])
    assert not holders()
    assert len(await store.page("ann", "long_term")) == 200


async def test_scenes_are_capped_and_the_oldest_become_one(make_runtime, store):
    nodes = MemoryNodes(make_runtime(memory={"scene_max_records": 4}), store)
    for number in range(9):
        result = GoalResult(id=str(number), goal=f"goal {number}", state="completed")
        await nodes.remember(scene_of(result, "c"), context_of("ann"))

    *recent, oldest = await store.page("ann")

    assert [memory.text for memory in recent] == ["goal 8", "goal 7", "goal 6"]
    assert oldest.scene.compacted == 6
    assert "goal 0" in oldest.text


async def test_a_doubtful_memory_waits_for_review_and_the_log_has_only_ids(runtime, store):
    nodes = MemoryNodes(runtime, store)
    sure = await nodes.remember(noted("zanzibar"), context_of("ann"))
    doubtful = await nodes.remember(noted("zanzibar?", confidence=0.4), context_of("ann"))

    assert doubtful.status == "pending"
    assert await nodes.recall(Recall(), context_of("ann")) == [sure]
    log = str(await runtime.audit.read("task"))
    assert sure.id in log
    assert "zanzibar" not in log


def test_a_scene_has_the_arguments_of_actions_but_no_answer_and_no_secret():
    arguments = '{"order_id": "ORD-1", "password": "hunter22"}'
    action = ActionStep(node="status", state="completed", input=arguments, output="SAID", seconds=0)
    step = Step(agent="orders", subtask="act", state="completed", actions=[action])

    scene = scene_of(GoalResult(id="g", goal="Where is it?", state="completed", steps=[step]), "c")

    assert (scene.agents, scene.scene.acts[0].node) == (["orders"], "status")
    assert "ORD-1" in scene.text
    assert "SAID" not in scene.model_dump_json()
    assert "hunter22" not in scene.model_dump_json()
