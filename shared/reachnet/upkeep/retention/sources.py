"""Removes stored sources, attachments and published files that nothing refers to.

To refer to one is to hold its hash anywhere, which errs towards keeping and needs no knowledge of
who wrote the record. Three things protect a source from the moment that it is read: its age, an
index's hold, and then the records of the goal. The first two are checked again as it is deleted.
"""

import re
from collections.abc import AsyncIterator, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import partial

from a2a.types import Task
from sqlalchemy import ColumnElement, Connection, and_, delete, exists, or_, select, true

from reachnet.contracts.base import sha256
from reachnet.reports.formats import MANIFEST_SUFFIX
from reachnet.store.database import Database
from reachnet.store.holds import HELD, HOLDS, lapse
from reachnet.store.inventories import InventoryRow
from reachnet.store.sources import CONTENT, SOURCES
from reachnet.store.tables import table_of
from reachnet.upkeep.retention.orphans import Gone, workflow_records
from reachnet.upkeep.retention.tasks import POCKETS, TASKS, UNFINISHED, contents_of
from reachnet.upkeep.stores import batches, scalars

_INVENTORIES = table_of(InventoryRow)
TABLES = [CONTENT, SOURCES, HOLDS, HELD, _INVENTORIES]

_HASH = re.compile(rb"[0-9a-f]{64}")
_IS_PUBLISHED = SOURCES.c.collection.startswith("published:")


@dataclass(frozen=True)
class Ages:
    """Times before which each kind must have been stored or used, if it is to go."""

    sources: float
    published: float
    holds: float

    @property
    def is_expired(self) -> ColumnElement[bool]:
        is_held = exists().where(
            HELD.c.hash == SOURCES.c.hash, HELD.c.hold == HOLDS.c.id, HOLDS.c.used >= self.holds
        )
        is_old = or_(
            and_(_IS_PUBLISHED, SOURCES.c.stored < self.published),
            and_(~_IS_PUBLISHED, SOURCES.c.stored < self.sources),
        )
        return and_(is_old, ~is_held)


async def expire_sources(
    store: Database, ages: Ages, records: AsyncIterator[bytes], preview: bool
) -> int:
    if not preview:
        # First, so that an index whose sources are about to go finds out at its next use.
        for hold in await scalars(store, select(HOLDS.c.id).where(HOLDS.c.used < ages.holds)):
            await store.run(partial(lapse, hold=hold, before=ages.holds))
    unused = set(await scalars(store, select(SOURCES.c.hash).where(ages.is_expired)))
    listed = await store.run(partial(_inventories, unused)) if unused else {}
    while unused and (record := await anext(records, None)) is not None:
        unused -= _hashes_in(record)
        # Files that were sent to the network have no other copy for a follow-up to search.
        for collection in [each for each in listed if each in record]:
            unused -= listed.pop(collection)
    if unused:
        async for manifest in _manifests(store, ages, unused):
            unused -= _hashes_in(manifest)
    if preview:
        return len(unused)
    return sum([await store.run(partial(_remove, ages, b)) for b in batches(sorted(unused), 20)])


async def kept_records(
    agents: Mapping[str, Database], gone: Gone, workflows: Database, gone_workflows: Set[str]
) -> AsyncIterator[bytes]:
    for name, database in agents.items():
        # Before the tasks, since one that ends meanwhile has its result there.
        unfinished = select(TASKS.c.id).where(UNFINISHED)
        for batch in batches(await scalars(database, unfinished), 20):
            results = select(POCKETS.c.result).where(POCKETS.c.task.in_(batch))
            for result in await scalars(database, results):
                yield (result or "").encode()
        async for task in contents_of(database, true(), but=gone[name]):
            yield task
            yield " ".join(_files_in(Task.FromString(task))).encode()
    async for record in workflow_records(workflows, but=gone_workflows):
        yield record.encode()


async def _manifests(store: Database, ages: Ages, unused: Set[str]) -> AsyncIterator[bytes]:
    """Those that stay."""
    listing = select(SOURCES.c.hash).where(_IS_PUBLISHED, SOURCES.c.name.endswith(MANIFEST_SUFFIX))
    young = await scalars(store, listing.where(~ages.is_expired))
    old = await scalars(store, listing.where(ages.is_expired))
    for batch in batches([*young, *(each for each in old if each not in unused)], 20):
        for each in await scalars(
            store, select(CONTENT.c.content).where(CONTENT.c.hash.in_(batch))
        ):
            yield each


def _inventories(among: Set[str], db: Connection) -> dict[bytes, Set[str]]:
    rows = db.execute(select(_INVENTORIES.c.collection, _INVENTORIES.c.inventory))
    return {
        key.encode(): found for key, text in rows if (found := among & _hashes_in(text.encode()))
    }


def _hashes_in(record: bytes) -> set[str]:
    return {found.decode() for found in _HASH.findall(record)}


def _files_in(task: Task) -> set[str]:
    parts = [part for message in task.history for part in message.parts]
    parts += [part for artifact in task.artifacts for part in artifact.parts]
    return {sha256(part.raw) for part in parts if part.raw}


def _remove(ages: Ages, hashes: Sequence[str], db: Connection) -> int:
    expired = delete(SOURCES).where(SOURCES.c.hash.in_(hashes), ages.is_expired)
    removed = set(db.scalars(expired.returning(SOURCES.c.hash)))
    is_named = exists().where(SOURCES.c.hash == CONTENT.c.hash)
    db.execute(delete(CONTENT).where(CONTENT.c.hash.in_(hashes), ~is_named))
    return len(removed)
