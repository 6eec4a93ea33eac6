"""A user's goals, a page at a time."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from a2a.types import ListTasksRequest, Task, TaskState
from a2a.utils.errors import A2AError
from starlette.responses import Response

from reachnet.api.events import goal_result
from reachnet.contracts.goal import GoalResult
from reachnet_coordinator.console.visit import Visit

PAGE_SIZE = 25

_FILTERS = {
    "working": TaskState.TASK_STATE_WORKING,
    "input_required": TaskState.TASK_STATE_INPUT_REQUIRED,
    "completed": TaskState.TASK_STATE_COMPLETED,
    "failed": TaskState.TASK_STATE_FAILED,
}


@dataclass(frozen=True)
class Entry:
    result: GoalResult
    updated: datetime
    state: str


def entry_of(task: Task) -> Entry:
    """A result counts a refused goal as failed. It is told apart here, as the filters do."""
    result, is_refused = goal_result(task), task.status.state == TaskState.TASK_STATE_REJECTED
    updated = task.status.timestamp.ToDatetime(UTC)
    return Entry(result, updated, "refused" if is_refused else result.state)


def entries_of(tasks: Iterable[Task]) -> list[Entry]:
    return list(map(entry_of, tasks))


async def listing(visit: Visit) -> Response:
    state = visit.asked("state") if visit.asked("state") in _FILTERS else ""
    request = ListTasksRequest(
        page_size=PAGE_SIZE, page_token=visit.asked("after"), status=_FILTERS.get(state)
    )
    try:
        page = await visit.backstage.tasks.page(request, visit.caller.user)
    except A2AError as error:
        raise visit.refuse(404, "no_page") from error
    return await visit.show(
        "history",
        entries=entries_of(page.tasks),
        total=page.total_size,
        after=page.next_page_token,
        state=state,
        filters=list(_FILTERS),
    )
