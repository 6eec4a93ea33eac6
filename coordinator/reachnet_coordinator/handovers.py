"""Which calls may have reached an agent, and the tasks that they opened there.

A row is committed before a request leaves, so that its absence proves that nothing was received.
"""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, delete, select, update
from sqlmodel import Field, SQLModel

from reachnet.errors import StoreUnavailable
from reachnet.replicas.lease import Lease
from reachnet.store.database import Database
from reachnet.store.tables import insert_new, table_of


class HandoverRow(SQLModel, table=True):
    __tablename__ = "handover"
    goal: str = Field(primary_key=True)
    call: str = Field(primary_key=True)
    agent: str
    task: str
    ended: bool
    withdrawn: bool


@dataclass(frozen=True)
class Handover:
    agent: str
    task: str = ""
    """Empty until the agent has acknowledged the request, and again once the task has ended."""
    ended: bool = False
    withdrawn: bool = False


_ROWS = table_of(HandoverRow)
_FIELDS = (_ROWS.c.agent, _ROWS.c.task, _ROWS.c.ended, _ROWS.c.withdrawn)


class Handovers:
    def __init__(self, database: Database, lease: Lease | None = None) -> None:
        database.create([_ROWS])
        self._database = database
        self._commit = (lease or database).run

    async def find(self, goal: str, call: str) -> Handover | None:
        query = select(*_FIELDS).where(_of(goal, call))
        row = await self._database.run(lambda db: db.execute(query).first())
        return Handover(*row) if row else None

    async def begin(self, goal: str, call: str, agent: str) -> None:
        row = {"goal": goal, "call": call, **vars(Handover(agent))}
        if not await self._commit(lambda db: db.execute(insert_new(_ROWS), row).rowcount):
            # Only one may send it as the first. The next try finds the other's row.
            raise StoreUnavailable("Another coordinator is sending the same subtask. Try again.")

    async def take_back(self, goal: str, call: str) -> None:
        """For a request that never arrived."""
        statement = delete(_ROWS).where(_of(goal, call))
        await self._commit(lambda db: db.execute(statement).rowcount)

    async def acknowledge(self, goal: str, call: str, task: str) -> bool:
        """Whether the task is still wanted."""
        return not any(each.withdrawn for each in await self._set(_of(goal, call), task=task))

    async def end(self, goal: str, call: str) -> None:
        await self._set(_of(goal, call), task="", ended=True)

    async def withdraw(self, goal: str, call: str | None = None) -> list[Handover]:
        """Those of one call, or of the whole goal, whose tasks may still be open."""
        which = _of(goal, call) if call else _ROWS.c.goal == goal
        return await self._set(which & ~_ROWS.c.ended, withdrawn=True)

    async def _set(self, which: ColumnElement[bool], **values: object) -> list[Handover]:
        def work(db: Connection) -> list[Handover]:
            changed = update(_ROWS).where(which).values(values).returning(*_FIELDS)
            return [Handover(*row) for row in db.execute(changed)]

        return await self._commit(work)


def _of(goal: str, call: str) -> ColumnElement[bool]:
    return (_ROWS.c.goal == goal) & (_ROWS.c.call == call)
