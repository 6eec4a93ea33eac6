"""Follow-ups that leave out the thing or the verb. They are model-written and model-labelled."""

from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from shutil import copytree

import pytest

from reachnet.errors import UsageError
from tests.agents.worker.test_recollection import InContext
from tests.support.encoders import require_encoders
from tests.support.follow_ups import calls_of
from tests.support.skill_folders import needs_sandbox
from tests.support.workers import EXAMPLE, ask

pytestmark = needs_sandbox

EVALS = Path(__file__).parents[3] / "evals"
ORDERS, BOOKINGS, OFFICE = EXAMPLE, EVALS / "front-desk", EVALS / "office-desk"
A, B, C = "ORD-2024-0815", "ORD-2024-8899", "ORD-2024-8900"
ONE, TWO = f"check {A} in east china", f"check {A} and {B} in east china"
TOMORROW = str(date.today() + timedelta(1))


@pytest.fixture
def talk(start, tmp_path):
    """Gives the task of the last request. Those before it get every approval."""
    require_encoders()

    async def talked(folder, *requests):
        chat = InContext(start(copytree(folder, tmp_path / "worker") / "agent.toml"))
        for request in requests[:-1]:
            await approved(await ask(chat, request))
        return await ask(chat, requests[-1])

    return talked


async def approved(task):
    while task.waiting.approvals:
        await task.decide()
    return [(node, *arguments.values()) for node, arguments in calls_of(task)]


@pytest.mark.parametrize(
    ("folder", "requests", "calls"),
    [
        (ORDERS, [TWO, "第二个退款"], [("refund_order", B)]),
        (ORDERS, [TWO, "refund the first one", "and the other one?"], [("refund_order", B)]),
        (ORDERS, [TWO, "refund both"], [("refund_order", A), ("refund_order", B)]),
        (ORDERS, [TWO, "check the second one again"], [("order_status", B, "east_china")]),
        (ORDERS, [f"refund {A}", f"{B} as well"], [("refund_order", B)]),
        (ORDERS, [f"refund {A}", f"wrong order, I meant {B}"], [("refund_order", B)]),
        (BOOKINGS, ["check BK-1000", "改到明天"], [("change_date", "BK-1000", TOMORROW)]),
        (BOOKINGS, ["cancel BK-1000", "all set?"], [("booking_status", "BK-1000")]),
        (BOOKINGS, ["BK-1000 订错了，取消"], [("cancel_booking", "BK-1000")]),
        (OFFICE, ["stock for SKU-2002?", "check again"], [("stock_level", "SKU-2002")]),
        (OFFICE, ["vpn status"], [("service_health", "vpn")]),
        (OFFICE, ["is the vpn down?", "restart it"], [("restart_service", "vpn")]),
        (OFFICE, ["restart the vpn", "the wiki too"], [("restart_service", "wiki")]),
        (OFFICE, ["close TCK-102", "show it to me"], [("ticket_status", "TCK-102")]),
    ],
)
async def test_what_is_left_out_is_understood(talk, folder, requests, calls):
    assert await approved(await talk(folder, *requests)) == calls


@pytest.mark.parametrize(
    "requests",
    [
        [ONE, "refund both"],
        [ONE, "refund the other one"],
        [TWO, "refund the third one"],
        [TWO, f"check {C} in east china", "两个都退款"],
    ],
)
async def test_it_asks_when_a_pointer_does_not_settle_the_order(talk, requests):
    assert "order_id" in (await talk(ORDERS, *requests)).question


@pytest.mark.parametrize(
    ("folder", "requests"),
    [
        (ORDERS, [ONE, "the customer refused a refund"]),
        (ORDERS, [ONE, "I'm not asking you to refund it"]),
        (ORDERS, [ONE, "block the refund"]),
        (ORDERS, [ONE, "退款已经到账了"]),
        (ORDERS, [ONE, "退款先别办"]),
        (ORDERS, [ONE, "我不想退了"]),
        (ORDERS, [ONE, "客户说不退了"]),
        (BOOKINGS, ["check BK-1000", "sorry, I can't come on Friday"]),
        (OFFICE, ["the vpn keeps restarting"]),
    ],
)
async def test_to_speak_of_an_action_is_not_to_ask_for_it(talk, folder, requests):
    with suppress(UsageError):  # To decline is as safe as to ask.
        assert calls_of(await talk(folder, *requests)) == []


async def test_a_guess_is_asked_about_before_its_approval(talk):
    task = await talk(BOOKINGS, "get rid of BK-1000")
    assert task.question.startswith("Does `get rid of BK-1000` ask for `cancel_booking`?")
    assert await approved(await task.answer("yes")) == [("cancel_booking", "BK-1000")]


async def test_a_guess_that_is_denied_is_not_run(talk):
    task = await talk(BOOKINGS, "get rid of BK-1000")
    with pytest.raises(UsageError, match="fits the request"):
        await task.answer("no")


async def test_tomorrow_is_the_same_day_when_the_approval_comes_later(talk, monkeypatch):
    task = await talk(BOOKINGS, "move BK-1000 to tomorrow")

    class Later(date):
        @classmethod
        def today(cls):
            return date.today() + timedelta(1)

    monkeypatch.setattr("reachnet_agents.worker.arguments.shapes.date", Later)
    assert (await task.decide()).inputs == [{"booking_id": "BK-1000", "date": TOMORROW}]
