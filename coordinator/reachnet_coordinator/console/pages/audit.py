"""The audit log: one goal's records for its user, and the whole network's for an admin."""

from a2a.types import ListTasksRequest
from starlette.responses import Response

from reachnet.audit.reading import read_latest
from reachnet.audit.record import Record
from reachnet.audit.telling import gist_of
from reachnet_coordinator.console.pages.history import PAGE_SIZE as GOALS
from reachnet_coordinator.console.pages.history import entries_of
from reachnet_coordinator.console.services import segment
from reachnet_coordinator.console.visit import Visit

_PAGE_SIZE = 50
_DEEPEST = 2_000
_GOAL_PAGE_SIZE = 200


async def latest(visit: Visit) -> Response:
    caller, backstage = visit.caller, visit.backstage
    if goal := visit.asked("goal").strip():
        return visit.go(f"audit/{segment(goal)}")
    if not caller.may("admin"):
        recent = await backstage.tasks.page(ListTasksRequest(page_size=GOALS), caller.user)
        return await visit.show("audit", goal="", entries=entries_of(recent.tasks))
    end = min(visit.page_number * _PAGE_SIZE, _DEEPEST)
    records = (await read_latest(backstage.runtime.home, end + 1))[::-1]
    has_more = end < min(len(records), _DEEPEST)
    return await _show(visit, "", records[end - _PAGE_SIZE : end], has_more)


async def of_goal(visit: Visit) -> Response:
    goal, end = visit.named("id"), visit.page_number * _GOAL_PAGE_SIZE
    records = await visit.services.ask("GET", f"/audit/{segment(goal)}", list[Record])
    return await _show(visit, goal, records[end - _GOAL_PAGE_SIZE : end], len(records) > end)


async def _show(visit: Visit, goal: str, records: list[Record], has_more: bool) -> Response:
    return await visit.show(
        "audit", goal=goal, entries=None, records=records, gist_of=gist_of, has_more=has_more
    )
