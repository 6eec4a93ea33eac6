"""Takes a backup."""

import secrets
import shutil
import time
from collections.abc import Iterator, Set
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from sqlmodel import Field, SQLModel

from reachnet.errors import RunError, UsageError
from reachnet.home import Home
from reachnet.store.place import stores_on
from reachnet.store.schema import revisions_in
from reachnet.store.tables import insert_new, table_of
from reachnet.upkeep.backups import sqlite_copies
from reachnet.upkeep.backups.archive import FORMAT, HOME_PARTS, Kind, Manifest, pack
from reachnet.upkeep.stores import MEMORY, TOKENS, connected, opened

_ABANDONED_SECONDS = 24 * 3600


class MarkRow(SQLModel, table=True):
    """Says that its store has gone on from this backup, and so knows what has changed since."""

    __tablename__ = "backup_mark"
    id: str = Field(primary_key=True)


MARKS = table_of(MarkRow)


class Copier(Protocol):
    def copy_out(self, home: Home, folder: Path) -> None: ...

    def copy_in(self, home: Home, folder: Path, kept: Set[str]) -> None: ...


async def back_up(home: Home, target: Path) -> Manifest:
    if not stores_on(home):
        raise UsageError(
            f"There is nothing to back up in {home.root}. Check REACH_HOME and REACH_DATABASE_URL."
        )
    try:
        with staging(home) as folder:
            manifest = _copy(home, folder)
            # After the copy, so that the backup's own stores cannot pass for later ones.
            await mark(home, manifest.id)
            return pack(folder, manifest, target)
    except OSError as error:
        raise RunError(
            f"Cannot write the backup {target}: {error.strerror}. Check the path, and the free "
            "space there and in REACH_HOME."
        ) from error


async def mark(home: Home, backup: str) -> None:
    for name in (TOKENS, MEMORY):
        async with opened(home, name, [MARKS]) as store:
            await store.run(lambda db: db.execute(insert_new(MARKS), {"id": backup}).rowcount)


def kind_of(home: Home) -> Kind:
    return "PostgreSQL" if home.database_url else "SQLite"


def copier(home: Home) -> Copier:
    if not home.database_url:
        return sqlite_copies
    from reachnet.upkeep.backups import postgres_copies  # It needs the driver.

    return postgres_copies


@contextmanager
def staging(home: Home) -> Iterator[Path]:
    """In the home, which is private and on a disk that is meant for this data."""
    parent = home.folder("staging")
    for left in parent.iterdir():
        if left.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
            shutil.rmtree(left, ignore_errors=True)
    with TemporaryDirectory(dir=parent) as folder:
        yield Path(folder)


def copy_part(source: Path, target: Path) -> None:
    if source.is_dir():
        # Not the temporary files of an atomic write, which may vanish.
        ignored = shutil.ignore_patterns(".*.????????", "__pycache__")
        shutil.copytree(source, target, ignore=ignored, ignore_dangling_symlinks=True)
    elif source.exists():
        shutil.copy(source, target)


def _copy(home: Home, folder: Path) -> Manifest:
    created = datetime.now(UTC)
    (folder / "stores").mkdir()
    copier(home).copy_out(home, folder / "stores")
    for part in HOME_PARTS:
        copy_part(home.root / part, folder / part)
    return Manifest(
        format=FORMAT,
        release=version("reachnet"),
        id=secrets.token_hex(8),
        created=created,
        database=kind_of(home),
        revisions=sorted({each for name in stores_on(home) for each in _revisions(home, name)}),
    )


def _revisions(home: Home, store: str) -> set[str]:
    with connected(home, store) as db:
        return revisions_in(db)
