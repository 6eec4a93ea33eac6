"""Runs retention by itself: for the stores in one coordinator, for caches on each machine."""

import asyncio
import logging
import time
from contextlib import closing
from functools import partial

from sqlalchemy import Connection, select, update
from sqlmodel import Field, SQLModel

from reachnet.errors import ReachError
from reachnet.files import Lock
from reachnet.home import COORDINATOR, Home
from reachnet.runtime import Runtime
from reachnet.store.tables import insert_new, table_of
from reachnet.upkeep.settings import RetentionSettings

_TURN_SECONDS = 60.0
_log = logging.getLogger(__name__)


class TurnRow(SQLModel, table=True):
    __tablename__ = "upkeep_turn"
    job: str = Field(primary_key=True)
    due: float
    """While a pass runs, a moment ahead, so that another replica takes over if it dies."""


TURNS = table_of(TurnRow)


async def keep_pruning(runtime: Runtime) -> None:
    retention = runtime.settings.retention
    while retention.automatic:
        # Early enough for a temporary network, and late enough not to slow its start.
        await asyncio.sleep(2)
        try:
            await asyncio.to_thread(prune_caches_if_due, runtime.home, retention)
            if runtime.name == COORDINATOR:
                await prune_stores_if_due(runtime)
        except (ReachError, OSError) as error:
            _log.warning("Retention did not finish, and will be tried again. %s", error)
        except Exception:  # noqa: BLE001 (the next round tries again)
            _log.exception("Retention did not finish, and will be tried again")
        await asyncio.sleep(min(retention.every_hours * 3600, 10 * _TURN_SECONDS))


async def prune_stores_if_due(runtime: Runtime) -> bool:
    database, period = runtime.database, runtime.settings.retention.every_hours * 3600
    await asyncio.to_thread(database.create, [TURNS])
    if not await database.run(partial(_take_turn, period)):
        return False
    from reachnet.upkeep.retention.pruning import Pruned, prune_stores

    pruning = asyncio.ensure_future(prune_stores(runtime.home, runtime.settings))
    try:
        while not (await asyncio.wait([pruning], timeout=_TURN_SECONDS / 3))[0]:
            await database.run(partial(_put_off, _TURN_SECONDS))
    finally:
        pruning.cancel()
    if (pruned := pruning.result()) != Pruned():
        _log.info("Retention removed %s", pruned.model_dump(exclude_defaults=True))
    await database.run(partial(_put_off, period))
    return True


def prune_caches_if_due(home: Home, retention: RetentionSettings) -> None:
    if not (home.root / "indexes").is_dir():
        return
    stamp, now = home.folder("locks") / "caches", time.time()
    with closing(Lock(stamp)) as lock:
        if lock.own() and stamp.stat().st_mtime < now - retention.every_hours * 3600:
            from reachnet.upkeep.retention.caches import expire_caches

            expire_caches(home, now - retention.cache_days * 86_400, preview=False)
            stamp.touch()


def _take_turn(period: float, db: Connection) -> bool:
    now, due = time.time(), db.scalar(select(TURNS.c.due))
    if due is None:
        db.execute(insert_new(TURNS), {"job": "retention", "due": now + period})
    # One that is further off than a period was set under a longer one.
    elif due <= now or due > now + period + _TURN_SECONDS:
        _put_off(_TURN_SECONDS, db)
        return True
    return False


def _put_off(seconds: float, db: Connection) -> None:
    db.execute(update(TURNS).values(due=time.time() + seconds))
