"""Goals that named something and left no scene: they wait, were cancelled, or found nothing.

They are read from the user's own goals when "it" must be resolved, and nothing is stored.
"""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime

from a2a.types import Task
from sqlalchemy import select

from reachnet.a2a.serving.store import TaskRow, TaskStore
from reachnet.a2a.tasks import result_of
from reachnet.api.events import goal_result
from reachnet.contracts import action
from reachnet.contracts.base import canonical_json
from reachnet.contracts.goal import GoalResult
from reachnet.contracts.memory import Memory, Scene
from reachnet.store.database import Database
from reachnet.store.tables import table_of
from reachnet.text.references import numbers_and_codes_in
from reachnet_coordinator.journal import Goal
from reachnet_coordinator.offers import identifiers_in
from reachnet_coordinator.registry import KnownAgent

_LOOKED_BACK = 20
_TASKS = table_of(TaskRow)


class LooseEnds:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._tasks = TaskStore(database)

    async def among(
        self,
        memories: Sequence[Memory],
        goal: Goal,
        conversation: str,
        agents: Mapping[str, KnownAgent],
    ) -> list[Memory]:
        """The memories, with the loose ends in their places. Newest first."""
        query = select(_TASKS.c.id).where(_TASKS.c.user == goal.user, _TASKS.c.id != goal.id)
        query = query.where(_TASKS.c.context == conversation) if conversation else query
        latest = query.order_by(_TASKS.c.updated.desc()).limit(_LOOKED_BACK)
        remembered, loose = {memory.goal for memory in memories}, []
        for task in await self._database.run(lambda db: db.scalars(latest).all()):
            if task in remembered or not (stored := await self._tasks.load(task, goal.user)):
                continue
            result = goal_result(stored.task)
            if result.state == "completed" or (result.state == "failed" and _workers(result)):
                break  # Its scene was forgotten, and nothing older may take its place.
            if numbers_and_codes_in(result.goal):
                loose.append(_as_memory(stored.task, result, agents))
        kept = [_filled(memory, agents) for memory in memories]
        return sorted([*kept, *loose], key=lambda memory: memory.created, reverse=True)


def _as_memory(task: Task, result: GoalResult, agents: Mapping[str, KnownAgent]) -> Memory:
    if not result.plan and (paused := result_of(task).data):
        result = GoalResult.model_validate(paused)
    at = (result.basis and result.basis.heard_at) or task.status.timestamp.ToNanoseconds() / 1e9
    learned = _named_to(_workers(result), result.goal, at, agents)
    return Memory(
        id=task.id,
        tier="scene",
        text="",
        created=datetime.fromtimestamp(at, UTC),
        scene=Scene(request=result.goal, learned=learned),
    )


def _filled(memory: Memory, agents: Mapping[str, KnownAgent]) -> Memory:
    """A worker that rejects a request reports no scene, though the user has named something."""
    if not memory.scene or memory.scene.learned:
        return memory
    learned = _named_to(memory.agents, memory.scene.request, memory.created.timestamp(), agents)
    return memory.model_copy(update={"scene": memory.scene.model_copy(update={"learned": learned})})


def _named_to(
    workers: Sequence[str], text: str, at: float, agents: Mapping[str, KnownAgent]
) -> list[action.Scene]:
    scenes = []
    for agent in (agents[name] for name in workers if name in agents):
        named = {value: name for name, value in reversed(identifiers_in(text, agent))}
        subjects = [action.Subject(identifiers={n: canonical_json(v)}) for v, n in named.items()]
        if subjects:
            scenes.append(action.Scene(agent=agent.name, at=at, subjects=subjects[::-1]))
    return scenes


def _workers(result: GoalResult) -> list[str]:
    return [subtask.agent for subtask in result.plan.of_kind("act")] if result.plan else []
