"""Where DBOS keeps goals' workflows."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypedDict, cast

from dbos import DBOSClient, DBOSConfig, DBOSPortableJSONSerializer
from sqlalchemy import Engine, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import SQLAlchemyError

from reachnet.errors import StoreUnavailable
from reachnet.home import Home
from reachnet.store.place import place_of, store_error

WORKFLOWS = "workflows"

_BUSY_SECONDS = 8
_CONNECTIONS = 6

_log = logging.getLogger(__name__)


def workflow_id_of(goal: str, answers: int = 0) -> str:
    """The first is a prefix of the goal's others."""
    return f"goal:{goal}:decision:{answers}" if answers else f"goal:{goal}"


class Options(TypedDict):
    """What `DBOSConfig` and `DBOSClient` have in common."""

    system_database_url: str
    system_database_engine: Engine
    dbos_system_schema: str
    serializer: DBOSPortableJSONSerializer
    use_listen_notify: bool


class WorkflowStore:
    def __init__(self, home: Home) -> None:
        self._place = place_of(home, WORKFLOWS, _BUSY_SECONDS)
        self.engine = self._place.transactional_engine(_CONNECTIONS)
        self._listeners: set[Callable[[str], None]] = set()
        event.listen(self.engine, "handle_error", self._note)

    def configured(self, config: DBOSConfig) -> DBOSConfig:
        return cast(DBOSConfig, {**config, **self._options})

    @contextmanager
    def client(self) -> Iterator[DBOSClient]:
        """For a process that runs no workflows. It blocks."""
        try:
            with self.explaining():
                client = DBOSClient(**self._options, retry_connection_errors=False)
                try:
                    yield client
                finally:
                    client.destroy()
        finally:
            self.engine.dispose()

    @property
    def _options(self) -> Options:
        return {
            # DBOS reads only the kind of database from this. The engine does the connecting.
            "system_database_url": self._url,
            "system_database_engine": self.engine,
            "dbos_system_schema": f"reach_{WORKFLOWS}",
            "serializer": DBOSPortableJSONSerializer(),
            # No workflow waits for a message or an event, so listening would waste a connection.
            "use_listen_notify": False,
        }

    @contextmanager
    def explaining(self) -> Iterator[None]:
        try:
            yield
        except SQLAlchemyError as error:
            raise store_error(self._place, error) from error

    @contextmanager
    def telling(self, listener: Callable[[str], None]) -> Iterator[None]:
        """The listener hears when the store is locked or full, which DBOS waits out in silence."""
        loop = asyncio.get_running_loop()

        def tell(cause: str) -> None:
            loop.call_soon_threadsafe(listener, cause)

        self._listeners.add(tell)
        try:
            yield
        finally:
            self._listeners.remove(tell)

    def _note(self, context: ExceptionContext) -> None:
        """Runs in the thread of DBOS's that met the error."""
        error = context.original_exception
        if not isinstance(error, Exception) or self._place.is_disconnection(error):
            return  # A restart passes unnoticed, and the process's own store reports an outage.
        if isinstance(explained := self._place.explain(error), StoreUnavailable):
            _log.error("%s", explained)
            # DBOS tries again after a lost connection. A full disk would fail the workflow.
            context.is_disconnect = True
            for tell in list(self._listeners):
                with suppress(RuntimeError):  # The loop has closed.
                    tell(str(explained).replace("then try again", "and the goal will go on"))

    @property
    def _url(self) -> str:
        is_file = self.engine.dialect.name == "sqlite"
        return str(self.engine.url) if is_file else "postgresql://reach@engine/reach"
