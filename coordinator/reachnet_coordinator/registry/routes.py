"""The registry's routes, under `/agents`."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.client import AgentClient
from reachnet.a2a.parsing import card_fields
from reachnet.a2a.serving.guarded import Forbidden, guarded_route, read_body
from reachnet.contracts.base import canonical_json
from reachnet.contracts.operating import Acceptance, AgentEntry, CredentialChoice, Registration
from reachnet.errors import UsageError
from reachnet.identity.caller import Caller, Scope
from reachnet.text.decoding import decode
from reachnet_coordinator.registry.folder import read_folder
from reachnet_coordinator.registry.grant_routes import grant_routes
from reachnet_coordinator.registry.health import details_of, entry_of
from reachnet_coordinator.registry.known import KnownAgent
from reachnet_coordinator.registry.owning import (
    may_change,
    may_see,
    permitted,
    shown_to,
    unknown,
)
from reachnet_coordinator.registry.registrar import Registrar
from reachnet_coordinator.registry.roster import Registry

_ONLY_IN_CARDS = {"skills", "capabilities", "supportedInterfaces", "protocolVersion"}
_LOOKING: tuple[Scope, ...] = ("submit", "register")


@dataclass(frozen=True)
class AgentRoutes:
    registry: Registry
    registrar: Registrar
    client: AgentClient
    folder: Path

    def all(self) -> list[Route]:
        return [
            guarded_route("GET", "/agents", _LOOKING, self._list),
            guarded_route("POST", "/agents", "register", self._add),
            guarded_route("POST", "/agents:scan", "admin", self._scan),
            guarded_route("POST", "/agents/{name:path}/refresh", "register", self._refresh),
            guarded_route("POST", "/agents/{name:path}/accept", "admin", self._accept),
            guarded_route("PUT", "/agents/{name:path}/credential", "admin", self._set_credential),
            *grant_routes(self.registrar, self._entry),
            guarded_route("GET", "/agents/{name:path}", _LOOKING, self._show),
            guarded_route("DELETE", "/agents/{name:path}", "register", self._remove),
        ]

    async def _entry(self, agent: KnownAgent) -> AgentEntry:
        return await entry_of(agent, self.registry, self.client)

    async def _entry_for(self, agent: KnownAgent, caller: Caller) -> AgentEntry:
        return shown_to(caller, agent, await self._entry(agent))

    async def _seen(self, request: Request) -> KnownAgent:
        name = request.path_params["name"]
        with suppress(UsageError):
            if may_see(request.auth, agent := await self.registry.require(name)):
                return agent
        raise unknown(name)

    async def _own(self, request: Request) -> KnownAgent:
        if not may_change(request.auth, agent := await self._seen(request)):
            raise Forbidden(f"{agent.name} was not registered by {request.auth.user}.")
        return agent

    async def _list(self, request: Request) -> object:
        agents = (await self.registry.agents()).values()
        seen = (agent for agent in agents if may_see(request.auth, agent))
        return await asyncio.gather(*(self._entry_for(agent, request.auth) for agent in seen))

    async def _add(self, request: Request) -> object:
        caller: Caller = request.auth
        registration = permitted(caller, await _registration(request))
        agent = await self.registrar.add(registration, "" if caller.may("admin") else caller.user)
        return await self._entry_for(agent, caller)

    async def _scan(self, _: Request) -> object:
        return await read_folder(self.folder, self.registry, self.registrar)

    async def _show(self, request: Request) -> object:
        agent = await self._seen(request)
        return details_of(agent, await self._entry_for(agent, request.auth))

    async def _refresh(self, request: Request) -> object:
        agent = await self._own(request)
        if await request.body() and (card := (await _registration(request)).card) is not None:
            agent = await self.registrar.offer(agent.name, canonical_json(card))
        else:
            agent = await self.registrar.refresh(agent)
        return await self._entry_for(agent, request.auth)

    async def _accept(self, request: Request) -> object:
        name, held = request.path_params["name"], await read_body(request, Acceptance)
        return await self._entry(await self.registrar.accept(name, held.id))

    async def _set_credential(self, request: Request) -> object:
        name, choice = request.path_params["name"], await read_body(request, CredentialChoice)
        return await self._entry(await self.registrar.set_credential(name, choice.credential))

    async def _remove(self, request: Request) -> object:
        await self.registry.remove((await self._own(request)).name)
        return {}


async def _registration(request: Request) -> Registration:
    """An agent may post its bare card."""
    fields = card_fields(decode(await request.body(), "The body"))
    if _ONLY_IN_CARDS & set(fields):
        return Registration(card=fields)
    return await read_body(request, Registration)
