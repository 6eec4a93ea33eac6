"""Which stored sources each collection consists of now."""

import time
from collections.abc import Callable

from sqlalchemy import Connection, select, update
from sqlmodel import Field, SQLModel

from reachnet.contracts.inventory import Inventory
from reachnet.store.database import Database
from reachnet.store.sources import SourceRow
from reachnet.store.tables import table_of, upsert


class InventoryRow(SQLModel, table=True):
    __tablename__ = "inventory"
    collection: str = Field(primary_key=True)
    inventory: str


_INVENTORIES = table_of(InventoryRow)
_SOURCES = table_of(SourceRow)


class Inventories:
    def __init__(self, database: Database) -> None:
        database.create([_INVENTORIES, _SOURCES])
        self._database = database

    async def of(self, collection: str) -> Inventory | None:
        return await self._database.run(lambda db: _read(db, collection))

    async def change(self, collection: str, change: Callable[[Inventory], Inventory]) -> Inventory:
        def write(db: Connection) -> Inventory:
            before = _read(db, collection)
            if (after := change(before or Inventory())) != before:
                row = {"collection": collection, "inventory": after.model_dump_json()}
                db.execute(upsert(_INVENTORIES), row)
            return after

        return await self._database.run(write)

    async def stored_hashes(self, collection: str) -> set[str]:
        """Their age starts again, so that retention leaves them for the goal that follows."""
        renewal = update(_SOURCES).filter_by(collection=collection).values(stored=time.time())
        query = renewal.returning(_SOURCES.c.hash)
        return await self._database.run(lambda db: set(db.scalars(query)))


def _read(db: Connection, collection: str) -> Inventory | None:
    query = select(_INVENTORIES.c.inventory).where(_INVENTORIES.c.collection == collection)
    stored = db.scalar(query)
    return Inventory.model_validate_json(stored) if stored else None
