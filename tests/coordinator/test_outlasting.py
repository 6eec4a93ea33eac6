import pytest

from reachnet.a2a.serving.waiting import Change
from reachnet.errors import NodeError, StoreUnavailable
from reachnet_coordinator.approvals.bookmark import Bookmark
from reachnet_coordinator.outlasting import outlasting_outages, outlasting_restarts
from tests.support.tasks import new_context

DOWN = NodeError("unavailable", "It is not running.")
FULL = NodeError("rate_limited", "It is full.", retry_after=0.001)


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr("reachnet_coordinator.outlasting.PAUSE_SECONDS", 0.001)


def failing(*errors):
    left = list(errors)

    async def attempt():
        if left:
            raise left.pop(0)
        return "done"

    return attempt


async def test_an_agent_that_died_is_waited_for():
    assert await outlasting_restarts(failing(*[DOWN] * 10), lambda: "died", 30) == "done"


async def test_one_that_stays_dead_is_given_up_and_not_tried_again():
    with pytest.raises(NodeError, match="not running") as raised:
        await outlasting_restarts(failing(*[DOWN] * 10), lambda: "died", 0.003)

    assert raised.value.retry_after == float("inf")


async def test_one_that_was_stopped_is_not_waited_for():
    with pytest.raises(NodeError, match="not running"):
        await outlasting_restarts(failing(DOWN), lambda: "stopped", 30)


async def test_a_full_agent_is_tried_until_it_has_room():
    assert await outlasting_restarts(failing(*[FULL] * 10), lambda: "running", 0) == "done"


async def test_an_agents_own_failure_is_not_waited_out():
    with pytest.raises(NodeError, match="No such order"):
        await outlasting_restarts(failing(NodeError("failed", "No such order.")), lambda: "died", 9)


async def test_a_step_outlasts_an_outage_of_the_store():
    away = StoreUnavailable("It is away.")

    assert await outlasting_outages(failing(away, away), new_context().meter) == "done"


def test_the_desk_reads_a_pause_that_was_committed_after_a_later_one():
    def paused(task, seconds):
        return Change(task=task, user="li", nanoseconds=seconds * 10**9, ended=False, approvals=[])

    bookmark, early, late = Bookmark(lateness=30), paused("early", 98), paused("late", 99)
    bookmark.advance([late], read_at=100 * 10**9)

    assert bookmark.after < early.nanoseconds
    assert bookmark.new([early, late]) == [early]

    bookmark.advance([early, late], read_at=200 * 10**9)
    assert bookmark.after == late.nanoseconds
