import pytest

from reachnet.a2a.cards import served_card
from reachnet.a2a.content import Content
from reachnet.contracts.goal import Step
from reachnet.identity.caller import Caller
from reachnet_agents.worker.agent import load
from reachnet_coordinator.registry import KnownAgent
from tests.support.encoders import require_encoders
from tests.support.follow_ups import CASES, ORDER, Office, calls_of, cases_in
from tests.support.skill_folders import needs_sandbox, write_skill
from tests.support.tasks import new_context
from tests.support.workers import copy_example, taking, write_agent

pytestmark = needs_sandbox

ORDERS = "order-assistant"
OTHER = "ORD-2024-8899"
LOOKUP = f"Check order {ORDER} in east china"


@pytest.fixture
def open_office(tmp_path, make_runtime):
    """The order assistant, and a billing desk with no triggers that spells `order_no`."""
    billing = tmp_path / "billing"
    invoice, writes = {"type": "string"}, {"write_scope": ["books"]}
    for skill, description, parameters, security in (
        ("invoice_status", "Looks up an invoice.", taking("invoice_id", invoice_id=invoice), {}),
        ("pay_invoice", "Pays an invoice.", taking("invoice_id", invoice_id=invoice), writes),
        ("archive_order", "Archives an order.", taking("order_no", order_no=invoice), writes),
    ):
        write_skill(
            billing, folder=skill, description=description, parameters=parameters, security=security
        )
    files = [copy_example(tmp_path), write_agent(billing, "[scopes.books]", "billing")]
    require_encoders()

    async def opened(**settings):
        workers = [service.create(make_runtime(service.name)) for service in map(load, files)]
        return await Office(make_runtime("coordinator", **settings), *workers).open()

    return opened


@pytest.fixture
async def office(open_office, tmp_path):
    return await open_office(docs=[tmp_path])


async def test_three_turn_follow_ups_pass_in_95_percent_of_wordings(office):
    cases = cases_in(CASES)
    misses = [await office.misses(case, f"user {n}") for n, case in enumerate(cases)]
    assert len(cases) == 40
    assert sum(map(bool, misses)) <= 2, misses


@pytest.mark.parametrize("again", ["check again", "再查一次", "Could you refresh?"])
async def test_checking_again_repeats_the_lookup_though_there_are_documents(office, again):
    await office.run(LOOKUP, to=ORDERS)
    repeated = [("order_status", {"order_id": ORDER, "region": "east_china"})]
    assert calls_of(await office.run(again)) == repeated
    await office.keep(office.goal("Summarize the leave policy"))
    assert await office.worker_for(office.goal(again)) is None


@pytest.mark.parametrize("paying", ["pay the invoice", "把发票付了"])
async def test_each_worker_follows_its_own_kind_of_thing(office, paying):
    await office.run("invoice status of INV20931", to="billing")
    await office.run(LOOKUP, to=ORDERS)
    assert calls_of(await office.run(paying)) == [("pay_invoice", {"invoice_id": "INV20931"})]
    assert "order_id" in (await office.run("refund it")).question
    assert calls_of(await office.run("refund the order")) == [("refund_order", {"order_id": ORDER})]


async def test_a_request_that_was_turned_down_does_not_end_the_conversation(office):
    await office.run(LOOKUP, to=ORDERS)
    await office.keep(office.goal("cancel it"), Step(agent=ORDERS, subtask="act", state="failed"))
    assert await office.worker_for(office.goal("where is it?")) == ORDERS


@pytest.mark.parametrize("text", ["and the other one?", f"{OTHER} as well"])
async def test_the_last_action_is_done_for_the_other_order(office, text):
    await office.run(f"Check orders {ORDER} and {OTHER} in east china", to=ORDERS)
    await office.run("refund the first one")
    task = await office.run(text, to=ORDERS if OTHER in text else "")
    assert calls_of(task) == [("refund_order", {"order_id": OTHER})]


async def test_a_terse_question_is_for_the_last_worker(office):
    await office.run(LOOKUP, to=ORDERS)
    await office.run("invoice status of INV20931", to="billing")
    assert await office.worker_for(office.goal("发出去了吗")) == "billing"


async def test_another_user_has_no_part_in_it(office):
    await office.run(LOOKUP, to=ORDERS)
    assert await office.worker_for(office.goal("refund it", "bo")) is None
    question = (await office.run("refund it", to=ORDERS, user="bo")).question
    assert "order_id" in question
    assert ORDER not in question


async def test_a_conversation_keeps_its_own_order_and_a_new_one_takes_the_latest(office):
    await office.run(LOOKUP, to=ORDERS, conversation="one")
    await office.run(LOOKUP.replace(ORDER, OTHER), to=ORDERS, conversation="two")
    assert (await office.run("refund it")).inputs == [{"order_id": OTHER}]
    assert (await office.run("refund it", conversation="one")).inputs == [{"order_id": ORDER}]


async def test_a_worker_sees_what_another_learned_only_by_grant(open_office):
    office = await open_office()
    await office.run(LOOKUP, to=ORDERS)
    assert ORDER not in (await office.run("archive it")).question
    office = await open_office(memory={"grants": {"billing": [ORDERS]}})
    assert calls_of(await office.run("archive it")) == [("archive_order", {"order_no": ORDER})]


async def test_a_third_party_gets_nothing_even_by_grant(open_office):
    office = await open_office(memory={"grants": {"stranger": [ORDERS]}})
    await office.run(LOOKUP, to=ORDERS)
    card = served_card(office.registry.known[ORDERS].card, "", None, None)
    await office.registry.keep(KnownAgent("stranger", "", False, card))
    content, context = Content("refund it"), new_context(Caller(user="ana"))
    goal, follow_ups = office.goal(content.text), office.planner.follow_ups
    assert await follow_ups.with_scenes(content, goal, "stranger", context) == content
    assert await follow_ups.with_scenes(content, goal, ORDERS, context) != content


async def test_an_order_that_was_named_to_someone_else_since_makes_it_ask(office):
    await office.run(LOOKUP, to=ORDERS)
    await office.keep(office.goal(f"Write a report on {OTHER}"))
    assert "order_id" in (await office.run("refund it")).question


async def test_a_forgotten_scene_is_not_followed(office):
    await office.run(LOOKUP, to=ORDERS)
    await office.memories.store.forget("ana", [m.id for m in await office.memories.listed("ana")])
    assert ORDER not in (await office.run("refund it", to=ORDERS)).question


async def test_questions_for_the_documents_are_not_taken_for_follow_ups(office):
    await office.run(LOOKUP, to=ORDERS)
    goals = [
        "What is the refund policy?",
        "How long does it take to get a refund?",
        "How many days of leave do I get this year?",
        "Write a report on address changes",
        "Annual leave for new employees",
        "退款需要多久？",
        "介绍一下年假制度",
        "差旅报销应该找谁",
    ]
    assert [text for text in goals if await office.worker_for(office.goal(text))] == []
