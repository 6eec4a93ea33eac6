"""`GET /audit/{goal}`: a goal's records from every process, for its user or an admin."""

from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.serving.guarded import Missing, guarded_route
from reachnet.audit.reading import UnknownGoal, read_goal
from reachnet.home import Home


def audit_routes(home: Home) -> list[Route]:
    async def show(request: Request) -> object:
        try:
            return await read_goal(home, request.path_params["goal"], request.auth)
        except UnknownGoal as error:
            raise Missing(str(error)) from error

    return [guarded_route("GET", "/audit/{goal}", "submit", show)]
