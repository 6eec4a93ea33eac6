"""The durable store of one process's tasks."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from a2a.types import ListTasksRequest, ListTasksResponse, Message, Task, TaskState
from sqlalchemy import BigInteger, Connection, Index, Row, bindparam, exists, select, text
from sqlalchemy.dialects.sqlite import insert
from sqlmodel import Field, SQLModel

from reachnet.a2a.content import Content
from reachnet.a2a.serving.paging import page_reader
from reachnet.a2a.serving.push import tables as push
from reachnet.a2a.serving.push.outbox import Outbox
from reachnet.a2a.serving.push.webhook import Webhook
from reachnet.contracts.asking import Answers
from reachnet.errors import RunError, UsageError
from reachnet.identity.caller import Caller
from reachnet.replicas.lease import Lease
from reachnet.store.database import Database
from reachnet.store.tables import table_of
from reachnet.upkeep.retired import RETIRED

IS_WINDING_UP = f"state = {TaskState.TASK_STATE_CANCELED} AND owner IS NOT NULL"


class Outdated(RunError):
    def __init__(self) -> None:
        super().__init__("The task was changed by another request meanwhile. Try again.")


class TaskRow(SQLModel, table=True):
    __tablename__ = "task"
    __table_args__ = (
        Index("task_by_user", "user", "updated"),
        # With the user too, or SQLite would walk all of theirs to find a conversation's few.
        Index("task_by_context", "context", "user", "updated"),
        Index("task_by_state", "state", "updated"),
        Index("task_winding_up", "updated", sqlite_where=text(IS_WINDING_UP)),
    )
    id: str = Field(primary_key=True)
    user: str
    context: str
    state: int
    updated: int = Field(sa_type=BigInteger)
    restarts: int
    caller: str
    answers: str
    task: bytes
    version: int = Field(sa_column_kwargs={"server_default": "0"})
    owner: str | None
    progress: bytes | None


@dataclass(frozen=True)
class StoredTask:
    task: Task
    caller: Caller
    answers: Answers = field(default_factory=Answers)
    restarts: int = 0
    version: int = 0
    """Counts its changes. Of two that follow the same one, only the first is saved."""
    owner: str | None = None
    """The lease of the replica that has work left to do on it."""
    progress: Content | None = None

    @cached_property
    def size(self) -> int:
        return self.task.ByteSize()


_TASKS = table_of(TaskRow)
_INSERT = insert(_TASKS)
_CHANGING = ("state", "updated", "restarts", "answers", "task", "version", "owner", "progress")
# The save itself says whether anyone is to be told, so a task with no webhook takes one statement.
_SAVE = _INSERT.on_conflict_do_update(
    index_elements=["id"],
    set_={name: _INSERT.excluded[name] for name in _CHANGING},
    where=_TASKS.c.version < _INSERT.excluded.version,
).returning(push.HAS_WEBHOOKS)
_OPEN = _INSERT.on_conflict_do_nothing().returning(
    exists().where(RETIRED.c.id == bindparam("watched"))
)
_STORED = select(*_TASKS.c["task", "caller", "answers", "restarts", "version", "progress"])
_LOAD = _STORED.where(_TASKS.c.id == bindparam("id"), _TASKS.c.user == bindparam("user"))


class TaskStore:
    def __init__(self, database: Database, lease: Lease | None = None) -> None:
        database.create([_TASKS, RETIRED])
        self._database = database
        self._commit = (lease or database).run
        self.outbox = Outbox(database)

    async def save(
        self,
        stored: StoredTask,
        webhook: Webhook | None = None,
        *,
        notify: bool = True,
        is_new: bool = False,
    ) -> None:
        """Commit the task, a new webhook of its, and the notifications of its state, together.

        Raises `Outdated` if the store has this change's successor or, for a new task, its id.
        """
        task = stored.task
        row = {
            "watched": task.id,
            "id": task.id,
            "user": stored.caller.user,
            "context": task.context_id,
            "state": task.status.state,
            "updated": task.status.timestamp.ToNanoseconds(),
            "restarts": stored.restarts,
            "caller": stored.caller.model_dump_json(),
            "answers": stored.answers.model_dump_json(),
            "task": task.SerializeToString(),
            "version": stored.version,
            "owner": stored.owner,
            "progress": None,
        }

        def write(db: Connection) -> bool | None:
            is_watched = _open(db, row) if is_new else db.scalar(_SAVE, row)
            if is_watched is None:
                return None
            if webhook:
                push.put_webhook(db, webhook)
            if not (notify and (is_watched or webhook)):
                return False
            for each in push.webhooks_of(db, task.id):
                push.enqueue(db, each, task, stored.caller.user)
            return True

        if (has_news := await self._commit(write)) is None:
            raise Outdated
        if has_news:
            self.outbox.changed.set()

    async def watch(self, webhook: Webhook, user: str) -> None:
        """The task is read as the webhook is added, since another replica may be changing it."""
        query = select(_TASKS.c.task).where(_TASKS.c.id == webhook.config.task_id)
        await self.outbox.add(webhook, lambda db: Task.FromString(db.scalar(query) or b""), user)

    async def load(self, task_id: str, user: str) -> StoredTask | None:
        key = {"id": task_id, "user": user}
        row = await self._database.run(lambda db: db.execute(_LOAD, key).first())
        return _stored(row) if row else None

    async def page(self, request: ListTasksRequest, user: str) -> ListTasksResponse:
        """One page of the user's tasks, the most recently changed first."""
        return await self._database.run(page_reader(_TASKS, request, user))


def _open(db: Connection, row: Mapping[str, object]) -> bool | None:
    """None if the id is taken, and otherwise that nobody watches the task yet."""
    was_retired = db.scalar(_OPEN, row)
    if was_retired:
        raise UsageError(
            "That idempotency key was used before, and its task is no longer kept. "
            "Nothing was run. To do the work again, send a new key."
        )
    return None if was_retired is None else False


def progress_in(stored: bytes | None) -> Content | None:
    return Content.from_parts(Message.FromString(stored).parts) if stored else None


def _stored(row: Row[bytes, str, str, int, int, bytes | None]) -> StoredTask:
    task, caller, answers, restarts, version, progress = row
    return StoredTask(
        Task.FromString(task),
        Caller.model_validate_json(caller),
        Answers.model_validate_json(answers),
        restarts,
        version,
        progress=progress_in(progress),
    )
