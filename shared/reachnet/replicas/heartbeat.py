"""The one way by which a process shows that it is alive, to its replicas and to the network.

It has a connection of its own and never takes the store's lock, so no writer can hold it up.
"""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import SQLAlchemyError

from reachnet.store.place import Place, store_error

SLOWEST_SECONDS = 2.0
"""Between two beats, however long the lease is."""

_log = logging.getLogger(__name__)

T = TypeVar("T")


class Heartbeat:
    """The lease sets its pace, from the event loop, so a process that hangs falls silent."""

    def __init__(self, place: Place) -> None:
        self._place = place
        self._thread = ThreadPoolExecutor(1, "heartbeat")
        self._connection: Connection | None = None
        self._carried: list[Callable[[Connection], None]] = []
        self._is_failing = False

    def carry(self, work: Callable[[Connection], None]) -> None:
        """Has each beat do this too."""
        self._carried.append(work)

    async def beat(self, renew: Callable[[Connection], T]) -> T:
        def all_of_it(db: Connection) -> T:
            for work in self._carried:
                work(db)
            return renew(db)

        return await asyncio.wrap_future(self.between_beats(all_of_it))

    def between_beats(self, work: Callable[[Connection], T]) -> Future[T]:
        """Each of its statements is committed by itself."""
        return self._thread.submit(self._run, work)

    def close(self) -> Future[None]:
        return self._thread.submit(self._disconnect)

    @cached_property
    def _engine(self) -> Engine:
        return self._place.engine()

    def _run(self, work: Callable[[Connection], T]) -> T:
        try:
            self._connection = self._connection or self._engine.connect()
            outcome = work(self._connection)
        except SQLAlchemyError as error:
            self._disconnect()
            explained = store_error(self._place, error)
            if not self._is_failing:
                _log.warning("A heartbeat failed. %s %s", explained, getattr(error, "orig", ""))
            self._is_failing = True
            raise explained from error
        self._is_failing = False
        return outcome

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(SQLAlchemyError):
                connection.close()
