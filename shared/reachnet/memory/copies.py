"""Erases what workers hold of a user's scenes.

Like retention, it works on their stores directly, since a worker that is stopped must forget too.
"""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from a2a.types import Task
from google.protobuf.struct_pb2 import Struct
from sqlalchemy import ColumnElement, Connection, column, delete, select, table, update

from reachnet.a2a.serving.store import TaskRow
from reachnet.a2a.tasks import has_ended
from reachnet.contracts.action import Scene
from reachnet.contracts.memory import Memory
from reachnet.home import Home
from reachnet.memory.scrubbing import scrub
from reachnet.store.database import Database
from reachnet.store.place import stores_on
from reachnet.store.tables import table_of
from reachnet.upkeep.stores import AGENT_PREFIX, GOALS, batches, opened, scalars, tables_in

_RECALLED = "recalled"
_TASKS = table_of(TaskRow)
_SCENES = table(
    "conversation_scene", column("task"), column("user", _TASKS.c.user.type), column("scene")
)


@dataclass
class _Erasure:
    changed: int = 0
    under_way: set[str] = field(default_factory=set)
    """The goals of the tasks that hold a copy and have not ended."""


async def erase_copies(home: Home, user: str, scenes: Sequence[Memory] | None) -> set[str]:
    """Of these scenes, or of all. Gives the goals that need theirs until they end."""
    ids = None if scenes is None else {memory.id for memory in scenes}
    learned = (each for memory in scenes or () if memory.scene for each in memory.scene.learned)
    named = None if scenes is None else {name for each in learned for name in _identifiers(each)}

    async def erase(database: Database) -> _Erasure:
        erasure = await _strip_tasks(database, [_TASKS.c.user == user], ids)
        erasure.changed += await database.run(partial(_drop_conversations, user, named))
        return erasure

    return await _in_each_worker(home, erase)


async def erase_copies_for(home: Home, goals: Sequence[str]) -> set[str]:
    """All that was recalled for these goals. Gives those whose tasks have still not ended."""
    which = [_TASKS.c.context.in_(batch) for batch in batches(goals)]
    return await _in_each_worker(home, lambda database: _strip_tasks(database, which, None))


async def _in_each_worker(home: Home, erase: Callable[[Database], Awaitable[_Erasure]]) -> set[str]:
    under_way: set[str] = set()
    for store in await asyncio.to_thread(stores_on, home):
        if store == GOALS or not store.startswith(AGENT_PREFIX):
            continue
        async with opened(home, store) as database:
            if not {_SCENES.name, _TASKS.name} <= set(await tables_in(database)):
                continue
            erasure = await erase(database)
        if erasure.changed:
            await asyncio.to_thread(scrub, home, store)
        under_way |= erasure.under_way
    return under_way


async def _strip_tasks(
    database: Database, which: Sequence[ColumnElement[bool]], ids: set[str] | None
) -> _Erasure:
    queries = (select(_TASKS.c.id).where(each) for each in which)
    erasure, tasks = _Erasure(), [t for query in queries for t in await scalars(database, query)]
    for batch in batches(tasks):
        part = await database.run(partial(_strip, batch, ids))
        erasure = _Erasure(erasure.changed + part.changed, erasure.under_way | part.under_way)
    return erasure


def _strip(tasks: Sequence[str], ids: set[str] | None, db: Connection) -> _Erasure:
    erasure = _Erasure()
    for stored in db.scalars(select(_TASKS.c.task).where(_TASKS.c.id.in_(tasks))).all():
        task = Task.FromString(stored)
        holders = list(_parts_holding(task, ids))
        if holders and not has_ended(task):
            erasure.under_way.add(task.context_id)
        elif holders:
            for data in holders:
                del data[_RECALLED]
            row = update(_TASKS).where(_TASKS.c.id == task.id)
            erasure.changed += db.execute(row.values(task=task.SerializeToString())).rowcount
    return erasure


def _parts_holding(task: Task, ids: set[str] | None) -> Iterator[Struct]:
    for part in (part for message in task.history for part in message.parts):
        data = part.data.struct_value
        recalled = data.fields[_RECALLED].list_value.values if _RECALLED in data else ()
        scenes = (each.struct_value for each in recalled)
        if any(ids is None or ("id" in each and each["id"] in ids) for each in scenes):
            yield data


def _drop_conversations(user: str, named: set[str] | None, db: Connection) -> int:
    """The scenes of direct calls. With the latest gone, an older one must not become "it"."""
    own = _SCENES.c.user == user
    kept = map(Scene.model_validate_json, db.scalars(select(_SCENES.c.scene).where(own)).all())
    if named is None or any(named.intersection(_identifiers(scene)) for scene in kept):
        return db.execute(delete(_SCENES).where(own)).rowcount
    return 0


def _identifiers(scene: Scene) -> Iterator[str]:
    return (value for subject in scene.subjects for value in subject.identifiers.values())
