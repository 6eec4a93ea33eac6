"""Removes old tasks that have ended, with all that their store keeps by task."""

import math
import re
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import partial

from a2a.types import Task, TaskState
from a2a.utils.constants import TERMINAL_TASK_STATES
from sqlalchemy import (
    ColumnClause,
    ColumnElement,
    Connection,
    column,
    delete,
    exists,
    func,
    select,
    table,
)

from reachnet.a2a.serving.push.tables import NOTIFICATIONS, WEBHOOKS
from reachnet.a2a.serving.store import TaskRow
from reachnet.a2a.tasks import IDEMPOTENCY_KEY, metadata_text
from reachnet.identity.caller import Caller
from reachnet.nodes.pockets import PocketRow
from reachnet.store.database import Database
from reachnet.store.tables import table_of
from reachnet.upkeep.retired import RETIRED, retire
from reachnet.upkeep.stores import batches, scalars, tables_in

TASKS, POCKETS = table_of(TaskRow), table_of(PocketRow)
TABLES = [TASKS, POCKETS, WEBHOOKS, NOTIFICATIONS, RETIRED]
ENDED = TASKS.c.state.in_(sorted(TERMINAL_TASK_STATES))
UNFINISHED = TASKS.c.state.in_(sorted(set(TaskState.values()) - set(TERMINAL_TASK_STATES)))

# By name, since some belong to packages that this one may not import.
_OF_A_TASK = {
    "task": "id",
    "pocket": "task",
    "push_webhook": "task",
    "working_memory": "task",
    "delivery_part": "task",
    "handover": "goal",
    "memory_use": "goal",
    "doubted_goal": "goal",
}
_ID = re.compile(rb"[0-9a-f]{32}")
# A task is stamped before it is committed, and by a clock that may be another machine's.
_LATE_SECONDS = 60


@dataclass(frozen=True)
class Expiry:
    """Times before which a task must have ended, if it is to go."""

    goals: float
    subtasks: float
    unfinished: Set[str]
    """Ids of the unfinished tasks of every store."""


@dataclass
class _Sweep:
    tables: Set[str]
    candidates: Set[str]
    preview: bool
    began: float = field(default_factory=time.time)
    needed: set[str] = field(default_factory=set)

    def note(self, task: bytes) -> None:
        """A follow-up reads the goal that it names again at each resumption, and its files."""
        self.needed |= self.candidates & {found.decode() for found in _ID.findall(task)}


async def unfinished_ids(database: Database) -> list[str]:
    return await scalars(database, select(TASKS.c.id).where(UNFINISHED))


async def contents_of(
    database: Database, which: ColumnElement[bool], but: Set[str] = frozenset()
) -> AsyncIterator[bytes]:
    """Serialized tasks, read a few at a time."""
    ids = await scalars(database, select(TASKS.c.id).where(which))
    for batch in batches([each for each in ids if each not in but], 20):
        query = select(TASKS.c.task).where(TASKS.c.id.in_(batch))
        for task in await scalars(database, query):
            yield task


async def expire_tasks(
    database: Database, expiry: Expiry, holds_goals: bool, preview: bool
) -> set[str]:
    """The ids of those that went."""
    ages = await _candidates(database, expiry, holds_goals)
    sweep = _Sweep(await tables_in(database), ages.keys(), preview)
    if ages and holds_goals:
        async for task in contents_of(database, TASKS.c.id.is_not(None), but=ages.keys()):
            sweep.note(task)
    gone: set[str] = set()
    # Newest first, so that whatever names a goal has gone before that goal does.
    for batch in batches(list(ages), 50):
        before = {each: ages[each] for each in batch}
        gone |= await database.run(partial(_remove, sweep, before, holds_goals))
    return gone


async def expire_pockets(database: Database, before: float, gone: Set[str], preview: bool) -> int:
    """Empties those of tasks that are kept, and counts the tasks."""
    has_pockets = exists().where(POCKETS.c.task == TASKS.c.id)
    old = select(TASKS.c.id).where(ENDED, TASKS.c.updated < _nanoseconds(before), has_pockets)
    tasks = [each for each in await scalars(database, old) if each not in gone]
    for batch in [] if preview else batches(tasks):
        await database.run(partial(_delete, "pocket", batch))
    return len(tasks)


