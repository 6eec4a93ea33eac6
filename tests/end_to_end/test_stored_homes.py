"""Homes that earlier code left mid-work. Every later release must finish them: never edit one."""

import json
from pathlib import Path

from tests.support.dumps import POSTGRES_DUMP, load_files, load_postgres
from tests.support.skill_folders import needs_sandbox
from tests.support.workers import copy_example, deliveries

HOMES = sorted(path.parent for path in Path(__file__).parents[1].glob("stored_homes/*/ids.json"))


def pytest_generate_tests(metafunc):
    on_postgres = metafunc.config.getoption("database") == "postgresql"
    homes = [home for home in HOMES if (home / POSTGRES_DUMP).exists() == on_postgres]
    metafunc.parametrize("stored", homes, ids=[home.name for home in homes])


@needs_sandbox
def test_a_goal_in_flight_and_a_pending_approval_are_both_finished(reach, stored):
    ids = json.loads((stored / "ids.json").read_text())
    if url := reach.home.database_url:
        load_postgres(stored, url)
    else:
        load_files(stored, reach.home.folder("data"))
    worker = copy_example(reach.folder)

    with reach.up(), reach.running("serve", worker):
        in_flight = reach("goals", "show", ids["in_flight"], "--wait", "--json").json
        assert deliveries(worker) == []
        approved = reach("approvals", "approve", ids["approval"], "--json").json
        finished = reach("goals", "show", ids["finished"], "--json").json
        research = reach("agents", "show", "research", "--json").json

    assert (in_flight["state"], in_flight["degraded"]) == ("completed", False), in_flight
    assert "800" in in_flight["report"]["sentences"][0]["citations"][0]["quote"]
    assert not any(node["calls"] for node in research["nodes"]), "A finished step ran again."
    assert (approved["id"], approved["state"]) == (ids["waiting"], "completed"), approved
    assert [each["order_id"] for each in deliveries(worker)] == ["ORD-2024-8899"]
    assert "25 days" in finished["report"]["markdown"]
    verified = reach("audit", "verify")
    assert verified.code == 0, verified
