"""Pockets: the raw result of each planned call, kept so that a resumed task never repeats it."""

import asyncio
from dataclasses import dataclass, field

from sqlalchemy import Index, bindparam, func, select
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Field, SQLModel

from reachnet.errors import StoreUnavailable
from reachnet.nodes.doubts import DOUBTS, Doubt
from reachnet.nodes.result import NodeResult
from reachnet.replicas.lease import Lease
from reachnet.store.database import Database
from reachnet.store.tables import table_of, upsert


class PocketRow(SQLModel, table=True):
    __tablename__ = "pocket"
    __table_args__ = (Index("pocket_by_position", "task", "position"),)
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
    doubt: Doubt = field(default_factory=Doubt)
    """Whether a restore may have forgotten an attempt."""


_POCKETS = table_of(PocketRow)
_THIS = (_POCKETS.c.task == bindparam("task"), _POCKETS.c.call == bindparam("call"))
# One row, whether or not there is a pocket or a doubt.
_OPEN = select(
    select(_POCKETS.c.attempts).where(*_THIS).label("attempts"),
    select(_POCKETS.c.result).where(*_THIS).label("result"),
    select(DOUBTS.c.attempts).where(DOUBTS.c.goal == bindparam("goal")).label("doubt"),
)
_NEXT = select(func.coalesce(func.max(_POCKETS.c.position), 0) + 1).where(
    _POCKETS.c.task == bindparam("of_task")
)
_KEEP = upsert(_POCKETS, "attempts", "result").values(position=_NEXT.scalar_subquery())
_INSERT = insert(_POCKETS).values(position=_NEXT.scalar_subquery())
_RECOUNT = _INSERT.on_conflict_do_update(
    index_elements=["task", "call"],
    set_={"attempts": _INSERT.excluded.attempts},
    where=(_POCKETS.c.attempts == bindparam("expected")) & _POCKETS.c.result.is_(None),
).returning(_POCKETS.c.attempts)


class Pockets:
    def __init__(self, database: Database, lease: Lease | None = None) -> None:
        database.create([_POCKETS, DOUBTS])
        self._database = database
        self._lease = lease
        self._commit = (lease or database).run

    async def open(self, task: str, call: str, goal: str | None = None) -> Pocket:
        """For a call with effects, give its goal too."""
        key = {"task": task, "call": call, "goal": goal}
        row = await self._database.run(lambda db: db.execute(_OPEN, key).one())
        return _pocket(row.attempts, row.result, row.doubt)

    async def of_task(self, task: str) -> dict[str, Pocket]:
        """By call id, in the order in which the calls were first pocketed."""
        query = select(_POCKETS).where(_POCKETS.c.task == task).order_by(_POCKETS.c.position)
        rows = await self._database.run(lambda db: db.execute(query).all())
        return {row.call: _pocket(row.attempts, row.result) for row in rows}

    def keep(self, task: str, call: str, pocket: Pocket) -> asyncio.Future[int]:
        result = pocket.result.model_dump_json() if pocket.result else None
        row = {"task": task, "call": call, "attempts": pocket.attempts, "result": result}
        return self._commit(lambda db: db.execute(_KEEP, row | {"of_task": task}).rowcount)

    async def begin(self, task: str, call: str, earlier_attempts: int) -> None:
        """Record the next attempt. Of two runs that found the same pocket, only one may make it."""
        if not await self.recount(task, call, earlier_attempts, earlier_attempts + 1):
            raise StoreUnavailable("Another replica has begun this call. Try again.")
        if self._lease:
            self._lease.require()  # The process may have been frozen since the commit.

    def recount(self, task: str, call: str, expected: int, attempts: int) -> asyncio.Future[bool]:
        """Whether the pocket was as expected, with no result. If not, it is left as it is."""
        row = {"task": task, "call": call, "attempts": attempts, "result": None}
        values = row | {"of_task": task, "expected": expected}
        return self._commit(lambda db: db.scalar(_RECOUNT, values) is not None)


def _pocket(attempts: int | None, result: str | None, doubt: int | None = None) -> Pocket:
    kept = NodeResult.model_validate_json(result) if result else None
    return Pocket(attempts or 0, kept, Doubt(doubt or 0))
