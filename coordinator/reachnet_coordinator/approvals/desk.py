"""Collects the approvals that tasks wait for, and carries decisions back as signed receipts.

The desk reads every user's waiting tasks, the coordinator's own and those of workers that were
called directly. So a worker needs no credential to ask, and a crash at any point loses nothing.
"""

import asyncio
import json
import logging
import random
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import cast

from a2a.types import Role

from reachnet.a2a.client import AgentClient
from reachnet.a2a.content import Content
from reachnet.a2a.operating import operate
from reachnet.a2a.peer import Peer
from reachnet.a2a.serving.waiting import PAGE_SIZE, WAITING_PATH, Change
from reachnet.a2a.tasks import has_ended, is_paused, new_message, waiting_of
from reachnet.contracts.asking import Answers, Decision
from reachnet.contracts.operating import Approval
from reachnet.errors import ReachError, RunError, UsageError
from reachnet.home import COORDINATOR
from reachnet.identity.caller import OPERATOR, Caller, Scope
from reachnet.runtime import Runtime
from reachnet_coordinator.approvals.announcer import Announcer
from reachnet_coordinator.approvals.bookmark import Bookmark
from reachnet_coordinator.approvals.pace import Pace
from reachnet_coordinator.approvals.store import ApprovalStore, StoredApproval
from reachnet_coordinator.dispatch import Dispatcher
from reachnet_coordinator.registry import KnownAgent, Registry

_AGENT_SECONDS = 5.0

_log = logging.getLogger(__name__)


