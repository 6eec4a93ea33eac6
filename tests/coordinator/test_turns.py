import inspect
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from dbos import DBOS

from reachnet_coordinator import turns


def test_work_that_fits_a_turn_is_done_when_it_has_been_handed_over(monkeypatch):
    monkeypatch.setattr(turns, "_TURN_SECONDS", 60)
    with ThreadPoolExecutor() as pool:
        assert turns.awaiting_briefly(pool.submit)(time.sleep, 0.05).done()


def test_longer_work_goes_on_beside_its_caller():
    unlocked = threading.Event()
    with ThreadPoolExecutor() as pool:
        waiting = turns.awaiting_briefly(pool.submit)(unlocked.wait, 30)
        unlocked.set()

    assert waiting.result() is True


def test_a_failure_is_left_for_whoever_reads_the_result():
    with ThreadPoolExecutor() as pool:
        failing = turns.awaiting_briefly(pool.submit)(int, "many")

    assert isinstance(failing.exception(), ValueError)


def test_the_pinned_dbos_still_has_the_pool_that_is_wrapped():
    assert "self._executor_field = ThreadPoolExecutor(" in inspect.getsource(DBOS)
