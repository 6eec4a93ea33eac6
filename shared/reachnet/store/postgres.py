"""A store as a PostgreSQL schema, which every replica of a process shares.

Like a SQLite file, it has one writer at a time. Each transaction is a batch of unrelated work, so
with only row locks two replicas would deadlock, and nearly every batch extends one audit chain.
"""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import psycopg
from psycopg import sql
from sqlalchemy import Connection, Engine, NullPool, Table, create_engine, select
from sqlalchemy.dialects.sqlite.dml import OnConflictDoNothing, OnConflictDoUpdate
from sqlalchemy.ext.compiler import compiles
from sqlmodel import Field, SQLModel

from reachnet.contracts.base import sha256
from reachnet.errors import StoreError
from reachnet.store.server import server_at
from reachnet.store.tables import table_of

_PREFIX = "reach_"
_NAME_BYTES = 63
_LOCK_SECONDS = 12
_WRITER_KEPT_SECONDS = 24 * 3600
_DRIVER = "postgresql+psycopg://"

# One round trip. All its values are numbers or hex digits of this module's making.
_BEGIN = """
    BEGIN;
    SELECT pg_advisory_xact_lock({key});
    INSERT INTO store_writer VALUES ('{writer}', {number}, {at})
    ON CONFLICT (id) DO UPDATE SET number = excluded.number, at = excluded.at
"""
_BEGIN_MIGRATION = """
    BEGIN;
    SET LOCAL lock_timeout = '10min';
    SET LOCAL idle_in_transaction_session_timeout = '1min';
    SELECT pg_advisory_xact_lock({key})
"""
_STORES = """
    SELECT coalesce(obj_description(oid, 'pg_namespace'), substr(nspname, length(%(prefix)s) + 1))
    FROM pg_namespace WHERE starts_with(nspname, %(prefix)s)
"""


class WriterRow(SQLModel, table=True):
    """Each writer's last transaction, which tells it whether a commit in doubt went through."""

    __tablename__ = "store_writer"
    id: str = Field(primary_key=True)
    number: int
    at: float


_WRITERS = table_of(WriterRow)


@compiles(OnConflictDoNothing, "postgresql")
@compiles(OnConflictDoUpdate, "postgresql")
def _on_conflict(clause: Any, compiler: Any, **options: Any) -> Any:
    """The clause is the same SQL in both, so statements are built once, with SQLite's."""
    clause.constraint_target = None
    return getattr(compiler, f"visit_{clause.__visit_name__}")(clause, **options)


class Schema:
    def __init__(self, url: str, store: str) -> None:
        self.name = schema_name(store)
        self._server = server_at(url)
        self._store = store
        self._key = int(sha256(self.name)[:15], 16)
        self._writer = secrets.token_hex(8)
        self._number = 0

    @property
    def label(self) -> str:
        return f"{self._store} in {self._server.label}"

    @property
    def own_tables(self) -> list[Table]:
        return [_WRITERS]

    def engine(self) -> Engine:
        # The URL is not given to the engine, so that nothing can print its password.
        return create_engine(
            _DRIVER,
            creator=partial(self._server.connect, self.name, _LOCK_SECONDS),
            poolclass=NullPool,
            isolation_level="AUTOCOMMIT",
            hide_parameters=True,
            use_native_hstore=False,
        )

    def transactional_engine(self, connections: int) -> Engine:
        def connect() -> psycopg.Connection[Any]:
            connection = self._server.connect(self.name)
            connection.autocommit = False
            return connection

        return create_engine(
            _DRIVER,
            creator=connect,
            pool_size=connections,
            max_overflow=0,
            pool_pre_ping=True,
            pool_use_lifo=True,
            hide_parameters=True,
            use_native_hstore=False,
        )

    def is_newer(self, connection: Connection) -> bool:
        return False  # It has had migrations from the start, and they tell.

    @contextmanager
    def changing_schema(self, engine: Engine) -> Iterator[Connection]:
        with engine.begin() as connection:
            connection.exec_driver_sql(_BEGIN_MIGRATION.format(key=self._key))
            driver: Any = connection.connection.driver_connection
            # Asked first, since IF NOT EXISTS needs a right that the schema's owner may lack.
            if not driver.execute(
                "SELECT FROM pg_namespace WHERE nspname = %s", [self.name]
            ).rowcount:
                creation = sql.SQL("CREATE SCHEMA {0}; COMMENT ON SCHEMA {0} IS {1}")
                text = creation.format(sql.Identifier(self.name), self._store).as_string(driver)
                connection.exec_driver_sql(text, execution_options={"no_parameters": True})
            yield connection

    def lock(self, connection: Connection) -> None:
        self._number += 1
        now = time.time()
        begin = _BEGIN.format(key=self._key, writer=self._writer, number=self._number, at=now)
        connection.exec_driver_sql(begin)
        if self._number == 1:
            connection.execute(_WRITERS.delete().where(_WRITERS.c.at < now - _WRITER_KEPT_SECONDS))

    def has_committed(self, connection: Connection) -> bool:
        # The lock is free only once the server has ended that transaction, one way or the other.
        connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({self._key})")
        last = select(_WRITERS.c.number).where(_WRITERS.c.id == self._writer)
        return bool(connection.scalar(last) == self._number)

    def is_disconnection(self, error: Exception) -> bool:
        return self._server.is_worth_retrying(error)

    def explain(self, error: Exception) -> StoreError | None:
        return self._server.explain(error, f"The store {self.label}")


def schema_name(store: str) -> str:
    """PostgreSQL would cut a long name short, and two stores might then be one."""
    name = _PREFIX + store
    if len(name.encode()) <= _NAME_BYTES:
        return name
    return f"{name.encode()[: _NAME_BYTES - 17].decode(errors='ignore')}_{sha256(store)[:16]}"


def store_names(url: str) -> list[str]:
    server = server_at(url)
    try:
        with server.connect("pg_catalog") as connection:
            return [name for (name,) in connection.execute(_STORES, {"prefix": _PREFIX})]
    except psycopg.Error as error:
        unexplained = StoreError(f"{server.label} could not list its schemas.")
        raise server.explain(error, server.label) or unexplained from error
