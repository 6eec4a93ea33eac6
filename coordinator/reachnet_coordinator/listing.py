"""A caller's goals in a line each. Over A2A, a goal's state comes only with all of its files."""

from datetime import UTC
from itertools import chain

from a2a.types import ListTasksRequest, Task
from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.serving.guarded import guarded_route
from reachnet.a2a.serving.store import TaskStore
from reachnet.api.events import goal_result
from reachnet.contracts.listing import GOALS_PATH, GoalEntry
from reachnet.errors import UsageError

_PAGE = 100
_LISTED = {"id", "goal", "state"}


def listing_route(tasks: TaskStore) -> Route:
    async def list_goals(request: Request) -> list[GoalEntry]:
        stated = request.query_params.get("limit", str(_PAGE))
        if not (stated.isdecimal() and len(stated) < 20 and (limit := int(stated))):
            raise UsageError("limit must be a whole number from 1.")
        entries: list[GoalEntry] = []
        asked = ListTasksRequest()
        while True:
            asked.page_size = min(limit - len(entries), _PAGE)
            page = await tasks.page(asked, request.auth.user)
            entries += map(_entry, page.tasks)
            if len(entries) >= limit or not page.next_page_token:
                return entries
            asked.page_token = page.next_page_token

    return guarded_route("GET", GOALS_PATH, "submit", list_goals)


def _entry(task: Task) -> GoalEntry:
    # To read the rest of a result would be most of the work.
    for part in chain(task.status.message.parts, *(each.parts for each in task.artifacts)):
        fields = part.data.struct_value.fields
        for name in fields.keys() - _LISTED:
            del fields[name]
    result = goal_result(task)
    updated = task.status.timestamp.ToDatetime(UTC).replace(microsecond=0)
    return GoalEntry(id=task.id, state=result.state, updated=updated, goal=result.goal)
