"""The console's two places among the coordinator's routes."""

from typing import TYPE_CHECKING, cast

from starlette.requests import Request
from starlette.routing import BaseRoute

from reachnet.a2a.client import AgentClient
from reachnet.a2a.serving.gate import Entrance
from reachnet.a2a.serving.guarded import ANY_SCOPE, guarded_route
from reachnet.identity.signins import CONSOLE_PATH, LINKS_PATH
from reachnet.runtime import Runtime
from reachnet_coordinator.dispatch import Dispatcher
from reachnet_coordinator.registry import Registry

if TYPE_CHECKING:
    from reachnet_coordinator.console.site import Console


def console_routes(
    runtime: Runtime, registry: Registry, dispatcher: Dispatcher, client: AgentClient
) -> list[BaseRoute]:
    def build() -> "Console":
        from reachnet_coordinator.console.backstage import Backstage
        from reachnet_coordinator.console.site import Console

        return Console(Backstage(runtime, registry, dispatcher, client))

    async def link(request: Request) -> object:
        return await cast("Console", entrance.site()).link_for(request)

    entrance = Entrance(CONSOLE_PATH, build)
    return [entrance, guarded_route("POST", LINKS_PATH, ANY_SCOPE, link)]
