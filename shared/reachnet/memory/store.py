"""Reads and writes memories. Each method takes the user, and can reach nobody else's rows."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Row,
    bindparam,
    delete,
    func,
    insert,
    or_,
    select,
    update,
)

from reachnet.contracts.memory import IN_USE, Memory, Recall, Status, Tier
from reachnet.home import Home
from reachnet.memory.rows import MemoryRow, VersionRow, row_of
from reachnet.memory.scrubbing import BUSY_SECONDS, scrub
from reachnet.store.database import Database
from reachnet.store.tables import table_of

_STORE = "memory"
_IDS_A_QUERY = 5_000


_ROWS, _VERSIONS = table_of(MemoryRow), table_of(VersionRow)
_MEMORIES = select(_ROWS.c.body, _ROWS.c.status).order_by(_ROWS.c.created.desc())
# Every goal runs these, so they are built once.
_IS_OWN = _ROWS.c.user == bindparam("owner")
_ARE_NAMED = _IS_OWN & _ROWS.c.id.in_(bindparam("ids", expanding=True))
_HELD = select(func.count()).where(_ARE_NAMED)
_DELETE = delete(_ROWS).where(_ARE_NAMED)
_INSERT = insert(_ROWS)
_COUNT = select(func.count()).where(_IS_OWN, _ROWS.c.tier == bindparam("of_tier"))
_ADVANCE = (
    update(_VERSIONS)
    .where(_VERSIONS.c.user == bindparam("owner"))
    .values(revision=_VERSIONS.c.revision + 1, deletions=_VERSIONS.c.deletions + bindparam("gone"))
    .returning(_VERSIONS.c.revision)
)
_INDEXED = ("id", "tier", "status", "has_rules", "agents", "conversation", "terms", "vector")

AnyRow = Row[*tuple[Any, ...]]


@dataclass(frozen=True)
class Changes:
    revision: int = 0
    deletions: int = 0
    rows: Sequence[AnyRow] = ()


class MemoryStore:
    def __init__(self, home: Home) -> None:
        # A store of its own, so that forgetting can rewrite all of it while tasks go on.
        self._home = home
        self._database = Database(home, _STORE, [_ROWS, _VERSIONS], BUSY_SECONDS)

    def close(self) -> None:
        self._database.close()

    async def keep(
        self, user: str, memories: Sequence[Memory], replacing: Sequence[str] = ()
    ) -> int:
        """Store memories in place of any with the same ids, and of those being replaced.

        If one of those has gone meanwhile, nothing changes: the new ones would bring it back.
        Gives the number of scenes that the user then has.
        """
        rows = [row_of(user, memory) for memory in memories]

        def write(db: Connection) -> int:
            held = sum(db.scalar(_HELD, batch) or 0 for batch in _batches(user, replacing))
            if held == len(set(replacing)):
                gone = _delete(db, user, [*replacing, *(memory.id for memory in memories)])
                revision = {"revision": _advance(db, user, bool(gone))}
                db.execute(_INSERT, [row | revision for row in rows])
            return db.scalar(_COUNT, {"owner": user, "of_tier": "scene"}) or 0

        return await self._database.run(write)

    async def get(self, user: str, ids: Sequence[str]) -> list[Memory]:
        """Those that exist, in the order asked for."""
        query = _MEMORIES.order_by(None).where(_ROWS.c.user == user, _ROWS.c.id.in_(ids))
        found = {memory.id: memory for memory in await self._read(query)}
        return [found[name] for name in ids if name in found]

    async def page(
        self,
        user: str,
        tier: Tier | None = None,
        goal: str = "",
        limit: int | None = None,
        skip: int = 0,
    ) -> list[Memory]:
        """Newest first, whatever their status."""
        query = _MEMORIES.where(_ROWS.c.user == user).limit(limit).offset(skip or None)
        query = query.where(_ROWS.c.tier == tier) if tier else query
        return await self._read(query.where(_ROWS.c.goal == goal) if goal else query)

    async def newest(self, user: str, recall: Recall) -> list[Memory]:
        tiers = None if recall.rules_only else frozenset(recall.tiers)
        query = _newest(tiers, bool(recall.conversation))
        if recall.agents is not None:
            query = query.where(or_(False, *map(_learned_by, recall.agents)))
        return await self._read(query, owner=user, within=recall.conversation, most=recall.limit)

    async def review(self, user: str, memory_id: str, status: Status) -> None:
        await self._update(user, "status", {memory_id: status})

    async def keep_vectors(self, user: str, vectors: Mapping[str, bytes]) -> None:
        await self._update(user, "vector", vectors)

    async def forget(self, user: str, ids: Sequence[str]) -> None:
        """Delete the rows, which hold their terms and vectors too, and all trace of them."""
        await self._database.run(lambda db: _advance(db, user, bool(_delete(db, user, ids))))
        await asyncio.to_thread(scrub, self._home, _STORE)

    async def changes(self, user: str, since: Changes) -> Changes:
        """The rows that an index lacks. After a deletion, that is all of them."""

        def read(db: Connection) -> Changes:
            version = select(_VERSIONS.c.revision, _VERSIONS.c.deletions)
            now = db.execute(version.where(_VERSIONS.c.user == user)).first() or (0, 0)
            seen = since.revision if now[1] == since.deletions else 0
            rows = select(*(_ROWS.c[name] for name in _INDEXED)).order_by(_ROWS.c.revision)
            rows = rows.where(_ROWS.c.user == user, _ROWS.c.revision > seen)
            return Changes(now[0], now[1], db.execute(rows).all() if now[0] > seen else ())

        return await self._database.run(read)

    async def _update(self, user: str, column: str, values: Mapping[str, object]) -> None:
        def write(db: Connection) -> None:
            rows = update(_ROWS).where(_ROWS.c.user == user).values(revision=_advance(db, user))
            for name, value in values.items():
                db.execute(rows.where(_ROWS.c.id == name).values({column: value}))

        await self._database.run(write)

    async def _read(self, query: Any, **values: object) -> list[Memory]:
        rows = await self._database.run(lambda db: db.execute(query, values).all())
        return [
            Memory.model_validate_json(body).model_copy(update={"status": status})
            for body, status in rows
        ]


@cache
def _newest(tiers: frozenset[Tier] | None, in_conversation: bool) -> Any:
    """With no tiers, of those that have rules."""
    kind = _ROWS.c.has_rules if tiers is None else _ROWS.c.tier.in_(tiers)
    query = _MEMORIES.where(_IS_OWN, _ROWS.c.status.in_(IN_USE), kind).limit(bindparam("most"))
    return query.where(_ROWS.c.conversation == bindparam("within")) if in_conversation else query


def _learned_by(agent: str) -> ColumnElement[bool]:
    # Not LIKE, which in SQLite would take one name for another that differs in case.
    return func.replace(_ROWS.c.agents, f"\n{agent}\n", "") != _ROWS.c.agents


def _batches(user: str, ids: Sequence[str]) -> Iterator[dict[str, object]]:
    for start in range(0, len(ids), _IDS_A_QUERY):
        yield {"owner": user, "ids": ids[start : start + _IDS_A_QUERY]}


def _delete(db: Connection, user: str, ids: Sequence[str]) -> int:
    return sum(db.execute(_DELETE, batch).rowcount for batch in _batches(user, ids))


def _advance(db: Connection, user: str, deleted: bool = False) -> int:
    revision = db.scalar(_ADVANCE, {"owner": user, "gone": int(deleted)})
    if revision is None:
        db.execute(insert(_VERSIONS).values(user=user, revision=1, deletions=0))
    return int(revision or 1)