async def oldest_work(database: Database) -> float:
    """When the longest-running task began or resumed."""
    working = TASKS.c.state == TaskState.TASK_STATE_WORKING
    query = select(func.min(TASKS.c.updated)).where(working)
    oldest: int | None = await database.run(lambda db: db.scalar(query))
    return oldest / 1e9 if oldest else time.time()


def may_be_sent_again(task: Task) -> bool:
    """A subtask has a key too, but its goal has ended and sends no more."""
    is_keyed = task.history and metadata_text(task.history[0].metadata, IDEMPOTENCY_KEY)
    return bool(is_keyed) and "goal" not in task.metadata


async def _candidates(database: Database, expiry: Expiry, holds_goals: bool) -> dict[str, float]:
    """Newest first, each with the time that it is older than."""

    def read(db: Connection) -> dict[str, float]:
        latest = expiry.goals if holds_goals else max(expiry.goals, expiry.subtasks)
        query = select(TASKS.c.id, TASKS.c.context, TASKS.c.updated, TASKS.c.caller)
        query = query.where(ENDED, TASKS.c.updated < _nanoseconds(latest))
        found = {}
        for task, context, updated, caller in db.execute(query.order_by(TASKS.c.updated.desc())):
            grant = None if holds_goals else Caller.model_validate_json(caller).grant
            before = latest if grant else expiry.goals
            is_needed = context in expiry.unfinished or (grant and grant.goal in expiry.unfinished)
            if updated < _nanoseconds(before) and not is_needed:
                found[task] = before
        return found

    return await database.run(read)


def _remove(
    sweep: _Sweep, before: Mapping[str, float], holds_goals: bool, db: Connection
) -> set[str]:
    if holds_goals:
        # In this transaction, so that a follow-up either is seen or is refused from the start.
        is_new = TASKS.c.updated >= _nanoseconds(sweep.began - _LATE_SECONDS)
        recent = select(TASKS.c.id, TASKS.c.task).where(
            TASKS.c.state.in_(TaskState.values()), is_new
        )
        for task, content in db.execute(recent):
            if task not in sweep.candidates:
                sweep.note(content)
    gone, keyed = set(), set()
    query = select(TASKS.c.id, TASKS.c.user, TASKS.c.context, TASKS.c.task)
    rows = db.execute(query.where(TASKS.c.id.in_(before)).order_by(TASKS.c.updated.desc())).all()
    untold = set(db.scalars(select(NOTIFICATIONS.c.task).where(NOTIFICATIONS.c.task.in_(before))))
    last_used = _last_uses(db, {row.context for row in rows})
    for task, user, context, content in rows:
        has_gone_on = last_used[user, context] >= _nanoseconds(before[task])
        if task in sweep.needed or task in untold or has_gone_on:
            if holds_goals:
                sweep.note(content)
            continue
        gone.add(task)
        if may_be_sent_again(Task.FromString(content)):
            keyed.add(task)
    if gone and not sweep.preview:
        retire(db, keyed)
        for name in _OF_A_TASK.keys() & sweep.tables:
            _delete(name, sorted(gone), db)
    return gone


def _last_uses(db: Connection, contexts: Set[str]) -> dict[tuple[str, str], float]:
    """For each user's conversation. One with an unfinished task is in use at any time."""
    query = select(TASKS.c.user, TASKS.c.context, TASKS.c.state, TASKS.c.updated)
    uses: dict[tuple[str, str], float] = defaultdict(float)
    for user, context, state, updated in db.execute(query.where(TASKS.c.context.in_(contexts))):
        used = updated if state in TERMINAL_TASK_STATES else math.inf
        uses[user, context] = max(uses[user, context], used)
    return uses


def _delete(name: str, tasks: Sequence[str], db: Connection) -> None:
    key: ColumnClause[str] = column(_OF_A_TASK[name])
    db.execute(delete(table(name, key)).where(key.in_(tasks)))


def _nanoseconds(seconds: float) -> int:
    return int(seconds * 1e9)
