"""Short versions of benchmarks/waiting.py and endurance.py. They count, and time nothing."""

from itertools import pairwise

import pytest

from benchmarks.endurance import growth, run_goals
from benchmarks.waiting import add_waiting_goals, measure
from benchmarks.watched import watched

GOALS = 30

pytestmark = pytest.mark.timeout(400)


@pytest.fixture(scope="module")
def network(tmp_path_factory, new_home):
    folder = tmp_path_factory.mktemp("endurance")
    with watched(folder, new_home(folder / "home").database_url) as network:
        run_goals(network, 0, 10)
        yield network


def test_a_waiting_goal_has_no_task_and_no_query_of_its_own(network):
    few = measure(network, 0)
    add_waiting_goals(network, GOALS)

    many = measure(network, 1.5)

    assert many.approvals == few.approvals + GOALS
    assert many.tasks < few.tasks + GOALS / 2
    # Load can only lower it. Each process's heartbeat adds to it on PostgreSQL.
    assert many.statements_a_second < (2 if network.home.database_url else 1) * GOALS / 2


def test_no_process_keeps_objects_for_each_goal(network):
    censuses = [network.census()]
    for first in (10, 20):
        # One at a time, or pools of connections would grow.
        run_goals(network, first, 10, at_once=1)
        censuses.append(network.census())

    first, second = (growth(*pair) for pair in pairwise(censuses))

    # Seven of each ten goals pass through every built-in agent. A cache would grow only once.
    steady = {name: first[name] & second[name] for name in first}
    del steady["coordinator"]["CallOutcome"]  # It keeps each agent's last 50.
    assert not {(name, kind, n) for name in steady for kind, n in steady[name].items() if n >= 7}
