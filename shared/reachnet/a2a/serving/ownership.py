"""What replicas read and write of each other's tasks, short of the tasks themselves."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from a2a.types import TaskState
from sqlalchemy import Connection, bindparam, exists, func, null, or_, select, text, update

from reachnet.a2a.serving.store import IS_WINDING_UP, TaskRow
from reachnet.replicas.roll import REPLICAS
from reachnet.runtime import Runtime
from reachnet.store.tables import table_of

_TASKS = table_of(TaskRow)
_COLUMNS = _TASKS.c
_BRIEFLY = select(_COLUMNS.id, _COLUMNS.user, _COLUMNS.version)
_KINDS_OF_WORK = (text(IS_WINDING_UP), text(f"state = {TaskState.TASK_STATE_WORKING}"))
HAS_WORK = or_(*(exists().select_from(_TASKS).where(kind) for kind in _KINDS_OF_WORK))
_SHOW = (
    update(_TASKS)
    .where(_COLUMNS.id == bindparam("task_id"), _COLUMNS.version == bindparam("run"))
    .values(progress=bindparam("latest"))
)


class Unattended(NamedTuple):
    id: str
    user: str
    version: int
    size: int


class Glimpse(NamedTuple):
    id: str
    user: str
    version: int
    updated: int
    progress: bytes | None


class Ownership:
    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._lease = runtime.lease

    async def unattended(self) -> list[Unattended]:
        """Tasks with work left that no other live replica owns, the oldest first."""
        others = select(REPLICAS.c.id).where(REPLICAS.c.id != self._lease.id)
        query = (
            _BRIEFLY.add_columns(func.length(_COLUMNS.task))
            .where(func.coalesce(_COLUMNS.owner, "").not_in(others))
            .order_by(_COLUMNS.updated)
        )

        def read(db: Connection) -> list[Unattended]:
            rows = (row for kind in _KINDS_OF_WORK for row in db.execute(query.where(kind)))
            return [Unattended(*row) for row in rows]

        return await self._database.run(read)

    async def disown(self, task_id: str) -> None:
        statement = update(_TASKS).where(_COLUMNS.id == task_id).values(owner=None)
        await self._database.run(lambda db: db.execute(statement).rowcount)

    async def show(self, progress: Mapping[tuple[str, int], bytes]) -> None:
        """By task and version, so that a late write leaves the task's next state alone."""
        rows = [{"task_id": t, "run": v, "latest": each} for (t, v), each in progress.items()]
        await self._lease.run(lambda db: db.execute(_SHOW, rows).rowcount)

    async def glimpse(self, task_ids: Collection[str], with_progress: bool) -> dict[str, Glimpse]:
        if not task_ids:
            return {}
        query = _BRIEFLY.add_columns(
            _COLUMNS.updated, _COLUMNS.progress if with_progress else null()
        ).where(_COLUMNS.id.in_(list(task_ids)))
        rows = await self._database.run(lambda db: db.execute(query).all())
        return {row.id: Glimpse(*row) for row in rows}
