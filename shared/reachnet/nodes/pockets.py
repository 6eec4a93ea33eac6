"""Pockets: the raw result of each planned call, kept so that a resumed task never repeats it."""

import asyncio
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, bindparam, func, select
from sqlmodel import Field, SQLModel

from reachnet.nodes.result import NodeResult
from reachnet.replicas.lease import Lease
from reachnet.store.database import Database
from reachnet.store.tables import table_of, upsert


class PocketRow(SQLModel, table=True):
    __tablename__ = "pocket"
    task: str = Field(primary_key=True)
    call: str = Field(primary_key=True)
    attempts: int
    result: str | None
    position: int = Field(sa_column_kwargs={"server_default": "0"})
    """Rises with each call of the task."""


@dataclass(frozen=True)
class Pocket:
    attempts: int = 0
    """Attempts that were begun. Some, with no result, means that the last one is in doubt."""
    result: NodeResult | None = None


_POCKETS = table_of(PocketRow)
_OPEN = select(_POCKETS.c.attempts, _POCKETS.c.result).where(
    _POCKETS.c.task == bindparam("task"), _POCKETS.c.call == bindparam("call")
)
_NEXT = select(func.coalesce(func.max(_POCKETS.c.position), 0) + 1).where(
    _POCKETS.c.task == bindparam("of_task")
)
_KEEP = upsert(_POCKETS, "attempts", "result").values(position=_NEXT.scalar_subquery())


class Pockets:
    def __init__(self, database: Database, lease: Lease | None = None) -> None:
        database.create([_POCKETS])
        self._database = database
        self._commit = (lease or database).run

    async def open(self, task: str, call: str) -> Pocket:
        key = {"task": task, "call": call}
        row = await self._database.run(lambda db: db.execute(_OPEN, key).first())
        return _pocket(row) if row else Pocket()

    async def of_task(self, task: str) -> dict[str, Pocket]:
        """By call id, in the order in which the calls were first pocketed."""
        query = select(_POCKETS).where(_POCKETS.c.task == task).order_by(_POCKETS.c.position)
        rows = await self._database.run(lambda db: db.execute(query).all())
        return {row.call: _pocket(row) for row in rows}

    def keep(self, task: str, call: str, pocket: Pocket) -> asyncio.Future[int]:
        result = pocket.result.model_dump_json() if pocket.result else None
        row = {"task": task, "call": call, "attempts": pocket.attempts, "result": result}
        return self._commit(lambda db: db.execute(_KEEP, row | {"of_task": task}).rowcount)


def _pocket(row: Row[*tuple[Any, ...]]) -> Pocket:
    return Pocket(row.attempts, NodeResult.model_validate_json(row.result) if row.result else None)
