import re

import pytest
from markdown_it import MarkdownIt

from reachnet.a2a.agent import Failed
from reachnet.a2a.content import Content
from reachnet.contracts.action import ActionRequest, ActionStep
from reachnet.errors import UsageError
from reachnet.routing.decision import Score
from tests.support.skill_folders import needs_sandbox
from tests.support.workers import ask, deliveries

pytestmark = [needs_sandbox, pytest.mark.usefixtures("no_encoder")]

ORDER = "ORD-2024-8899"
OTHER = "ORD-2024-8900"
SOUTHERN = "ORD-2024-7001"
BOTH = f"Check order {ORDER} in east china and notify the customer"


@pytest.mark.parametrize(
    "request_text",
    [
        BOTH,
        f"查询华东区订单 {ORDER} 并通知客户",
        f"Hi, please look up order {ORDER} (East-China), then let the customer know. Thanks!",
        f"Status of {ORDER.lower()}, region east_china? Don't forget to tell the customer.",
        f"In east china, check {ORDER} and notify the user",
        f"帮我查一下订单{ORDER}，华东区的，然后通知一下客户。",
        f"查询华东订单{ORDER}通知客户",
        f"Notify the customer after you check order {ORDER} in east china",
        f"Before you notify the customer, check order {ORDER} in east china",
        "查询订单ＯＲＤ－２０２４－８８９９（华东）后通知客户",
    ],
)
async def test_it_checks_then_waits_for_approval_then_notifies_once(start, example, request_text):
    task = await ask(start(example), request_text)
    assert [approval.node for approval in task.waiting.approvals] == ["notify_user"]
    assert deliveries(example) == []
    await task.decide()
    await task.run()
    assert isinstance(task.reply, Content)
    assert task.nodes == ["order_status", "notify_user"]
    assert deliveries(example) == [{"order_id": ORDER, "status": "shipped"}]


@pytest.mark.parametrize(
    ("request_text", "answer", "asks", "says"),
    [
        (f"Check order {ORDER} and notify the customer", "east china", "Choose one of", "Input"),
        (f"查询订单 {ORDER} 并通知客户", "华东", "可选值", "输入"),
    ],
)
async def test_it_asks_for_the_region_in_the_callers_language(
    start, example, request_text, answer, asks, says
):
    task = await ask(start(example), request_text)
    assert all(part in task.question for part in (asks, "region", "east_china", "south_china"))
    await task.answer(answer)
    await task.decide()
    assert task.inputs[0] == {"order_id": ORDER, "region": "east_china"}
    assert says in task.result.summary
    assert len(deliveries(example)) == 1


@pytest.mark.parametrize(
    "request_text",
    [
        f"Check order {ORDER} in east china",
        f"Check order {ORDER} in east china but don't notify the customer",
        f"Check order {ORDER} in east china without notifying the customer",
        f"Do not notify the customer, just check order {ORDER} in east china",
        f"Check order {ORDER} in east china. I don't want you to notify the customer",
        f"查询华东区订单 {ORDER}，不要通知客户",
        f"查询华东区订单 {ORDER} 先别通知客户",
        f"查询华东区订单 {ORDER} 但不通知客户",
        f"查询华东区订单 {ORDER}，通知客户就不用了",
    ],
)
async def test_it_notifies_only_when_told_to(start, example, request_text):
    task = await ask(start(example), request_text)
    assert isinstance(task.reply, Content)
    assert task.nodes == ["order_status"]


@pytest.mark.parametrize("decision", ["rejected", "expired"])
async def test_without_approval_it_fails_and_shows_every_step(start, example, decision):
    task = await (await ask(start(example), BOTH)).decide(decision)
    assert isinstance(task.reply, Failed)
    assert [step.state for step in task.result.steps] == ["completed", "rejected"]
    assert deliveries(example) == []


async def test_nobody_is_notified_of_an_order_that_was_not_found(start, example):
    task = await ask(start(example), BOTH.replace("8899", "0000"))
    assert isinstance(task.reply, Failed)
    assert task.nodes == ["order_status"]
    assert "did not complete: `notify_user`" in task.result.summary


@pytest.mark.parametrize("answer", [OTHER, "2", "２", "(2)", "第2个"])
async def test_one_order_or_another_is_a_question(start, example, answer):
    task = await ask(start(example), f"Check order {ORDER} or {OTHER} in east china")
    assert f"(1) `{ORDER}`, (2) `{OTHER}`" in task.question
    await task.answer(answer)
    assert task.inputs == [{"order_id": OTHER, "region": "east_china"}]


@pytest.mark.parametrize(
    ("request_text", "second"),
    [
        (f"Check orders {ORDER} and {OTHER} in east china", (OTHER, "east_china")),
        (f"查询华东区订单 {ORDER}、{OTHER}", (OTHER, "east_china")),
        (f"查询订单{ORDER}和{OTHER}，华东区", (OTHER, "east_china")),
        (
            f"Check order {ORDER} in east china and {SOUTHERN} in south china",
            (SOUTHERN, "south_china"),
        ),
        (f"查询华东的 {ORDER} 和华南的 {SOUTHERN}", (SOUTHERN, "south_china")),
    ],
)
async def test_each_listed_order_is_looked_up(start, example, request_text, second):
    task = await ask(start(example), request_text)
    assert [tuple(given.values()) for given in task.inputs] == [(ORDER, "east_china"), second]


