"""Where a store is: a SQLite file in the home, or a schema of the home's PostgreSQL database."""

from contextlib import AbstractContextManager
from types import ModuleType
from typing import Protocol

from sqlalchemy import Connection, Engine, Table

from reachnet.errors import ConfigurationError, StoreError
from reachnet.extras import missing_extra
from reachnet.home import DATABASE_VARIABLE, Home
from reachnet.store.sqlite import SqliteFile


class Place(Protocol):
    """All that differs between the two databases."""

    @property
    def label(self) -> str:
        """For messages and logs. It holds no password."""

    @property
    def own_tables(self) -> list[Table]: ...

    def engine(self) -> Engine:
        """Its reads need no transaction. `lock` or `changing_schema` begins one."""

    def transactional_engine(self, connections: int) -> Engine:
        """For a library that manages its own transactions."""

    def is_newer(self, connection: Connection) -> bool:
        """Whether its format is a later one than this release's, whatever its tables are."""

    def changing_schema(self, engine: Engine) -> AbstractContextManager[Connection]:
        """A transaction in which no other process writes to the store or migrates it."""

    def lock(self, connection: Connection) -> None:
        """Begin a transaction as the store's only writer."""

    def has_committed(self, connection: Connection) -> bool:
        """Whether the transaction that `lock` last began was committed, when no reply said so."""

    def is_disconnection(self, error: Exception) -> bool:
        """Whether connecting again may help."""

    def explain(self, error: Exception) -> StoreError | None:
        """None if the statement is at fault and not the database."""


def place_of(home: Home, name: str, busy_seconds: float = 2) -> Place:
    if home.database_url:
        place: Place = _postgres().Schema(home.database_url, name)
        return place
    return SqliteFile(home.database(name), busy_seconds)


def stores_on(home: Home) -> list[str]:
    if home.database_url:
        return sorted(_postgres().store_names(home.database_url))
    return sorted(path.stem for path in (home.root / "data").glob("*.db"))


def store_error(place: Place, error: Exception) -> StoreError:
    unexplained = f"The store {place.label} could not be used. See the log, then try again."
    return place.explain(error) or StoreError(unexplained)


def _postgres() -> ModuleType:
    try:
        from reachnet.store import postgres
    except ImportError as error:
        raise ConfigurationError(missing_extra("postgres", DATABASE_VARIABLE)) from error
    return postgres
