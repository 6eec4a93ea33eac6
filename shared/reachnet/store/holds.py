"""Which stored sources each index can quote, so that retention spares them on any machine."""

import time
from collections.abc import Mapping, Set

from sqlalchemy import Connection, bindparam, delete, insert, select, update
from sqlmodel import Field, SQLModel

from reachnet.store.database import Database
from reachnet.store.sources import SOURCES
from reachnet.store.tables import table_of, upsert


class HoldRow(SQLModel, table=True):
    __tablename__ = "source_hold"
    id: str = Field(primary_key=True)
    version: str
    used: float


class HeldRow(SQLModel, table=True):
    __tablename__ = "source_held"
    hold: str = Field(primary_key=True)
    hash: str = Field(primary_key=True, index=True)


HOLDS, HELD = table_of(HoldRow), table_of(HeldRow)


class Holds:
    def __init__(self, database: Database) -> None:
        database.create([SOURCES, HOLDS, HELD])
        self._database = database

    async def keep(
        self, hold: str, version: str, collection: str, hashes: Mapping[str, str]
    ) -> set[str]:
        """Hold these sources and no others. Returns the names of any that are no longer stored."""

        def write(db: Connection) -> set[str]:
            if _renew(db, hold, version):
                return set()
            return _take(db, hold, version, collection, set(hashes.items()))

        return await self._database.run(write)


def _renew(db: Connection, hold: str, version: str) -> bool:
    """False if the index has changed since it took the hold, or the hold has lapsed."""
    same = update(HOLDS).where(HOLDS.c.id == hold, HOLDS.c.version == version)
    return db.execute(same.values(used=time.time())).rowcount > 0


def _take(
    db: Connection, hold: str, version: str, collection: str, sources: Set[tuple[str, str]]
) -> set[str]:
    now, hashes = time.time(), {content_hash for _, content_hash in sources}
    db.execute(upsert(HOLDS), {"id": hold, "version": "", "used": now})
    before = set(db.scalars(select(HELD.c.hash).where(HELD.c.hold == hold)))
    if released := [{"old": each} for each in before - hashes]:
        db.execute(delete(HELD).filter_by(hold=hold, hash=bindparam("old")), released)
        # A goal under way may just have quoted them, so their age starts now.
        db.execute(update(SOURCES).filter_by(hash=bindparam("old")).values(stored=now), released)
    if added := [{"hold": hold, "hash": each} for each in hashes - before]:
        db.execute(insert(HELD), added)
    stored = select(SOURCES.c.name, SOURCES.c.hash).where(SOURCES.c.collection == collection)
    pairs = {(name, content_hash) for name, content_hash in db.execute(stored)}
    lost = {
        name
        for name, content_hash in sources - pairs
        if not _has(db, collection, name, content_hash)
    }
    if not lost:
        db.execute(update(HOLDS).filter_by(id=hold).values(version=version))
    return lost


def lapse(db: Connection, hold: str, before: float) -> None:
    if db.execute(delete(HOLDS).where(HOLDS.c.id == hold, HOLDS.c.used < before)).rowcount:
        db.execute(delete(HELD).filter_by(hold=hold))


def _has(db: Connection, collection: str, name: str, content_hash: str) -> bool:
    """Asked by name, since PostgreSQL gives a very long one back in a shortened form."""
    key = {"collection": collection, "name": name, "hash": content_hash}
    return db.scalar(select(SOURCES.c.hash).filter_by(**key)) is not None
