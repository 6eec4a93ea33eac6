"""Follow-ups and saved procedures, through the command and real processes."""

import json
from collections.abc import Iterator

import pytest

from tests.support.command import HANDBOOK, Reach
from tests.support.follow_ups import ORDER
from tests.support.skill_folders import needs_sandbox
from tests.support.workers import copy_example

pytestmark = needs_sandbox


@pytest.fixture(scope="module")
def desk(tmp_path_factory, new_home) -> Iterator[Reach]:
    folder = tmp_path_factory.mktemp("follow-ups")
    reach = Reach(new_home(folder / "home"), folder)
    with reach.up("--docs", HANDBOOK), reach.running("serve", copy_example(folder)):
        yield reach


def approved(desk: Reach, goal: str) -> tuple[tuple[str, dict], dict]:
    """The call that the goal asks approval for, and the goal's result after it."""
    paused = desk("run", goal, "--json")
    assert paused.code == 3, paused.stderr
    [approval] = desk("approvals", "list", "--json").json
    result = desk("approvals", "approve", approval["id"], "--json").json
    assert result["state"] == "completed", result["reason"]
    return (approval["node"], approval["arguments"]), result


def test_three_goals_in_a_row_concern_one_order(desk):
    assert desk("run", f"What is the status of {ORDER} in east china?").code == 0
    moved = {"order_id": ORDER, "address": "上海市静安区南京西路1266号"}
    assert approved(desk, f"把它的地址改成{moved['address']}")[0] == ("change_address", moved)
    assert approved(desk, "refund it")[0] == ("refund_order", {"order_id": ORDER})
    changes = (desk.folder / "order-assistant" / "changes.jsonl").read_text("utf-8").splitlines()
    assert [*map(json.loads, changes)] == [moved, {"order_id": ORDER, "refunded": True}]


@pytest.mark.long
def test_a_saved_goal_is_routed_to_at_once_until_it_is_forgotten(desk):
    _, first = approved(desk, "Check order ORD-2024-8899 in east china and notify the customer")
    assert desk("goals", "save", first["id"], "morning_round").code == 0

    call, _ = approved(desk, "morning round for ORD-2024-7001 in south china")

    assert call == ("notify_user", {"order_id": "ORD-2024-7001", "status": "delivered"})
    assert [each["name"] for each in desk("procedures", "list", "--json").json] == ["morning_round"]
    assert desk("procedures", "forget", "morning_round").code == 0
    assert "morning_round" not in desk("agents", "list", "--json").stdout
