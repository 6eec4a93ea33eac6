"""Working memory: a task's own state, from its first run to its end.

It holds what the task recalled when it began. A task that resumes after an approval therefore means
the same order and the same procedure, whatever its user has done in between.
"""

from sqlalchemy import Connection, delete, insert, select
from sqlmodel import Field, SQLModel

from reachnet.contracts.action import Scene
from reachnet.contracts.base import Contract
from reachnet.contracts.procedure import SavedProcedure
from reachnet.nodes.context import Call, CallContext
from reachnet.nodes.function import FunctionNode
from reachnet.runtime import Runtime
from reachnet.store.tables import table_of

WORKING_NODE = "memory:working"


class WorkingRow(SQLModel, table=True):
    __tablename__ = "working_memory"
    task: str = Field(primary_key=True)
    state: str


class TaskState(Contract):
    began: float
    scenes: list[Scene] = []
    procedures: list[SavedProcedure] = []


_STATES = table_of(WorkingRow)


class WorkingMemory:
    def __init__(self, runtime: Runtime) -> None:
        runtime.database.create([_STATES])
        self._database = runtime.database
        self._executor = runtime.executor
        self._node = FunctionNode(
            WORKING_NODE,
            self._hold,
            TaskState,
            TaskState,
            description="Holds a task's state until the task ends.",
            idempotent=True,
            private=True,
            visibility="internal",
        )
        runtime.executor.grant([self._node])

    async def hold(self, state: TaskState, context: CallContext) -> TaskState:
        """The state that the task began with, which is `state` on its first run."""
        return await self._executor.invoke(self._node, state, context)

    async def release(self, task: str) -> None:
        statement = delete(_STATES).where(_STATES.c.task == task)
        await self._database.run(lambda db: db.execute(statement).rowcount)

    async def _hold(self, state: TaskState, call: Call) -> TaskState:
        task = call.context.task

        def first(db: Connection) -> TaskState:
            if held := db.scalar(select(_STATES.c.state).where(_STATES.c.task == task)):
                return TaskState.model_validate_json(held)
            db.execute(insert(_STATES).values(task=task, state=state.model_dump_json()))
            return state

        held = await self._database.run(first)
        call.disclose(ids=[scene.id for scene in held.scenes])
        return held
