"""What the console reads beside the coordinator's routes."""

import asyncio
from contextlib import suppress

from reachnet.a2a.client import AgentClient
from reachnet.a2a.operating import operate
from reachnet.a2a.serving.store import TaskStore
from reachnet.errors import ReachError
from reachnet.identity.caller import Caller
from reachnet.identity.signins import SignIns
from reachnet.nodes.health import NodeStatistics
from reachnet.runtime import Runtime
from reachnet_coordinator.approvals.store import ApprovalStore
from reachnet_coordinator.console.reading import Reports
from reachnet_coordinator.dispatch import Dispatcher
from reachnet_coordinator.registry import Registry

_AGENT_SECONDS = 3


class Backstage:
    def __init__(
        self, runtime: Runtime, registry: Registry, dispatcher: Dispatcher, client: AgentClient
    ) -> None:
        self.runtime = runtime
        self.sign_ins = SignIns(runtime.database)
        # Over A2A, a page of goals would carry every attachment and report as base64.
        self.tasks = TaskStore(runtime.database)
        self.reports = Reports(runtime)
        self._approvals = ApprovalStore(runtime.database)
        self._registry = registry
        self._dispatcher = dispatcher
        self._client = client

    async def approvals_waiting(self, caller: Caller) -> int:
        """As the desk last saw them, so that no page waits for a worker."""
        pending = await self._approvals.pending() if caller.may("approve") else []
        return sum(caller.may_decide_for(each.shown.user) for each in pending)

    async def statistics(self, name: str, caller: Caller) -> list[NodeStatistics] | None:
        """Of an agent on this home, which judges the caller's scopes. None if it gives none."""
        scopes = ["admin"] if caller.may("admin") else []
        granted = self._dispatcher.on_behalf_of(caller.user, "console")
        with suppress(ReachError, TimeoutError):
            agent = await self._registry.require(name)
            peer = self._dispatcher.peer(agent, granted.model_copy(update={"scopes": scopes}))
            if not peer.token:
                return None
            async with asyncio.timeout(_AGENT_SECONDS):
                return await operate(
                    self._client, peer.url, peer.token(), "GET", "/nodes", list[NodeStatistics]
                )
        return None
