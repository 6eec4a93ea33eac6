"""Removes this machine's indexes of folders that are gone or long unused, and their vectors."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from reachnet.files import Lock
from reachnet.home import Home
from reachnet.search.holding import holder_of
from reachnet.upkeep.stores import batches

# A folder on a drive that is unplugged for the moment is not gone.
_GONE_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Removed:
    indexes: int = 0
    vectors: int = 0


def expire_caches(home: Home, before: float, preview: bool) -> Removed:
    """It blocks. Whatever is removed too soon is built again."""
    root = home.root / "indexes"
    folders = sorted(path for path in root.glob("*") if path.is_dir())
    gone = [folder for folder in folders if _expire_index(folder, before, preview)]
    files = [path for path in root.glob("*.db") if gone or _is_due(path, before)]
    if not files:
        return Removed(len(gone))
    keys = {key for folder in folders if folder not in gone for key in _keys_of(folder)}
    return Removed(len(gone), sum(_expire_vectors(path, keys, preview) for path in files))


def _expire_index(folder: Path, before: float, preview: bool) -> bool:
    if not _is_unwanted(folder, before):
        return False
    # The lock's file stays: a second one of that name would let two processes in.
    with closing(Lock(folder.with_suffix(".lock"))) as lock:
        if not (lock.own() and _is_unwanted(folder, before)):
            return False
        if not preview:
            (folder / "manifest.json").unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
        return True


def _is_unwanted(folder: Path, before: float) -> bool:
    try:
        used = folder.stat().st_mtime
    except OSError:
        return False
    return used < before or (used < time.time() - _GONE_SECONDS and _has_lost_its_files(folder))


def _has_lost_its_files(folder: Path) -> bool:
    holder = holder_of(folder)
    with suppress(OSError):
        return bool(holder and holder.paths and not any(map(Path.exists, holder.paths)))
    return False


def _is_due(vectors: Path, before: float) -> bool:
    """Those of attachments and of edited files are in no index, and are cleared at intervals."""
    swept = vectors.with_suffix(".swept")
    return not swept.exists() or swept.stat().st_mtime < before


def _keys_of(folder: Path) -> Iterator[int]:
    from reachnet.search.index import Index

    with suppress(ValueError, OSError):
        if (folder / "meta.json").exists():
            yield from Index("", folder).keys


def _expire_vectors(path: Path, keys: set[int], preview: bool) -> int:
    with suppress(sqlite3.Error), closing(sqlite3.connect(path, timeout=30)) as db:
        unused = [row for row in db.execute("SELECT key FROM vector") if row[0] not in keys]
        if not preview:
            for batch in batches(unused, 2_000):
                with db:
                    db.executemany("DELETE FROM vector WHERE key = ?", batch)
            if unused:
                db.execute("VACUUM")
            path.with_suffix(".swept").touch()
        return len(unused)
    return 0
