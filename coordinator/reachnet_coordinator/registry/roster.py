"""Stores the known agents, and finds those that run on this home."""

import asyncio
import logging
import shlex
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from reachnet.a2a.client import AgentClient
from reachnet.contracts.base import JsonObject
from reachnet.errors import NodeError, ReachError, UsageError
from reachnet.home import COORDINATOR
from reachnet.replicas.presence import await_return, presence_of
from reachnet.runtime import Runtime
from reachnet_coordinator.registry.known import KnownAgent
from reachnet_coordinator.registry.owning import unknown
from reachnet_coordinator.registry.records import TrackRecords
from reachnet_coordinator.registry.table import AgentTable

if TYPE_CHECKING:
    from reachnet.a2a.signatures import Keyring

_RESTART_SECONDS = 1.5
_SEEN_SECONDS = 0.1
_AUDITED_AS = "registry"

_log = logging.getLogger(__name__)


class Registry:
    """An agent that stops stays known, so that its goals name it instead of going elsewhere."""

    def __init__(self, runtime: Runtime, client: AgentClient) -> None:
        self._settings = runtime.settings.registry
        if self._settings.keys:
            _ = self.keyring  # A key that cannot be read stops the start.
        self.records = TrackRecords(runtime.database)
        self._changing = asyncio.Lock()
        self._audit = runtime.audit
        self._table = AgentTable(runtime.database)
        self.home = runtime.home
        self._restart_seconds = runtime.settings.limits.restart_seconds
        self._client = client
        self._agents: dict[str, KnownAgent] = {}
        self._claims: dict[str, tuple[str, int]] = {}
        self._discovering = asyncio.Lock()
        self._running: dict[str, str] = {}
        self._looked_at = 0.0

    @cached_property
    def keyring(self) -> "Keyring":
        from reachnet.a2a.signatures import Keyring  # It loads cryptography.

        return Keyring.read(self._settings)

    async def load(self) -> None:
        """Take in what other coordinators have changed, or at first everything."""
        if await self._table.is_behind():
            async with self._changing:
                await self._catch_up()

    @asynccontextmanager
    async def changing(self) -> AsyncIterator[None]:
        """Held from reading an agent until its change is kept, which may raise `Overtaken`."""
        async with self._changing:
            await self._catch_up()
            yield

    @property
    def known(self) -> dict[str, KnownAgent]:
        return dict(sorted(self._agents.items()))

    async def agents(self) -> dict[str, KnownAgent]:
        """All agents, having read the card of any that has started on this home since."""
        await self.load()
        return await self._looked_for()

    async def _looked_for(self) -> dict[str, KnownAgent]:
        async with self._discovering:
            if (directory := self.home.directory) and directory.is_stale:
                await asyncio.to_thread(directory.look_again)
            claims = {
                name: (url, self.home.claimed_at(name))
                for name, url in self.home.addresses().items()
                if name != COORDINATOR
            }
            self._running = {name: url for name, (url, _) in claims.items()}
            self._looked_at = time.monotonic()
            fresh = (name for name, claim in claims.items() if self._claims.get(name) != claim)
            await asyncio.gather(*(self._discover(name, claims[name]) for name in fresh))
        return self.known

    async def require(self, name: str) -> KnownAgent:
        if name == COORDINATOR and (url := self.home.address(name)):
            return KnownAgent(name, url, True, await self._client.card(name, url))
        await self.load()
        if (agent := self._agents.get(name)) and self._was_just_seen(agent):
            return agent
        if agent := (await self._looked_for()).get(name):
            return agent
        raise unknown(name)

    def _was_just_seen(self, agent: KnownAgent) -> bool:
        """One that has died since is found out by the call, as it is if it dies during that."""
        is_recent = time.monotonic() - self._looked_at < _SEEN_SECONDS
        return is_recent and agent.local and self._running.get(agent.name) == agent.url

    def is_running(self, agent: KnownAgent) -> bool:
        if not agent.local:
            return not agent.barred
        if self._was_just_seen(agent):
            return True
        urls = self.home.replicas(agent.name)
        return bool(urls) if self.home.database_url else agent.url in urls

    def require_running(self, agent: KnownAgent) -> None:
        if self.is_running(agent):
            return
        if agent.barred:
            raise NodeError("denied", f"{agent.name} may not be called. {agent.barred}")
        fix = (
            "Start it again (a worker with `reach serve` and its agent.toml), "
            f"or forget it with `reach agents remove {shlex.quote(agent.name)}`."
            if agent.acts
            else "Start it with `reach serve`, or the whole network with `reach up`."
        )
        raise NodeError("unavailable", f"The agent {agent.name} is not running. {fix}")

    async def expect_running(self, name: str) -> None:
        """Allow time for a restart: a moment, or longer if the agent was not stopped on purpose."""
        agent, give_up_at = self._agents[name], time.monotonic() + self._restart_seconds
        while not self.is_running(agent):
            await asyncio.sleep(_RESTART_SECONDS)
            await await_return(self.home, name, give_up_at - time.monotonic())
            agent = await self.require(name)
            # It may have come back and died again while its card was being read.
            may_return = agent.local and presence_of(self.home, name) != "stopped"
            if agent.barred or not may_return or time.monotonic() >= give_up_at:
                return self.require_running(agent)
        return None

    def shadowing(self, agent: KnownAgent) -> str:
        if agent.local or agent.name not in self.home.addresses():
            return ""
        return "A process of this home has the same name, and is unused until this one is removed."

    async def remove(self, name: str) -> None:
        if name == COORDINATOR:
            raise UsageError("The coordinator keeps the registry, and cannot be removed from it.")
        await self.load()
        agent = self._agents.get(name) or await self.require(name)
        if agent.local and self.is_running(agent):
            raise UsageError(f"{name} runs on this home and would be found again. Stop it first.")
        if (enrolment := agent.enrolment) and enrolment.way == "folder" and not enrolment.is_gone:
            raise UsageError(f"{name} would be found again. Delete {enrolment.source} instead.")
        async with self.changing():
            await self._table.remove(name)
            self._agents.pop(name, None)
            self._claims.pop(name, None)
        await self.records.forget(name)
        if enrolment:
            self._audit.record("agent_removed", _AUDITED_AS, name=name)

    async def keep(self, agent: KnownAgent) -> KnownAgent:
        """The caller holds `changing`."""
        before = self._agents.get(agent.name)
        if before == agent and before.enrolment == agent.enrolment and not before.barred:
            return before
        await self._table.keep(agent)
        self._agents[agent.name] = agent
        if agent.enrolment and (not before or _standing(before) != _standing(agent)):
            event = "agent_changed" if before else "agent_registered"
            self._audit.record(event, _AUDITED_AS, **_standing(agent))
        return agent

    async def _catch_up(self) -> None:
        for name, agent in (await self._table.changes()).items():
            if not (agent and agent.local):
                self._claims.pop(name, None)
            if agent is None:
                self._agents.pop(name, None)
            elif name not in self._claims:  # What this coordinator found for itself stands.
                self._agents[name] = self._vetted(agent)

    async def _discover(self, name: str, claim: tuple[str, int]) -> None:
        url = claim[0]
        try:
            card = await self._client.card(name, url)
            async with self.changing():
                if (namesake := self._agents.get(name)) and not namesake.local:
                    _log.warning("%s at %s is unused: a registered agent has its name.", name, url)
                else:
                    await self.keep(KnownAgent(name, url, True, card))
                self._claims[name] = claim
        except ReachError as error:
            _log.warning("Could not read the card of %s: %s", name, error)

    def _vetted(self, agent: KnownAgent) -> KnownAgent:
        """Keys and settings may have changed since the card was stored."""
        if not agent.enrolment:
            return agent
        try:
            signed_by = self.keyring.signer(agent.enrolment.text)
        except UsageError as error:
            return replace(agent, barred=str(error))
        return agent.noting(signed_by=signed_by or agent.enrolment.signed_by)


def _standing(agent: KnownAgent) -> JsonObject:
    assert agent.enrolment
    held, credential = agent.enrolment.held, agent.credential
    return {
        "name": agent.name,
        "url": agent.url,
        "skills": list(agent.skills),
        "held": held.id if held else None,
        "signs_in_with": credential.variable if credential else None,
        "grants": {role: list(sources) for role, sources in agent.grants.items()},
    }
