"""A store as a SQLite file."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, Table, create_engine, event

from reachnet.errors import StoreError, StoreUnavailable
from reachnet.files import locked_folder

FORMAT_VERSION = 2
"""Format 1 had no migrations, so this is what makes its code refuse a migrated file."""

_PASSING_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program",
    sqlite3.SQLITE_FULL: "is on a full disk. Free some space",
    # What a quota or a limit on file size gives, and a full disk too while the file is opened.
    sqlite3.SQLITE_IOERR: "cannot be written. Check for a full disk, a quota or a file size limit",
}
_LASTING_CAUSES = {
    sqlite3.SQLITE_READONLY: "is read-only. Correct its permissions",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its permissions, and for a full disk",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore it or move it away",
    sqlite3.SQLITE_NOTADB: "is not a database. Restore it or move it away",
}


@dataclass(frozen=True)
class SqliteFile:
    path: Path
    busy_seconds: float

    @property
    def label(self) -> str:
        return self.path.name

    @property
    def own_tables(self) -> list[Table]:
        return []

    def engine(self) -> Engine:
        engine = create_engine(
            URL.create("sqlite", database=str(self.path)),
            connect_args={"timeout": self.busy_seconds},
            hide_parameters=True,
            # The connection that wrote last is the one whose cache of pages still holds.
            pool_use_lifo=True,
        )
        event.listen(engine, "connect", self._configure)
        return engine

    def transactional_engine(self, connections: int) -> Engine:
        return self.engine()

    def is_newer(self, connection: Connection) -> bool:
        return _format(connection) > FORMAT_VERSION

    @contextmanager
    def changing_schema(self, engine: Engine) -> Iterator[Connection]:
        # Another process's migration may outlast `busy_seconds`, and this lock has no limit.
        with engine.begin() as connection, locked_folder(self.path.parent):
            self.lock(connection)
            yield connection
            if _format(connection) < FORMAT_VERSION:
                connection.exec_driver_sql(f"PRAGMA user_version={FORMAT_VERSION}")
            connection.commit()

    def lock(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    def has_committed(self, connection: Connection) -> bool:
        return False  # There is no reply to lose: a commit that raised was rolled back.

    def is_disconnection(self, error: Exception) -> bool:
        return False

    def explain(self, error: Exception) -> StoreError | None:
        code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0) & 0xFF
        kind = StoreUnavailable if code in _PASSING_CAUSES else StoreError
        cause = (_PASSING_CAUSES | _LASTING_CAUSES).get(code)
        return kind(f"The store {self.label} {cause}, then try again.") if cause else None

    def _configure(self, connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = "IMMEDIATE"
        if connection.execute("PRAGMA journal_mode").fetchone() != ("wal",):
            # Of two processes that switch a new file together, one would fail without waiting.
            with locked_folder(self.path.parent):
                # Only a new file takes this. It lets retention shrink the file a little at a time.
                connection.execute("PRAGMA auto_vacuum=INCREMENTAL")
                connection.execute("PRAGMA journal_mode=WAL")
        for pragma in ("synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")


def _format(connection: Connection) -> int:
    return int(connection.exec_driver_sql("PRAGMA user_version").scalar_one())
