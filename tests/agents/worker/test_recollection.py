"""Follow-ups in direct calls, and the working memory of one task."""

import json
from dataclasses import replace

import pytest
from sqlalchemy import text

from reachnet.a2a.agent import Assignment
from reachnet.a2a.content import Content
from reachnet.contracts.action import ActionRequest, Scene, Subject
from reachnet.errors import UsageError
from reachnet.identity.caller import Caller
from reachnet.text.places import place_in
from tests.support.follow_ups import ORDER, calls_of
from tests.support.model_server import ModelServer
from tests.support.skill_folders import needs_sandbox, write_skill
from tests.support.workers import Conversation, ask, taking, write_agent

pytestmark = [needs_sandbox, pytest.mark.usefixtures("no_encoder")]

OTHER = "ORD-2024-8899"
LOOKUP = f"Check order {ORDER} in east china"


class InContext:
    """The worker, as one user calls it in one A2A context."""

    def __init__(self, worker, conversation="one", user="ana"):
        self.runtime = worker.runtime
        self._worker, self._conversation, self._caller = worker, conversation, Caller(user=user)

    async def handle(self, assignment: Assignment):
        context = replace(assignment.context, caller=self._caller)
        return await self._worker.handle(
            replace(assignment, context=context, conversation=self._conversation)
        )


@pytest.fixture
def worker(start, example):
    return start(example)


@pytest.fixture
async def chat(worker):
    await ask(InContext(worker), LOOKUP)
    return InContext(worker)


def refund_of(order):
    return [("refund_order", {"order_id": order})]


async def test_the_approval_shows_the_remembered_order_and_the_reply_its_origin(chat):
    task = await ask(chat, "refund it")
    assert calls_of(task) == refund_of(ORDER)
    assert f"From your earlier request: `order_id={ORDER}`" in (await task.decide()).result.summary


async def test_an_order_is_it_while_its_task_still_waits(chat):
    assert "region" in (await ask(chat, f"and {OTHER}?")).question
    assert calls_of(await ask(chat, "refund it")) == refund_of(OTHER)


async def test_a_lookup_keeps_its_region_only_for_the_same_order(chat):
    assert (await ask(chat, "check the order")).inputs == [
        {"order_id": ORDER, "region": "east_china"}
    ]
    assert "region" in (await ask(chat, f"check order {OTHER}")).question


@pytest.mark.parametrize("elsewhere", [{"conversation": "two"}, {"user": "bo"}])
async def test_it_is_not_known_in_another_context_or_to_another_user(worker, chat, elsewhere):
    assert ORDER not in (await ask(InContext(worker, **elsewhere), "refund it")).question


async def test_a_named_order_wins_and_becomes_the_subject(chat):
    task = await ask(chat, f"refund {OTHER}")
    assert calls_of(task) == refund_of(OTHER)
    await task.decide("rejected")
    assert calls_of(await ask(chat, "refund it")) == refund_of(OTHER)


async def test_a_refused_request_changes_the_subject_too(chat):
    with pytest.raises(UsageError):
        await ask(chat, f"Cancel {OTHER}")
    assert calls_of(await ask(chat, "refund it")) == refund_of(OTHER)


@pytest.mark.parametrize(
    "request_text",
    [
        "refund ORD-2024-99",
        "refund order 8899",
        "I want my money back for another order",
        "我要退款，是另一个订单",
        "check the order in south china",
    ],
)
async def test_it_asks_when_the_request_may_mean_another(chat, request_text):
    assert "order_id" in (await ask(chat, request_text)).question


async def test_it_asks_which_of_two(chat):
    await ask(chat, f"Check orders {ORDER} and {OTHER} in east china")
    task = await ask(chat, "refund it")
    assert f"(1) `{ORDER}`, (2) `{OTHER}`" in task.question
    assert calls_of(await task.answer("2")) == refund_of(OTHER)


async def test_it_asks_about_an_old_scene(worker):
    old = Scene(at=1, subjects=[Subject(identifiers={"order_id": json.dumps(ORDER)})])
    assert (await ask(worker, Content.of(ActionRequest(recalled=[old]), "refund it"))).question


async def test_an_address_is_never_carried_over(chat):
    await (await ask(chat, "change its address to 5 Elm Road, Leeds")).decide()
    assert "`address`" in (await ask(chat, "change its address")).question


async def test_what_a_tool_said_is_not_remembered_and_hides_older_subjects(start, tmp_path):
    ticket = taking("ticket_id", ticket_id={"type": "string", "pattern": r"^TCK-\d+$"})
    write_skill(tmp_path, folder="ticket_status", parameters=ticket)
    write_skill(tmp_path, folder="close_ticket", parameters=ticket)
    write_skill(tmp_path, "give({'id': 'TCK-77'})", "create_ticket")
    chat = InContext(start(write_agent(tmp_path)))
    await ask(chat, "ticket status TCK-1")
    assert (await ask(chat, "close the ticket")).inputs == [{"ticket_id": "TCK-1"}]
    opened = await ask(chat, "create a ticket")
    assert "TCK-77" not in opened.result.scene.model_dump_json()
    assert "ticket_id" in (await ask(chat, "close the ticket")).question


async def test_scene_max_records_caps_what_a_user_has(start, example):
    example.write_text(example.read_text() + "[memory]\nscene_max_records = 2\n")
    worker = start(example)
    for conversation in "abc":
        await ask(InContext(worker, conversation), LOOKUP)
    assert calls_of(await ask(InContext(worker, "a"), "refund it")) == []
    assert calls_of(await ask(InContext(worker, "b"), "refund it")) == refund_of(ORDER)


async def held(worker):
    query = text("SELECT count(*) FROM working_memory")
    return await worker.runtime.database.run(lambda db: db.scalar(query))


async def test_a_waiting_task_keeps_its_order_until_it_ends(start, example, worker, chat):
    task = await ask(chat, "refund it")
    await ask(chat, f"Check order {OTHER} in east china")
    assert await held(worker) == 1
    task.worker = InContext(start(example))
    assert calls_of(await task.decide()) == refund_of(ORDER)
    assert await held(worker) == 0


async def test_a_cancelled_task_leaves_no_working_memory(worker, chat):
    task = await ask(chat, "refund it")
    await worker.cancel(task.context.task, "ana")
    assert await held(worker) == 0


async def test_a_model_is_told_what_it_means_once_code_has_settled_that(
    start, example, chat, monkeypatch
):
    await ask(chat, f"Check orders {ORDER} and {OTHER} in east china")
    script = [{"calls": [{"node": "refund_order", "arguments": {"order_id": OTHER}}]}]
    with ModelServer(script) as server:
        server.install(monkeypatch)
        task = await Conversation(InContext(start(example, model=server.model)), "refund it").run()
        assert server.requests == []
        await task.answer("2")
    shown = server.requests[0].blocks["request"]
    assert (OTHER in shown, ORDER in shown) == (True, False)
    assert calls_of(task) == refund_of(OTHER)


@pytest.mark.parametrize(
    ("sentence", "address"),
    [
        ("send it to my office at 2 Elm St., Leeds, please", "2 Elm St., Leeds"),
        ("change it from 1 Old Road to Apt 4, 2 New Road. I moved", "Apt 4, 2 New Road"),
        ("地址改成成都市锦江区春熙路8号吧", "成都市锦江区春熙路8号"),
        ("I would like to change the address", None),
    ],
)
def test_an_address_is_read_without_the_words_around_it(sentence, address):
    span = place_in(sentence)
    assert (span and sentence[span[0] : span[1]]) == address
