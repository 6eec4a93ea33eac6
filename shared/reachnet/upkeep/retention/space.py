"""Gives the space of deleted rows back to the disk. All of it blocks."""

import time
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, inspect

from reachnet.home import Home
from reachnet.upkeep.stores import connected

# Rewriting holds up the store's writers, and this much is done well within their patience.
_QUICK_BYTES = 32 * 2**20
_PAGES_A_STEP = 1_000
_INCREMENTAL = 2
_SIZES = """
    SELECT coalesce(sum(pg_total_relation_size(c.oid)), 0) FROM pg_class c
    JOIN pg_namespace n ON n.oid = c.relnamespace WHERE relkind = 'r' AND nspname = current_schema
"""


def size_of(home: Home, store: str) -> int:
    if not home.database_url:
        return bytes_in(*home.database(store).parent.glob(f"{store}.db*"))
    with connected(home, store) as connection:
        return int(connection.exec_driver_sql(_SIZES).scalar_one())


def bytes_in(*paths: Path) -> int:
    total = 0
    for file in (each for path in paths for each in (path, *path.rglob("*"))):
        try:
            total += file.stat().st_size if file.is_file() else 0
        except OSError:
            continue  # Its owner has just removed it.
    return total


def reclaim(home: Home, store: str, compact: bool) -> None:
    """With `compact`, a store of any size is rewritten, though its writers must then wait."""
    with connected(home, store) as connection:
        (_vacuum if home.database_url else _shrink)(connection, compact)


def _shrink(connection: Connection, compact: bool) -> None:
    def pragma(text: str) -> int:
        return int(connection.exec_driver_sql(f"PRAGMA {text}").scalar_one())

    free = pragma("freelist_count")
    is_quick = (pragma("page_count") - free) * pragma("page_size") <= _QUICK_BYTES
    if compact or (free and is_quick):
        connection.exec_driver_sql("PRAGMA auto_vacuum=INCREMENTAL")
        connection.exec_driver_sql("VACUUM")
    elif pragma("auto_vacuum") == _INCREMENTAL:
        driver: Any = connection.connection.driver_connection
        for _ in range(0, free, _PAGES_A_STEP):
            # As a script, since the driver would otherwise stop after one page.
            driver.executescript(f"PRAGMA incremental_vacuum({_PAGES_A_STEP})")
            time.sleep(0.03)  # A writer that found the store locked gets its turn.
    pragma("busy_timeout=500")  # Writers wait while this waits for readers.
    connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")


def _vacuum(connection: Connection, compact: bool) -> None:
    """Plain VACUUM frees space for new rows, and only a rewrite gives it to the disk."""
    for name in inspect(connection).get_table_names():
        quoted = connection.dialect.identifier_preparer.quote(name)
        connection.exec_driver_sql(f"VACUUM (SKIP_LOCKED) {quoted}")
        size = connection.exec_driver_sql("SELECT pg_total_relation_size(%s)", (quoted,))
        if 2**17 < size.scalar_one() <= (float("inf") if compact else 4 * _QUICK_BYTES):
            connection.exec_driver_sql(f"VACUUM (FULL, SKIP_LOCKED {not compact}) {quoted}")
