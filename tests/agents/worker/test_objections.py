"""A model's calls are held to the request's own words."""

import pytest

from reachnet.a2a.client import AgentClient
from reachnet.nodes.result import PlannedCall
from reachnet.settings import Settings
from reachnet_agents.worker.blueprint import Blueprint
from reachnet_agents.worker.objections import Objections
from tests.support.model_server import ModelServer
from tests.support.skill_folders import needs_sandbox, write_skill
from tests.support.workers import ask, taking

A, B = "ORD-2024-8899", "ORD-2024-8900"
OLD, NEW = "1 Old Road, York", "2 New Road, Hull"
REFUND_A, REFUND_B = (("refund_order", {"order_id": order}) for order in (A, B))
CHECK_A, CHECK_B = (("order_status", {"order_id": o, "region": "east_china"}) for o in (A, B))
NOTIFY = ("notify_user", {"order_id": A})


def moved_to(address):
    return "change_address", {"order_id": A, "address": address}


def sales(**arguments):
    return "list_sales", arguments


@pytest.fixture
def objection(example, home):
    zones = {"type": "array", "items": {"enum": ["north", "west", "centre", "all"]}}
    period = {"type": "string", "format": "period"}
    write_skill(example.parent, folder="list_sales", parameters=taking(zones=zones, period=period))
    _, repertoire = Blueprint.read(example).build(home, Settings(), AgentClient())

    def to(request, call, *exchanges):
        planned = PlannedCall(id="call", node=call[0], arguments=call[1])
        return Objections(repertoire, request).to(planned, exchanges)

    return to


def test_what_is_asked_about_forbidden_corrected_or_excluded_is_stopped(objection):
    for request, stopped, allowed in [
        (f"Was {A} refunded?", REFUND_A, CHECK_A),
        (f"{A} 退款了吗？", REFUND_A, CHECK_A),
        (f"How would I get {A} sent elsewhere?", moved_to(NEW), CHECK_A),
        (f"Has {A} been refunded? Let the buyer know.", REFUND_A, NOTIFY),
        (f"Was {A} refunded? Refund {B}.", REFUND_A, REFUND_B),
        (f"Refund {A}, but don't notify the customer", NOTIFY, REFUND_A),
        (f"Hold off on refunding {A}, and notify the customer", REFUND_A, NOTIFY),
        (f"Refund {A}, and do not refund {B}", REFUND_B, REFUND_A),
        (f"给 {A} 退款，不要告诉买家", NOTIFY, REFUND_A),
        (f"Refund {B}, not {A}", REFUND_A, REFUND_B),
        (f"要退款的不是 {A}，是 {B}", REFUND_A, REFUND_B),
        (f"Change the address of {A} from {OLD} to {NEW}", moved_to(OLD), moved_to(NEW)),
        (f"Send {A} to {NEW} instead of {OLD}", moved_to("1 old road"), moved_to(NEW)),
        (
            f"把 {A} 的地址从南京路1号改成上海市淮海路2号",
            moved_to("南京路1号"),
            moved_to("上海市淮海路2号"),
        ),
        (f"Check {A} and {B}, and refund all except {B}", REFUND_B, CHECK_B),
        ("Sales except north", sales(zones=["north", "west"]), sales(zones=["west", "centre"])),
        ("Sales for all zones but north", sales(zones=["all"]), sales(zones=["west"])),
        ("north以外的销售", sales(), sales(zones=["west"])),
        (
            "Sales of 2025, except March 2025",
            sales(period="2025-01-01/2025-12-31"),
            sales(period="2025-04-01/2025-12-31"),
        ),
    ]:
        assert objection(request, stopped), request
        assert objection(request, allowed) is None, request


def test_a_request_that_only_resembles_those_is_served(objection):
    for request, call in [
        (f"Could you refund {A}?", REFUND_A),
        (f"能帮我把 {A} 退了吗？", REFUND_A),
        (f"Was {A} refunded? If not, please see to it.", REFUND_A),
        (f"Has {A} shipped? If not, refund it.", REFUND_A),
        (f"I don't want {A} any more", REFUND_A),
        (f"Refund {A} and don't forget to notify the customer", NOTIFY),
        (f'Tell the customer of {A}: "we will not refund {A}"', NOTIFY),
        (f"Make things right for {A}", REFUND_A),
        (
            f"Change the address of {A} from {OLD} to 11 Old Road, York",
            moved_to("11 Old Road, York"),
        ),
    ]:
        assert objection(request, call) is None, request


def test_only_an_answer_that_asks_for_the_call_outweighs_the_request(objection):
    asked = f"Was {A} refunded?"
    assert objection(asked, REFUND_A, ("Which region?", "east china"))
    assert objection(asked, REFUND_A, ("Is it in east china?", "yes"))
    assert objection(asked, REFUND_A, ("Shall I refund it?", "no, don't refund it"))
    assert not objection(asked, REFUND_A, ("Shall I refund it?", "Yes, please"))
    assert not objection(asked, REFUND_A, ("还需要什么？", "帮我退款"))
    assert not objection(f"Refund {B}, not {A}", REFUND_A, (f"{B} is gone. Which?", A))


@needs_sandbox
async def test_a_model_that_acts_on_a_question_is_told_why_nothing_ran(start, example, monkeypatch):
    calls = [{"calls": [{"node": node, "arguments": given}]} for node, given in (REFUND_A, CHECK_A)]
    with ModelServer([*calls, {"answer": "Not yet."}]) as server:
        server.install(monkeypatch)
        task = await ask(start(example, model=server.model), f"Was {A} refunded?")
    assert "only asks" in server.requests[1].blocks["calls not run"]
    assert [node for node in task.nodes if not node.startswith("model")] == ["order_status"]
