"""`GET /audit/{goal}`: a goal's records from every process, for its user or an admin."""

from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.serving.guarded import Missing, guarded_route
from reachnet.audit.reading import UnknownGoal, read_goal
from reachnet.audit.record import Record
from reachnet.home import Home


async def records_asked(home: Home, request: Request) -> list[Record]:
    try:
        return await read_goal(home, request.path_params["goal"], request.auth)
    except UnknownGoal as error:
        raise Missing(str(error)) from error


def audit_routes(home: Home) -> list[Route]:
    async def show(request: Request) -> object:
        return await records_asked(home, request)

    return [guarded_route("GET", "/audit/{goal}", "submit", show)]
