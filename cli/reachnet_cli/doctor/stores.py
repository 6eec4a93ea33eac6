"""The databases, which are opened only for reading."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import SQLAlchemyError

from reachnet.errors import ReachError, StoreError
from reachnet.home import Home
from reachnet.store.place import place_of, store_error, stores_on
from reachnet.store.schema import revisions_in, unknown_among
from reachnet.upkeep.gate import CUT_SHORT, locks_of, require_whole
from reachnet.upkeep.stores import NETWORK, connected
from reachnet_cli.doctor.findings import Finding, broken, of_error, ok, warning

_READ_SECONDS = 1.0
_RESTORE = "Run `reach restore` with a backup."
_ROOM = """
    SELECT current_setting('max_connections')::int, (SELECT sum(numbackends) FROM pg_stat_database),
    has_database_privilege(current_database(), 'CREATE') AND NOT pg_is_in_recovery(),
    has_database_privilege(current_database(), 'TEMPORARY')
"""
# No function tells of the server's free space. This takes a megabyte of it for a moment.
_TRIAL = "BEGIN; CREATE TEMPORARY TABLE trial AS SELECT generate_series(1, 30000); ROLLBACK"


def stores(home: Home) -> Iterator[Finding]:
    names = stores_on(home)
    problems = [problem for name in names if (problem := _problem_of(home, name))]
    yield from problems
    if not problems:
        kind = "PostgreSQL" if home.database_url else "SQLite"
        yield ok("stores", f"{kind}, with {len(names) or 'no'} stores so far.")
    if home.database_url:
        try:
            yield from _server(home)
        except StoreError as error:
            yield of_error("server", error)
    if home.database_url or (home.root / "data" / CUT_SHORT).exists():
        with closing(locks_of(home)) as locks:
            if locks.is_owned("restore"):
                yield warning("restore", "One is under way.", "Wait for it to end.")
            else:
                require_whole(locks)


@contextmanager
def reading(home: Home, name: str) -> Iterator[Connection]:
    if home.database_url:
        with connected(home, name) as connection:
            yield connection
        return
    path = home.database(name)
    # With no log beside it, nothing has it open, and an ordinary reader would leave one behind.
    mode = "mode=ro" if path.with_name(f"{path.name}-wal").exists() else "immutable=1"
    connect = partial(sqlite3.connect, f"{path.as_uri()}?{mode}", timeout=2, uri=True)
    try:
        with create_engine("sqlite://", creator=connect, poolclass=NullPool).connect() as db:
            yield db
    except (SQLAlchemyError, sqlite3.Error) as error:
        raise store_error(place_of(home, name), error) from error


def _problem_of(home: Home, name: str) -> Finding | None:
    try:
        with reading(home, name) as db:
            if unknown_among(revisions_in(db)) or place_of(home, name).is_newer(db):
                return broken(name, "A newer release wrote it.", "Upgrade reachnet.")
            if not home.database_url and _is_damaged(db):
                return broken(name, f"{name}.db is damaged.", _RESTORE)
    except StoreError as error:
        return of_error(name, error)
    return None if home.database_url else _unwritable(home, name)


def _is_damaged(db: Connection) -> bool:
    """As far as can be read in a moment."""
    driver, deadline = db.connection.driver_connection, time.monotonic() + _READ_SECONDS
    assert driver
    driver.set_progress_handler(lambda: time.monotonic() > deadline, 1_000)
    try:
        return bool(driver.execute("PRAGMA quick_check(1)").fetchone() != ("ok",))
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_INTERRUPT:
            raise
        return False
    finally:
        driver.set_progress_handler(None, 0)


def _unwritable(home: Home, name: str) -> Finding | None:
    path = home.database(name)
    if not os.access(path, os.W_OK):
        return broken(name, f"{path} is read-only.", "Correct its permissions.")
    if path.with_name(f"{path.name}-wal").exists():
        try:
            # The reader stays open, since the last writer to close would empty the log.
            with reading(home, name) as reader:
                reader.exec_driver_sql("PRAGMA schema_version").scalar()
                with closing(sqlite3.connect(path, timeout=2, isolation_level=None)) as writer:
                    writer.execute("BEGIN IMMEDIATE").execute("ROLLBACK")
        except StoreError as error:
            return of_error(name, error)
    return None


def _server(home: Home) -> Iterator[Finding]:
    with connected(home, NETWORK) as db:
        limit, used, may_create, may_try = db.exec_driver_sql(_ROOM).one()
        if may_create and may_try:
            db.exec_driver_sql(_TRIAL)
    detail = f"{used} of {limit} connections are in use."
    if not may_create:
        fix = "Name the primary server, and make the role the database's owner."
        yield broken("server", "This role cannot create schemas there.", fix)
    elif used > 0.8 * limit:
        yield warning("server", detail, "Raise max_connections, or run fewer replicas.")
    else:
        yield ok("server", detail)
    from reachnet.upkeep.backups.postgres_copies import find_program

    try:
        yield ok("backups", f"With {find_program('pg_dump')}.")
    except ReachError as error:
        yield of_error("backups", error, "warning")
