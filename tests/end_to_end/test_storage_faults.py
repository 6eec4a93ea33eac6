"""A running network whose files are locked or cannot grow."""

import resource
import sqlite3
from contextlib import closing, contextmanager

import psutil
import pytest

from tests.support.command import Reach

pytestmark = pytest.mark.sqlite

GOAL = "How many days of annual leave do employees get?"


@contextmanager
def locked(reach: Reach, store: str):
    with closing(sqlite3.connect(reach.home.database(store), timeout=60)) as other:
        other.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def unable_to_grow(reach: Reach, store: str):
    """No file of the coordinator's may be larger than this store's log is now."""
    coordinator = reach.process_of("coordinator")
    data = reach.home.folder("data")
    for other in {*data.glob("*.db")} - {reach.home.database(store)}:
        with closing(sqlite3.connect(other, timeout=60)) as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    size = (data / f"{store}.db-wal").stat().st_size
    before = coordinator.rlimit(resource.RLIMIT_FSIZE)
    coordinator.rlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        coordinator.rlimit(resource.RLIMIT_FSIZE, before)


def assert_unharmed(reach: Reach, coordinator: psutil.Process) -> None:
    assert reach.process_of("coordinator") == coordinator
    for database in reach.home.folder("data").glob("*.db"):
        with closing(sqlite3.connect(database)) as connection:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="It needs Linux's prlimit.")
@pytest.mark.parametrize(
    ("fault", "cause"), [(unable_to_grow, "cannot be written"), (locked, "is locked")]
)
def test_a_goal_held_up_by_the_workflows_store_says_why_and_finishes_later(standing, fault, cause):
    coordinator = standing.process_of("coordinator")
    with fault(standing, "workflows"):
        running = standing.start("run", GOAL, "--json")
        told = next(line for line in running.stderr if "The store" in line)

    result = standing.finish(running).json

    assert told.startswith(f"The store workflows.db {cause}")
    assert "25 days" in result["report"]["markdown"]
    assert_unharmed(standing, coordinator)


def test_a_goal_that_cannot_be_stored_is_refused_with_the_cause_and_the_next_one_runs(standing):
    coordinator = standing.process_of("coordinator")
    with locked(standing, "agent-coordinator"):
        refused = standing("run", GOAL)

    assert (refused.code, "agent-coordinator.db is locked" in refused.stderr) == (1, True)
    assert standing("run", GOAL).code == 0
    assert_unharmed(standing, coordinator)
