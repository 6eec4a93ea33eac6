"""Rests DBOS's polling while this coordinator pursues no goal.

Its threads ask each second for queues, delays and timeouts, and no setting slows them. Only
recovery uses any of those, and a recovered workflow belongs to a goal that is being pursued.
"""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Engine, PoolProxiedConnection

_POLLER = re.compile(r"queue_thread|queue-worker|background-jobs|scheduler_loop")
_REST_SECONDS = 30


class Lull:
    def __init__(self, engine: Engine) -> None:
        self._goals = 0
        self._is_busy = threading.Event()
        self._connect = engine.pool.connect
        # No event comes before a connection is taken, and a thread must not rest holding one.
        engine.pool.connect = self._connect_when_due  # type: ignore[method-assign]

    @contextmanager
    def broken(self) -> Iterator[None]:
        """Held, in the event loop, while a goal is pursued."""
        self._goals += 1
        self._is_busy.set()
        try:
            yield
        finally:
            self._goals -= 1
            if not self._goals:
                self._is_busy.clear()

    def _connect_when_due(self) -> PoolProxiedConnection:
        if not self._is_busy.is_set() and _POLLER.search(threading.current_thread().name):
            self._is_busy.wait(_REST_SECONDS)
        return self._connect()
