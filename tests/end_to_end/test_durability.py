"""Short seeded runs of benchmarks/durability."""

from collections import Counter

import pytest

from benchmarks.durability.callers import Goal
from benchmarks.durability.tally import tally
from benchmarks.durability.trial import Trial


@pytest.mark.sqlite
@pytest.mark.timeout(400)
async def test_kills_and_a_hang_on_one_machine_lose_and_repeat_nothing(tmp_path):
    faults = ["kill_sender"] * 2 + ["kill"] * 4 + ["freeze_sender"]
    trial = Trial(goals=20, faults=faults, seed=1, in_flight=8, lease_seconds=1)

    result = await trial.run(tmp_path)

    assert result.is_clean, str(result)
    assert (result.delivered, result.faults.total()) == (20, 7)
    assert result.had_arrived


@pytest.mark.timeout(400)
async def test_kills_a_freeze_and_a_restart_on_two_machines_lose_and_repeat_nothing(
    tmp_path, own_cluster
):
    faults = ["kill_sender", "freeze", "kill", "restart", "kill"]
    trial = Trial(goals=24, faults=faults, seed=1, in_flight=8, lease_seconds=3)

    result = await trial.run(tmp_path, own_cluster)

    assert result.is_clean, str(result)
    assert (result.delivered, result.faults.total()) == (24, 5)
    assert result.lapses
    assert result.had_arrived


@pytest.mark.parametrize(
    ("ending", "received", "wrong"),
    [
        ("COMPLETED", [], "lost"),
        ("MISSING", ["goal"], "lost"),
        ("", ["goal"], "stuck"),
        ("COMPLETED", ["goal", "goal"], "twice"),
        ("COMPLETED", ["goal", "its double"], "twice"),
        ("FAILED", ["goal"], "misreported"),
    ],
)
def test_the_tally_notices_each_way_of_going_wrong(ending, received, wrong):
    result = tally([Goal(1, True, "goal", ending)], Counter(received), [], [])

    assert not result.is_clean
    assert len(getattr(result, wrong)) == 1
