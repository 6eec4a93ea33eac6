"""Runs batches of work on one connection, each exactly once, whatever becomes of the connection."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, event
from sqlalchemy.exc import SQLAlchemyError

from reachnet.store.place import Place

RECONNECT_SECONDS = 30.0

_LONGEST_PAUSE = 1.0
_log = logging.getLogger(__name__)

T = TypeVar("T")
Work = Callable[[Connection], Any]


class Patience:
    """Waits out one outage for a bounded time. After that, all fails at once until it is over."""

    def __init__(self, place: Place) -> None:
        self._place = place
        self._since: float | None = None

    def run(self, attempt: Callable[[], T]) -> T:
        while True:
            try:
                outcome = attempt()
            except SQLAlchemyError as error:
                if not self._place.is_disconnection(error):
                    self._since = None
                    raise
                if self._since is None:
                    self._since = time.monotonic()
                    _log.warning("Reconnecting to the store %s", self._place.label)
                elif (waited := time.monotonic() - self._since) < RECONNECT_SECONDS:
                    time.sleep(min(0.02 + waited / 4, _LONGEST_PAUSE))
                else:
                    raise
            else:
                self._since = None
                return outcome


class InDoubt(Exception):
    """No reply to a commit came, and the database could not be asked what became of it."""


class _StaleRead(Exception):
    """The work read before it held the lock, and another writer may have been in between."""


class Writer:
    """Takes the store's lock at a batch's first write, so that reading never waits for anyone."""

    def __init__(self, place: Place, engine: Engine) -> None:
        self._place = place
        self._engine = engine
        self._patience = Patience(place)
        self._connection: Connection | None = None
        self._is_watching = False
        self._has_read = False
        self._in_doubt: list[Any] | None = None

    def commit(self, batch: Sequence[Work]) -> list[Any]:
        """What each piece of work returned."""
        self._in_doubt = None
        try:
            return self._patience.run(lambda: self._attempt(batch))
        except SQLAlchemyError as error:
            if self._in_doubt is None:
                raise
            raise InDoubt(
                f"The store {self._place.label} was lost during a commit, so the change may or "
                "may not be saved. Bring the database back, and look before you try again."
            ) from error

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(SQLAlchemyError):
                connection.close()

    def _attempt(self, batch: Sequence[Work]) -> list[Any]:
        try:
            connection = self._connection = self._connection or self._connect()
            if self._in_doubt is not None and self._place.has_committed(connection):
                connection.commit()
                return self._in_doubt
            self._in_doubt, self._is_watching = None, True
            outcomes = [self._run(work, connection) for work in batch]
            has_written, self._is_watching = not self._is_watching, False
            try:
                connection.commit()
            except SQLAlchemyError as error:
                if has_written and self._place.is_disconnection(error):
                    self._in_doubt = outcomes
                raise
        except BaseException:
            self._is_watching = False
            self.close()
            raise
        return outcomes

    def _connect(self) -> Connection:
        connection = self._engine.connect()
        event.listen(connection, "before_cursor_execute", self._watch)
        return connection

    def _run(self, work: Work, connection: Connection) -> Any:
        self._has_read = False
        try:
            return work(connection)
        except _StaleRead:
            return work(connection)

    def _watch(self, connection: Connection, _: object, statement: str, *__: object) -> None:
        if not self._is_watching:
            return
        if statement.startswith("SELECT") and "FOR UPDATE" not in statement:
            self._has_read = True
            return
        self._is_watching = False
        self._place.lock(connection)
        if self._has_read:
            raise _StaleRead
