"""Reads past goals from the real network, and finds what they ran against."""

from collections.abc import AsyncIterator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from a2a.types import ListTasksRequest, Role, Task, TaskState

from reachnet.a2a.content import Content
from reachnet.a2a.tasks import has_ended, result_of
from reachnet.api.events import goal_result
from reachnet.contracts.collection import DEFAULT_COLLECTION
from reachnet.contracts.goal import GoalRequest
from reachnet.contracts.memory import Memory
from reachnet.errors import UsageError
from reachnet.skills.agentfile import AGENT_FILE, load_agent_file
from reachnet.sources.choosing import NAME_PREFIX, Catalog, Location
from reachnet.store.collections import Collections
from reachnet.store.database import Database
from reachnet_cli.connection import Connection
from reachnet_cli.evaluation.drafts import PastGoal

_MAX_EARLIER_GOALS = 10
_AGENT_PLACES = (AGENT_FILE, f"*/{AGENT_FILE}", f"*/*/{AGENT_FILE}")


async def faulty_goals(connection: Connection) -> AsyncIterator[PastGoal]:
    """Newest first."""
    complaints = await _complaints(connection)
    request = ListTasksRequest(page_size=100, include_artifacts=True)
    async for task in connection.client.tasks(await connection.local(), request):
        goal = _past(task, complaints)
        # A request that was refused before it had a plan was a slip of its sender's.
        is_slip = task.status.state == TaskState.TASK_STATE_REJECTED and not goal.result.plan
        if goal.fault and (goal.complaints or not is_slip):
            yield goal


async def conversation_up_to(connection: Connection, goal_id: str) -> list[PastGoal]:
    coordinator, client = await connection.local(), connection.client
    task = await client.get(coordinator, goal_id, with_history=True)
    if (state := goal_result(task).state) in ("working", "input_required", "canceled"):
        raise UsageError(f"That goal's state is {state}, so it has no outcome to make a case of.")
    request = ListTasksRequest(context_id=task.context_id, include_artifacts=True)
    earlier = [
        other
        async for other in client.tasks(coordinator, request)
        if has_ended(other)
        and _time(other) < _time(task)
        and goal_result(other).state != "canceled"
    ]
    complaints = await _complaints(connection)
    tasks = [*sorted(earlier, key=_time)[-_MAX_EARLIER_GOALS:], task]
    return [_past(each, complaints) for each in tasks]


async def sources_of(connection: Connection, goals: Sequence[PastGoal]) -> list[Location]:
    ids = [name for goal in goals for name in goal.request.collections]
    if not ids and all(goal.workers for goal in goals):
        return []
    catalog = await connection.operate("GET", "/collections", Catalog)
    if not (ids or catalog.defaults):
        return []
    with closing(Database(connection.home, "sources", busy_seconds=20)) as database:
        store = Collections(database, catalog)
        found = [await store.resolve(each) for each in store.expand(ids or [DEFAULT_COLLECTION])]
    places: list[Location] = []
    for each in found:
        is_named = catalog.named.get(each.name) == each
        places += [NAME_PREFIX + each.name] if is_named else [*each.paths, *each.urls]
    return list(dict.fromkeys(places))


def agent_files(goals: Sequence[PastGoal], stated: Sequence[Path]) -> list[Path]:
    """The network knows a worker by its card, so its file is looked for near this folder."""
    chosen = {load_agent_file(path).agent.name: path for path in stated}
    for name in (name for goal in goals for name in goal.workers if name not in chosen):
        nearby = (path for place in _AGENT_PLACES for path in Path().glob(place))
        match [path for path in nearby if _name_in(path) == name]:
            case [path]:
                chosen[name] = path
            case _:
                raise UsageError(f"The goal went to {name}. Give its {AGENT_FILE} with --agent.")
    return [path.resolve() for path in chosen.values()]


def _name_in(path: Path) -> str | None:
    with suppress(UsageError):
        return load_agent_file(path).agent.name
    return None


async def _complaints(connection: Connection) -> dict[str, list[str]]:
    by_goal: dict[str, list[str]] = {}
    for memory in await connection.operate("GET", "/memory?tier=long_term", list[Memory]):
        if memory.footprint and memory.footprint.sentiment == "negative":
            by_goal.setdefault(memory.goal, []).append(memory.footprint.feedback)
    return by_goal


def _past(task: Task, complaints: dict[str, list[str]]) -> PastGoal:
    said = [Content.from_parts(each.parts) for each in task.history if each.role == Role.ROLE_USER]
    request = GoalRequest()
    with suppress(UsageError):  # That may be why the goal failed.
        request = (said[0].read(GoalRequest) if said else None) or request
    return PastGoal(
        goal_result(task),
        request,
        answers=[content.text for content in said[1:] if content.text and not content.data],
        files=[file.name for file in result_of(task).files],
        complaints=complaints.get(task.id, []),
    )


def _time(task: Task) -> int:
    return task.status.timestamp.ToNanoseconds()
