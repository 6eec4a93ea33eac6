"""Puts the approvals that a backup found waiting in doubt, under the ids that they now need."""

from dataclasses import replace

from a2a.types import Task, TaskState
from sqlalchemy import Connection, column, delete, inspect, select, table, update

from reachnet.a2a.content import Content
from reachnet.a2a.serving import transitions
from reachnet.a2a.serving.store import StoredTask
from reachnet.a2a.tasks import result_of, waiting_of
from reachnet.contracts.budget import Usage
from reachnet.errors import InputRequired
from reachnet.identity.caller import Caller
from reachnet.nodes.doubts import Doubt
from reachnet.upkeep.retention.tasks import TASKS, UNFINISHED

_APPROVALS = table("approval", column("task"), column("state"))


def ask_again(doubt: Doubt, db: Connection) -> None:
    """The desk collects and announces the new requests as it does any, each with its whole time."""
    for (content,) in db.execute(select(TASKS.c.task).where(UNFINISHED)).all():
        if waiting_of(task := Task.FromString(content)).approvals:
            task = _in_doubt(task, doubt)
            changes = {
                "task": task.SerializeToString(),
                "updated": task.status.timestamp.ToNanoseconds(),
                "version": TASKS.c.version + 1,
            }
            db.execute(update(TASKS).filter_by(id=task.id).values(changes))
    if inspect(db).has_table(_APPROVALS.name):
        # A goal that was about to pause may yet ask under an old id, and must find that open.
        working = select(TASKS.c.id).filter_by(state=TaskState.TASK_STATE_WORKING)
        pending = _APPROVALS.c.state == "pending"
        db.execute(delete(_APPROVALS).where(pending, _APPROVALS.c.task.in_(working)))
        db.execute(update(_APPROVALS).where(pending).values(state="withdrawn"))


def _in_doubt(task: Task, doubt: Doubt) -> Task:
    waiting, so_far = waiting_of(task), result_of(task)
    approvals = [doubt.applied_to(request) for request in waiting.approvals]
    waiting = waiting.model_copy(update={"approvals": approvals})
    if so_far.data and so_far.data.get("waiting"):  # A goal's result repeats what it asks.
        asked = Content.of(waiting).data
        so_far = replace(so_far, data=so_far.data | {"waiting": asked, "reason": waiting.prompt})
    task.ClearField("artifacts")
    stored = StoredTask(task, Caller())
    return transitions.ended(stored, InputRequired(waiting), Usage(), so_far).task
