"""Routes for commands that run on another machine, and reach only the coordinator."""

from starlette.routing import Route

from reachnet.a2a.client import AgentClient
from reachnet.runtime import Runtime
from reachnet_coordinator.gateway.oversight import oversight_routes
from reachnet_coordinator.gateway.receiving import receiving_route
from reachnet_coordinator.gateway.relay import relay_routes


def gateway_routes(runtime: Runtime, client: AgentClient) -> list[Route]:
    return [
        receiving_route(runtime),
        *oversight_routes(runtime),
        *relay_routes(runtime.home, client),
    ]
