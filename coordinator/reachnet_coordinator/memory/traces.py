"""Which goals a memory shaped, so that forgetting it can delete their workflows' records."""

import asyncio
import logging
from collections.abc import Sequence

from dbos import DBOS
from sqlalchemy import Connection, bindparam, delete, insert, select
from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import Field, SQLModel

from reachnet.a2a.serving.store import TaskStore
from reachnet.a2a.tasks import has_ended
from reachnet.contracts.memory import Memory
from reachnet.errors import ReachError
from reachnet.memory.copies import erase_copies, erase_copies_for
from reachnet.memory.scrubbing import scrub
from reachnet.runtime import Runtime
from reachnet.store.tables import table_of
from reachnet_coordinator.workflow_store import WORKFLOWS, workflow_id_of

_SWEEP_SECONDS = 60
_log = logging.getLogger(__name__)


class UseRow(SQLModel, table=True):
    __tablename__ = "memory_use"
    goal: str = Field(primary_key=True)
    memory: str = Field(primary_key=True)
    user: str = Field(index=True)
    is_forgotten: bool = False
    """Set when the goal was under way, and its records are to go when it ends."""


_USES = table_of(UseRow)


class Traces:
    def __init__(self, runtime: Runtime) -> None:
        runtime.database.create([_USES])
        self._database = runtime.database
        self._tasks = TaskStore(runtime.database)
        self._home = runtime.home

    async def note(self, user: str, goal: str, memories: Sequence[str]) -> None:
        def write(db: Connection) -> None:
            db.execute(delete(_USES).where(_USES.c.goal == goal))
            rows = [{"memory": name} for name in set(memories)]
            db.execute(insert(_USES).values(goal=goal, user=user, is_forgotten=False), rows)

        if memories:
            await self._database.run(write)

    async def erase(self, user: str, memories: Sequence[Memory], is_everything: bool) -> None:
        """A goal that is under way needs its records, and loses them at a later sweep."""
        ids = {memory.id for memory in memories}
        scenes = [memory for memory in memories if memory.tier == "scene"]
        sources = {(scene.goal, scene.id) for scene in scenes if scene.goal}
        if scenes or is_everything:
            under_way = await erase_copies(self._home, user, None if is_everything else scenes)
            sources |= {(goal, "") for goal in under_way}

        def mark(db: Connection) -> None:
            uses = db.execute(select(_USES.c.goal, _USES.c.memory).where(_USES.c.user == user))
            for goal, memory in sources | {(g, m) for g, m in uses if m in ids}:
                db.execute(delete(_USES).where(_USES.c.goal == goal, _USES.c.memory == memory))
                row = {"goal": goal, "memory": memory, "user": user, "is_forgotten": True}
                db.execute(insert(_USES), row)

        await self._database.run(mark)
        await self.sweep()

    async def keep_sweeping(self) -> None:
        while True:
            try:
                await self.sweep()
            except (ReachError, SQLAlchemyError) as error:
                _log.warning("Forgotten memories' workflows are not deleted yet. %s", error)
            await asyncio.sleep(_SWEEP_SECONDS)

    async def sweep(self) -> None:
        query = select(_USES.c.goal, _USES.c.user).where(_USES.c.is_forgotten).distinct()
        ended = []
        for goal, user in await self._database.run(lambda db: db.execute(query).all()):
            stored = await self._tasks.load(goal, user)
            if stored is None or has_ended(stored.task):
                await _delete_workflows(goal)
                ended.append(goal)
        if ended:
            await asyncio.to_thread(scrub, self._home, WORKFLOWS)
            ended = list(set(ended) - await erase_copies_for(self._home, ended))
        if ended:
            done = delete(_USES).where(_USES.c.goal == bindparam("ended"))
            await self._database.run(lambda db: db.execute(done, [{"ended": g} for g in ended]))


async def _delete_workflows(goal: str) -> None:
    found = await DBOS.list_workflows_async(
        workflow_id_prefix=workflow_id_of(goal), load_input=False, load_output=False
    )
    if found:
        await DBOS.delete_workflows_async([workflow.workflow_id for workflow in found])
