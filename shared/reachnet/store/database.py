"""One database, written by one thread that commits concurrent work together."""

import asyncio
import logging
import queue
import sqlite3
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import Connection, Engine, Table, create_engine, event
from sqlalchemy.exc import OperationalError, SQLAlchemyError
from sqlmodel import SQLModel

from reachnet.errors import ConfigurationError, StoreError
from reachnet.files import locked_folder

FORMAT_VERSION = 1

_MAX_BATCH = 256
_log = logging.getLogger(__name__)

T = TypeVar("T")


def table_of(model: type[SQLModel]) -> Table:
    """The table under a model. Statements on it skip the ORM, which is slow on hot paths."""
    return SQLModel.metadata.tables[str(model.__tablename__)]


def durable_engine(path: Path, busy_seconds: float) -> Engine:
    engine = create_engine(f"sqlite:///{path}", connect_args={"timeout": busy_seconds})

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = "IMMEDIATE"
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


@dataclass
class _Job:
    work: Callable[[Connection], Any]
    done: asyncio.Future[Any]


class Database:
    def __init__(self, path: Path, tables: Sequence[Table] = (), busy_seconds: float = 2) -> None:
        self._path = path
        self._engine = durable_engine(path, busy_seconds)
        self.create(tables)
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._last_work: list[Callable[[Connection], object]] = []
        self._writer = threading.Thread(target=self._write, name=path.name, daemon=True)
        self._writer.start()

    def create(self, tables: Sequence[Table]) -> None:
        """Create the tables that are missing, unless the file is of a newer format."""
        try:
            # Processes that start together would otherwise race to set up a shared file.
            with locked_folder(self._path.parent), self._engine.begin() as connection:
                version = connection.exec_driver_sql("PRAGMA user_version").scalar_one()
                if version > FORMAT_VERSION:
                    raise ConfigurationError(
                        f"{self._path} was written by a newer release. Upgrade to open it."
                    )
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                SQLModel.metadata.create_all(connection, tables)
                if version < FORMAT_VERSION:
                    connection.exec_driver_sql(f"PRAGMA user_version={FORMAT_VERSION}")
        except SQLAlchemyError as error:
            self._engine.dispose()
            raise self._store_error(error) from error

    def run(self, work: Callable[[Connection], T]) -> asyncio.Future[T]:
        """Run `work` in a transaction, in submission order. The future resolves after commit.

        `work` may run twice, when its batch is rolled back, so it must touch only the database.
        """
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._jobs.put(_Job(work, done))
        return done

    def before_close(self, work: Callable[[Connection], object]) -> None:
        """Have `close` run `work`, in a transaction of its own, once all else is committed."""
        self._last_work.append(work)

    def close(self) -> None:
        self._jobs.put(None)
        self._writer.join()
        while self._last_work:
            try:
                with self._engine.begin() as connection:
                    self._last_work.pop()(connection)
            except SQLAlchemyError:
                _log.exception("The last transaction on %s failed", self._path.name)
                break
        self._engine.dispose()

    def _write(self) -> None:
        while True:
            batch = [self._jobs.get()]
            while len(batch) < _MAX_BATCH and not self._jobs.empty():
                batch.append(self._jobs.get())
            if jobs := [job for job in batch if job]:
                self._commit(jobs)
            if len(jobs) < len(batch):
                return

    def _commit(self, jobs: list[_Job]) -> None:
        try:
            with self._engine.begin() as connection:
                outcomes = [job.work(connection) for job in jobs]
        except Exception as error:  # noqa: BLE001 (the writer outlives any one job)
            if len(jobs) > 1 and not isinstance(error, OperationalError):
                # One job is at fault, not the database, and must not take the others with it.
                for job in jobs:
                    self._commit([job])
                return
            _log.exception("A transaction on %s failed", self._path.name)
            outcomes = [self._store_error(error) for _ in jobs]
        with suppress(RuntimeError):  # The loop has closed, so nobody waits.
            jobs[0].done.get_loop().call_soon_threadsafe(_settle, jobs, outcomes)

    def _store_error(self, error: Exception) -> StoreError:
        code = getattr(getattr(error, "orig", None), "sqlite_errorcode", 0) & 0xFF
        cause = _CAUSES.get(code, "could not be used. See the log")
        return StoreError(f"The store {self._path.name} {cause}, then try again.")


_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Close that program",
    sqlite3.SQLITE_FULL: "is on a full disk. Free some space",
    sqlite3.SQLITE_READONLY: "is read-only. Correct its permissions",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check its permissions",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore it or move it away",
    sqlite3.SQLITE_NOTADB: "is not a database. Restore it or move it away",
}


def _settle(jobs: list[_Job], outcomes: list[Any]) -> None:
    for job, outcome in zip(jobs, outcomes, strict=True):
        if job.done.cancelled():
            continue
        if isinstance(outcome, StoreError):
            job.done.set_exception(outcome)
        else:
            job.done.set_result(outcome)
