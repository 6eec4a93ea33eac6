"""Takes a network back to a backup."""

import shutil
from collections.abc import Callable, Set
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import inspect, select

from reachnet.contracts.base import Contract
from reachnet.errors import ReachError, RunError, StoreError, StoreUnavailable, UsageError
from reachnet.home import DATABASE_VARIABLE, Home
from reachnet.store.place import stores_on
from reachnet.upkeep.backups import aftermath, withdrawals
from reachnet.upkeep.backups.archive import HOME_PARTS, Manifest, unpack
from reachnet.upkeep.backups.saving import MARKS, back_up, copier, copy_part, kind_of, mark, staging
from reachnet.upkeep.backups.sqlite_copies import files_of
from reachnet.upkeep.gate import alone
from reachnet.upkeep.stores import MEMORY, NETWORK, TOKENS, connected


class Restored(Contract):
    created: datetime
    replaced: Path | None
    """An archive of what was there, or a folder if that was too damaged for one."""
    unfinished: list[str]
    """Goals and direct calls that go on from where the backup found them."""
    kept: list[str]
    """Stores that were left as they are."""
    tokens_revoked: int
    memories_held: int


def check(home: Home, archive: Path) -> Manifest:
    with staging(home) as folder:
        return unpack(archive, folder)


async def restore(
    home: Home,
    archive: Path,
    user: str,
    *,
    as_backed_up: bool = False,
    tell: Callable[[str], None] = lambda _: None,
) -> Restored:
    """With `as_backed_up`, tokens and memories go back too, whatever has become of them since."""
    try:
        with staging(home) as folder:
            manifest = unpack(archive, folder)
            _require_same_database(home, manifest, archive)
            with alone(home, tell) as locks:
                personal = set() if as_backed_up else {TOKENS, MEMORY}
                kept = {name for name in personal if _has_gone_on_from(home, name, manifest.id)}
                # Its keys and addresses are those of the processes that will start again.
                kept |= {NETWORK}.intersection(stores_on(home))
                later = await aftermath.keyed_tasks(home)
                replaced = await _archive_present(home)
                locks.mark(cut_short=True)
                replaced = replaced or _move_aside(home, kept)
                copier(home).copy_in(home, folder / "stores", kept)
                _replace_files(home, folder, keeps_token=not as_backed_up)
                unknown = personal - kept
                restored = Restored(
                    created=manifest.created,
                    replaced=replaced,
                    unfinished=await aftermath.settle(home, manifest, later, user),
                    kept=sorted(kept),
                    tokens_revoked=await withdrawals.revoke_all(home) if TOKENS in unknown else 0,
                    memories_held=await withdrawals.hold_all(home) if MEMORY in unknown else 0,
                )
                await withdrawals.forget_again(home)
                await mark(home, manifest.id)
                locks.mark(cut_short=False)
                return restored
    except OSError as error:
        raise RunError(
            f"The restore could not use {error.filename or home.root}: {error.strerror}. "
            "Correct that, and run it again."
        ) from error


def _require_same_database(home: Home, manifest: Manifest, archive: Path) -> None:
    if manifest.database != kind_of(home):
        raise UsageError(
            f"{archive} is a backup of {manifest.database}, and this network is on "
            f"{kind_of(home)}. Nothing was changed. "
            f"{'Unset' if home.database_url else 'Set'} {DATABASE_VARIABLE} to restore it."
        )
    if home.database_url:
        from reachnet.upkeep.backups.postgres_copies import find_program

        find_program("psql")


def _has_gone_on_from(home: Home, store: str, backup: str) -> bool:
    if store in stores_on(home):
        with suppress(StoreError), connected(home, store) as db:
            if not home.database_url and db.exec_driver_sql("PRAGMA quick_check").scalar() != "ok":
                return False
            marked = select(MARKS).filter_by(id=backup)
            return inspect(db).has_table(MARKS.name) and db.scalar(marked) is not None
    return False


async def _archive_present(home: Home) -> Path | None:
    """None if there is nothing, or files that can be kept only as they are."""
    if not stores_on(home):
        return None
    target = _fresh_path(home).with_suffix(".zip")
    try:
        await back_up(home, target)
    except ReachError as error:
        is_unreadable = isinstance(error, StoreError | UsageError)
        if home.database_url or isinstance(error, StoreUnavailable) or not is_unreadable:
            raise RunError(
                f"Nothing was restored, since what it would replace could not be kept. {error}"
            ) from error
        return None
    return target


def _move_aside(home: Home, kept: Set[str]) -> Path | None:
    files = [file for name in stores_on(home) if name not in kept for file in files_of(home, name)]
    if not files and not any((home.root / "checks").glob("*")):
        return None
    folder = _fresh_path(home)
    (folder / "data").mkdir(parents=True)
    for part in HOME_PARTS:
        copy_part(home.root / part, folder / part)
    for file in files:
        shutil.move(file, folder / "data")
    return folder


def _replace_files(home: Home, folder: Path, keeps_token: bool) -> None:
    # The files run past the restored tables, and are written again from those.
    if (home.root / "audit").exists():
        (home.root / "audit").rename(f"{_fresh_path(home)}-audit")
    for part in HOME_PARTS:
        if part == "token" and keeps_token and (home.root / part).exists():
            continue
        if (folder / part).is_dir():
            shutil.rmtree(home.root / part, ignore_errors=True)
            (folder / part).chmod(0o700)
        if (folder / part).exists():
            shutil.move(folder / part, home.root / part)


def _fresh_path(home: Home) -> Path:
    return home.folder("replaced") / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
