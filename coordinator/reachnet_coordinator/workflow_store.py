"""Where DBOS keeps goals' workflows."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypedDict, cast

from dbos import DBOSClient, DBOSConfig, DBOSPortableJSONSerializer
from sqlalchemy import Engine
from sqlalchemy.exc import SQLAlchemyError

from reachnet.home import Home
from reachnet.store.place import place_of, store_error

WORKFLOWS = "workflows"

_BUSY_SECONDS = 30
_CONNECTIONS = 6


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

    @property
    def _url(self) -> str:
        is_file = self.engine.dialect.name == "sqlite"
        return str(self.engine.url) if is_file else "postgresql://reach@engine/reach"