async def test_a_procedure_is_no_rival_of_the_lookup_that_it_starts_with(
    start, example, monkeypatch
):
    stated = {"order_status": 3.0, "check_and_notify": 2.8, "notify_user": -2.0}
    monkeypatch.setattr(
        "reachnet.routing.router._classify",
        lambda _, candidates: [Score(each, stated.get(each.name, -9)) for each in candidates],
    )
    task = await ask(start(example), f"How are orders {ORDER} and {OTHER} doing in east china?")
    assert task.nodes == ["order_status", "order_status"]


async def test_listed_orders_share_one_answer_which_may_be_a_number(start, example):
    task = await ask(start(example), f"Check orders {ORDER} and {OTHER}")
    assert "cannot be used" in (await task.answer("3")).question
    await task.answer("1")
    assert [given["region"] for given in task.inputs] == ["east_china", "east_china"]


@pytest.mark.parametrize(
    ("then", "told"),
    [
        ("notify the customers", {ORDER: "shipped", OTHER: "packing"}),
        (f"notify the customer of {ORDER}", {ORDER: None}),
    ],
)
async def test_each_customer_hears_only_of_their_own_order(start, example, then, told):
    task = await ask(start(example), f"Check orders {ORDER} and {OTHER} in east china and {then}")
    for _ in told:
        await task.decide()
    assert isinstance(task.reply, Content)
    assert {sent["order_id"]: sent.get("status") for sent in deliveries(example)} == told


@pytest.mark.parametrize(
    ("request_text", "message"),
    [
        (f"Check order {ORDER} in south china", f"There is no order {ORDER} in south_china."),
        (f"查询华南区订单 {ORDER}", f"south_china 没有订单 {ORDER}。"),
    ],
)
async def test_the_caller_is_told_once_why_a_lookup_failed(start, example, request_text, message):
    task = await ask(start(example), request_text)
    assert task.reply.reason.endswith(message)
    assert task.result.summary.count(message) == 1


@pytest.mark.parametrize("decision", ["rejected", "expired"])
async def test_a_chinese_request_meets_no_english_on_the_way(start, example, decision):
    task = await ask(start(example), f"查询订单 {ORDER} 并通知客户")
    said = [task.question, (await task.answer("1")).waiting.prompt]
    said += [(await task.decide(decision)).reply.reason, task.result.summary]
    assert not re.search("[A-Za-z]+ [a-z]+ ", " | ".join(said))


async def test_one_answer_may_give_several_values(start, example):
    task = await (await ask(start(example), "Check my order")).answer(f"{ORDER}, east china")
    assert task.inputs == [{"order_id": ORDER, "region": "east_china"}]


async def test_unusable_answers_are_asked_again_but_not_for_ever(start, example):
    task = await ask(start(example), f"Check order {ORDER}")
    for answer in ("mars", "not east china"):
        assert "cannot be used" in (await task.answer(answer)).question
    await task.answer("east china or south china")
    assert "3 tries" in task.reply.reason


async def test_a_condition_is_put_to_the_caller_with_the_result(start, example):
    text = f"Check order {ORDER} in east china and if it is late, notify the customer"
    task = await ask(start(example), text)
    assert "shipped" in task.question
    assert (await task.answer("no")).nodes == ["order_status"]


async def test_a_restarted_worker_resumes_the_task(start, example):
    task = await ask(start(example), BOTH)
    example.with_name("data").joinpath("orders.json").write_text("[]")
    task.worker = start(example)
    await task.decide()
    assert deliveries(example) == [{"order_id": ORDER, "status": "shipped"}]


async def test_a_callers_markup_stays_text_in_the_summary(start, example):
    message = "`` <b>[x](http://a.example)</b> ![y](z), and don't worry"
    task = await ask(start(example), f'Notify the customer of {ORDER}: "{message}"')
    await task.decide()
    assert deliveries(example) == [{"order_id": ORDER, "message": message}]
    page = MarkdownIt().render(task.result.summary)
    assert not any(tag in page for tag in ("<b>", "<a ", "<img"))


async def test_a_data_part_names_a_skill_and_brings_earlier_results(start, example):
    found = ActionStep(
        node="find", state="completed", input="{}", output=f'{{"order_id":"{ORDER}"}}', seconds=0
    )
    request = ActionRequest(
        skill="order_status", arguments='{"region":"east_china"}', earlier=[found]
    )
    task = await ask(start(example), Content.of(request))
    assert task.inputs == [{"order_id": ORDER, "region": "east_china"}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (Content(""), "order_status"),
        (Content(f"Cancel the order status of {ORDER}"), "fits the request"),
        (Content(f"取消 {ORDER} 的订单状态"), "没有适合"),
        (Content("x" * 9000), "8,000 characters"),
        (Content.of(ActionRequest(skill="refund")), "No skill is named"),
        (Content.of(ActionRequest(skill="order_status", arguments="[")), "JSON object"),
        (Content(" and ".join([f"check order {ORDER}"] * 11)), "max_iterations"),
    ],
)
async def test_an_unusable_request_is_refused_with_the_fix(start, example, content, message):
    with pytest.raises(UsageError, match=message):
        await ask(start(example), content)
