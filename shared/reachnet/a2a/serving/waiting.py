"""Tells the coordinator's approval desk which tasks wait, whoever's they are.

A2A lists only the caller's own tasks, and the desk serves every user.
"""

from a2a.types import Task, TaskState
from sqlalchemy import select
from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.serving.guarded import guarded_route
from reachnet.a2a.serving.store import TaskRow
from reachnet.a2a.tasks import has_ended, metadata_text, waiting_of
from reachnet.contracts.asking import ApprovalRequest
from reachnet.contracts.base import Contract
from reachnet.errors import UsageError
from reachnet.store.database import Database
from reachnet.store.tables import table_of

WAITING_PATH = "/waiting"
PAGE_SIZE = 200

_TASKS = table_of(TaskRow)
_STATES = (TaskState.TASK_STATE_INPUT_REQUIRED, TaskState.TASK_STATE_CANCELED)


class Change(Contract):
    """A task has paused, or was cancelled."""

    task: str
    user: str
    nanoseconds: int
    ended: bool
    approvals: list[ApprovalRequest]


def waiting_route(database: Database) -> Route:
    async def changes(request: Request) -> object:
        after = request.query_params.get("after", "0")
        if not (after.isdecimal() and len(after) < 20 and int(after) < 2**63):
            raise UsageError("`after` must be a time in nanoseconds.")
        query = (
            select(_TASKS.c.user, _TASKS.c.task)
            .where(_TASKS.c.state.in_(_STATES), _TASKS.c.updated > int(after))
            .order_by(_TASKS.c.updated)
            .limit(PAGE_SIZE)
        )
        rows = await database.run(lambda db: db.execute(query).all())
        return [_change(user, Task.FromString(task)) for user, task in rows]

    return guarded_route("GET", WAITING_PATH, "admin", changes)


def _change(user: str, task: Task) -> Change:
    is_subtask = bool(metadata_text(task.metadata, "goal"))  # It asks through its goal.
    return Change(
        task=task.id,
        user=user,
        nanoseconds=task.status.timestamp.ToNanoseconds(),
        ended=has_ended(task),
        approvals=[] if is_subtask else waiting_of(task).approvals,
    )
