"""The work of `reach audit`, for a command that cannot open the stores."""

from datetime import UTC, datetime, timedelta

from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.serving.guarded import guarded_route, read_body
from reachnet.audit.reading import read_latest
from reachnet.contracts.oversight import LatestRequest, PruneRequest, ReplayRequest
from reachnet.runtime import Runtime
from reachnet_coordinator.auditing.routes import records_asked


def oversight_routes(runtime: Runtime) -> list[Route]:
    home, settings = runtime.home, runtime.settings

    async def latest(request: Request) -> object:
        return await read_latest(home, (await read_body(request, LatestRequest)).limit)

    async def verify_all(_: Request) -> object:
        from reachnet.audit.verifying import verify

        return await verify(home)

    async def prune_all(request: Request) -> object:
        from reachnet.audit.pruning import prune

        days = (await read_body(request, PruneRequest)).keep_days
        before = datetime.now(UTC) - timedelta(days=days)
        return await prune(home, before, settings.audit, request.auth.user)

    async def replay_goal(request: Request) -> object:
        from reachnet_coordinator.auditing.replay import replay

        records = await records_asked(home, request)
        standards = (await read_body(request, ReplayRequest)).standards
        return await replay(home, settings, records, standards)

    return [
        guarded_route("POST", "/audit:latest", "admin", latest),
        guarded_route("POST", "/audit:verify", "admin", verify_all),
        guarded_route("POST", "/audit:prune", "admin", prune_all),
        guarded_route("POST", "/audit/{goal}/replay", "submit", replay_goal),
    ]