class ApprovalDesk:
    def __init__(
        self,
        runtime: Runtime,
        itself: KnownAgent,
        registry: Registry,
        dispatcher: Dispatcher,
        client: AgentClient,
    ) -> None:
        self._store = ApprovalStore(runtime.database)
        self._announcer = Announcer(runtime, self._store)
        self._audit = runtime.audit
        self._expire_seconds = runtime.settings.approvals.expire_seconds
        self.pace = Pace(self._expire_seconds)
        self._has_channels = bool(runtime.settings.channels)
        self._itself = itself
        self._registry = registry
        self._dispatcher = dispatcher
        self._client = client
        # Replicas commit out of order, each within its lease, and their clocks differ a little.
        lateness = 3 * runtime.settings.limits.lease_seconds if runtime.home.database_url else 0
        self._bookmarks: dict[str, Bookmark] = defaultdict(lambda: Bookmark(lateness))

    async def keep_watch(self) -> None:
        # Apart, so that a slow webhook holds up no decision.
        rounds = (self._catch_up, self._announcer.announce_new)
        await asyncio.gather(*(_repeat(each, self.pace) for each in rounds))

    async def announce(self) -> None:
        """Once this returns, the network may be stopped with nothing left untold."""
        await self._collect()
        await self._announcer.announce_now()

    async def pending(self, caller: Caller) -> list[Approval]:
        await self.announce()
        shown = (approval.shown for approval in await self._store.pending())
        return [approval for approval in shown if caller.may_decide_for(approval.user)]

    async def decide(self, approval_id: str, decision: Decision, caller: Caller) -> Approval:
        await self._collect()
        asked = await self._store.find(approval_id)
        if asked is None or not caller.may_decide_for(asked.shown.user):
            raise UsageError("No approval has that id. `reach approvals list` shows those pending.")
        first = await self._record(approval_id, decision, caller.user)
        approval = await self._store.find(approval_id) or asked
        if not first:
            raise RunError(f"Approval {approval_id} is already {approval.shown.state}.")
        await self._deliver(approval)
        return approval.shown

    async def _catch_up(self) -> None:
        await self._collect()
        by_holder: dict[str, list[StoredApproval]] = defaultdict(list)
        for approval in await self._store.undelivered():
            by_holder[approval.shown.holder].append(approval)
            self.pace.quicken()
        # Apart, so that an agent that hangs holds up only its own.
        await asyncio.gather(*map(self._deliver_in_turn, by_holder.values()))

    async def _deliver_in_turn(self, approvals: list[StoredApproval]) -> None:
        give_up_at = time.monotonic() + _AGENT_SECONDS
        # In any order, so that those whose tasks are busy cannot starve the rest.
        for approval in random.sample(approvals, len(approvals)):
            if time.monotonic() < give_up_at:
                await self._deliver(approval)

    async def _record(self, approval_id: str, decision: Decision, user: str | None = None) -> bool:
        self.pace.quicken()
        first = await self._store.decide(approval_id, decision)
        if first and (approval := await self._store.find(approval_id)):
            await self._audit.record(
                "decision",
                approval.shown.task,
                approval=approval_id,
                node=approval.request.node,
                arguments=json.loads(approval.request.arguments),
                user=user,
                result=decision,
            )
        return first

    async def _collect(self) -> None:
        agents = (await self._registry.agents()).values()
        workers = [agent for agent in agents if agent.acts]
        if workers or self._has_channels:
            holders = [self._itself, *(worker for worker in workers if worker.local)]
            await asyncio.gather(*map(self._collect_from, holders))
        for approval in await self._store.overdue():
            await self._record(approval.shown.id, "expired")

    async def _collect_from(self, holder: KnownAgent) -> None:
        # An agent that is down keeps its waiting tasks, and is read when it is back.
        with suppress(ReachError, TimeoutError):
            async with asyncio.timeout(_AGENT_SECONDS):
                bookmark, began = self._bookmarks[holder.name], time.time_ns()
                after = bookmark.after
                while changes := await self._changes(holder, after):
                    await asyncio.gather(
                        *(self._note(holder.name, c) for c in bookmark.new(changes))
                    )
                    bookmark.advance(changes, began)
                    after = changes[-1].nanoseconds
                    if len(changes) < PAGE_SIZE:
                        break

    async def _changes(self, holder: KnownAgent, after: int) -> list[Change]:
        peer = self._peer(holder, OPERATOR, "admin")
        assert peer.token
        path = f"{WAITING_PATH}?after={after}"
        return await operate(
            self._client, peer.url, peer.token(), "GET", path, list[Change], agent=peer.name
        )

    async def _note(self, holder: str, change: Change) -> None:
        self.pace.quicken()
        if change.ended:
            await self._store.withdraw(holder, change.task)
        else:
            expires = change.nanoseconds / 1e9 + self._expire_seconds
            await self._store.open(change.approvals, holder, change.task, expires, change.user)

    async def _deliver(self, approval: StoredApproval) -> None:
        """Hand over the receipt, unless the task is busy or its agent down: then a later round."""
        request, shown = approval.request, approval.shown
        with suppress(ReachError, TimeoutError):
            async with asyncio.timeout(_AGENT_SECONDS):
                is_goal = shown.holder == COORDINATOR
                holder = self._itself if is_goal else await self._registry.require(shown.holder)
                peer = self._peer(holder, shown.user, "submit")
                task = await self._client.get(peer, shown.task)
                if request in waiting_of(task).approvals:
                    receipt = self._dispatcher.signer.receipt(request, cast(Decision, shown.state))
                    content = Content.of(Answers(receipts={request.hash: receipt}))
                    message = new_message(content, Role.ROLE_USER, task.id, key=request.hash)
                    await self._client.send(peer, message)
                elif not (is_paused(task) or has_ended(task)):
                    return
                await self._store.mark_delivered(shown.id)

    def _peer(self, holder: KnownAgent, user: str, scope: Scope) -> Peer:
        caller = self._dispatcher.on_behalf_of(user, "approvals")
        return self._dispatcher.peer(holder, caller.model_copy(update={"scopes": [scope]}))


async def _repeat(work: Callable[[], Awaitable[None]], pace: Pace) -> None:
    while True:
        await pace.wait()
        try:
            await work()
        except Exception:  # noqa: BLE001 (the next round tries again)
            _log.exception("A round of the approval desk failed")
