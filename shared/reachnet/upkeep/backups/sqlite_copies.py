"""Copies SQLite stores out of a running network, all as of one instant, and back."""

import sqlite3
import time
from collections.abc import Iterator, Set
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from reachnet.errors import StoreError
from reachnet.home import Home
from reachnet.store.place import place_of, store_error, stores_on

_PATIENCE_SECONDS = 60
_LOCK_SECONDS = 0.05


def copy_out(home: Home, folder: Path) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        with ExitStack() as reading:
            readers = _snapshots(home, reading, is_last_try=time.monotonic() > deadline)
            if readers is not None:
                for name, reader in readers.items():
                    with _explaining(home, name), closing(_open(folder / f"{name}.db")) as copy:
                        reader.backup(copy)
                        copy.execute("PRAGMA journal_mode=DELETE")
                        _require_sound(copy, name)
                return
        time.sleep(_LOCK_SECONDS)


def copy_in(home: Home, folder: Path, kept: Set[str]) -> None:
    """Into the files that are there, so that a program which has one open is not misled."""
    restored = {path.stem: path for path in folder.glob("*.db") if path.stem not in kept}
    for name in set(stores_on(home)) - restored.keys() - kept:
        for file in files_of(home, name):
            file.unlink()
    for name, path in restored.items():
        with (
            _explaining(home, name),
            closing(_open(path)) as copy,
            closing(_open(home.database(name), _PATIENCE_SECONDS)) as store,
        ):
            store.execute("BEGIN IMMEDIATE").execute("ROLLBACK")  # `backup` would wait for ever.
            copy.backup(store)


def files_of(home: Home, name: str) -> list[Path]:
    path = home.database(name)
    return [each for end in ("", "-wal", "-shm") if (each := Path(f"{path}{end}")).exists()]


def _snapshots(
    home: Home, reading: ExitStack, is_last_try: bool
) -> dict[str, sqlite3.Connection] | None:
    """Writers are held up only while a read is begun in each store. None if one was busy.

    The copies are then what `kill -9` of every process would have left.
    """
    names, readers = stores_on(home), {}
    with ExitStack() as locks:
        for name in names:
            with _explaining(home, name):
                reader = reading.enter_context(closing(_open(home.database(name))))
                lock = locks.enter_context(closing(_open(home.database(name), _LOCK_SECONDS)))
                try:
                    lock.execute("BEGIN IMMEDIATE")
                except sqlite3.OperationalError as error:
                    if is_last_try or error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                        raise
                    return None
                reader.execute("BEGIN").execute("SELECT count(*) FROM sqlite_master").fetchall()
                readers[name] = reader
        return readers if stores_on(home) == names else None


def _require_sound(copy: sqlite3.Connection, name: str) -> None:
    if copy.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
        raise StoreError(f"The store {name}.db is damaged. Restore an earlier backup.")


def _open(path: Path, busy_seconds: float = 5) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=busy_seconds, isolation_level=None)


@contextmanager
def _explaining(home: Home, name: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise store_error(place_of(home, name), error) from error
