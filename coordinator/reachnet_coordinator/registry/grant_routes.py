"""The operator's routes that grant roles and collections to third parties, and take them back."""

from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.serving.guarded import guarded_route, read_body
from reachnet.contracts.operating import AgentEntry, GrantChange
from reachnet_coordinator.registry.known import KnownAgent
from reachnet_coordinator.registry.registrar import Registrar


def grant_routes(
    registrar: Registrar, entry_of: Callable[[KnownAgent], Awaitable[AgentEntry]]
) -> list[Route]:
    async def grant(request: Request) -> object:
        change = await read_body(request, GrantChange)
        return await entry_of(await registrar.grant(request.path_params["name"], change))

    async def revoke(request: Request) -> object:
        change = await read_body(request, GrantChange)
        return await entry_of(await registrar.revoke(request.path_params["name"], change))

    return [
        guarded_route("POST", "/agents/{name:path}/grant", "admin", grant),
        guarded_route("POST", "/agents/{name:path}/revoke", "admin", revoke),
    ]
