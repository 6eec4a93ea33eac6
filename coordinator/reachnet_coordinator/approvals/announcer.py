"""Tells the operator's webhooks about each new approval. Of several coordinators, one does."""

import asyncio
import logging

from reachnet.errors import ReachError, Signal, StoreUnavailable
from reachnet.identity.caller import Caller
from reachnet.nodes.context import CallContext, Meter
from reachnet.nodes.result import PlannedCall
from reachnet.runtime import Runtime
from reachnet_coordinator.approvals.announcements import Announcement, announcement_nodes
from reachnet_coordinator.approvals.store import ApprovalStore

# Long enough for the three retries of a webhook that refuses at once.
_PATIENCE_SECONDS = 10.0

_log = logging.getLogger(__name__)


class Announcer:
    def __init__(self, runtime: Runtime, store: ApprovalStore) -> None:
        self._runtime = runtime
        self._store = store
        self._nodes = announcement_nodes(runtime.settings.approvals.webhooks)
        runtime.executor.grant(self._nodes)
        self._announcing = asyncio.Lock()
        self._hurried: set[asyncio.Task[None]] = set()

    async def announce_now(self) -> None:
        """Waits for the webhooks only so long. Sending then goes on for as long as the process."""
        sending = asyncio.create_task(self.announce_new())
        self._hurried.add(sending)
        sending.add_done_callback(self._hurried.discard)
        await asyncio.wait([sending], timeout=_PATIENCE_SECONDS)

    async def announce_new(self) -> None:
        async with self._announcing:
            await self._announce_each()

    async def _announce_each(self) -> None:
        for approval in await self._store.unannounced() if self._nodes else ():
            if not self._runtime.lease.is_senior:
                return
            shown = approval.shown
            announcement = Announcement(
                id=shown.id,
                agent=shown.agent,
                node=shown.node,
                arguments=shown.arguments,
                expires=shown.expires.isoformat(),
            )
            calls = [
                PlannedCall.of(f"announce:{shown.id}:{node}", node, announcement)
                for node in (each.definition.id for each in self._nodes)
            ]
            context = CallContext(shown.task, Caller(), Meter(self._runtime.settings.limits.budget))
            try:
                for result in await self._runtime.executor.call_all(calls, context):
                    result.unwrap()
            except StoreUnavailable:
                raise
            except (ReachError, Signal) as error:
                # The approval is still listed, and can still be decided.
                _log.warning("Approval %s was not announced everywhere: %s", shown.id, error)
            await self._store.mark_announced(shown.id)
