"""The registry's routes, under `/agents`."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from starlette.requests import Request
from starlette.routing import Route

from reachnet.a2a.client import AgentClient
from reachnet.a2a.parsing import card_fields
from reachnet.a2a.serving.guarded import guarded_route, read_body
from reachnet.contracts.base import canonical_json
from reachnet.contracts.operating import Acceptance, AgentEntry, CredentialChoice, Registration
from reachnet.text.decoding import decode
from reachnet_coordinator.registry.folder import read_folder
from reachnet_coordinator.registry.health import details_of, entry_of
from reachnet_coordinator.registry.known import KnownAgent
from reachnet_coordinator.registry.registrar import Registrar
from reachnet_coordinator.registry.roster import Registry

_ONLY_IN_CARDS = {"skills", "capabilities", "supportedInterfaces", "protocolVersion"}


@dataclass(frozen=True)
class AgentRoutes:
    registry: Registry
    registrar: Registrar
    client: AgentClient
    folder: Path

    def all(self) -> list[Route]:
        return [
            guarded_route("GET", "/agents", "admin", self._list),
            guarded_route("POST", "/agents", "admin", self._add),
            guarded_route("POST", "/agents:scan", "admin", self._scan),
            guarded_route("POST", "/agents/{name:path}/refresh", "admin", self._refresh),
            guarded_route("POST", "/agents/{name:path}/accept", "admin", self._accept),
            guarded_route("PUT", "/agents/{name:path}/credential", "admin", self._set_credential),
            guarded_route("GET", "/agents/{name:path}", "admin", self._show),
            guarded_route("DELETE", "/agents/{name:path}", "admin", self._remove),
        ]

    async def _entry(self, agent: KnownAgent) -> AgentEntry:
        return await entry_of(agent, self.registry, self.client)

    async def _list(self, _: Request) -> object:
        return await asyncio.gather(*map(self._entry, (await self.registry.agents()).values()))

    async def _add(self, request: Request) -> object:
        return await self._entry(await self.registrar.add(await _registration(request)))

    async def _scan(self, _: Request) -> object:
        return await read_folder(self.folder, self.registry, self.registrar)

    async def _show(self, request: Request) -> object:
        agent = await self.registry.require(request.path_params["name"])
        return details_of(agent, await self._entry(agent))

    async def _refresh(self, request: Request) -> object:
        agent = await self.registry.require(request.path_params["name"])
        if await request.body() and (card := (await _registration(request)).card) is not None:
            return await self._entry(await self.registrar.offer(agent.name, canonical_json(card)))
        return await self._entry(await self.registrar.refresh(agent))

    async def _accept(self, request: Request) -> object:
        name, held = request.path_params["name"], await read_body(request, Acceptance)
        return await self._entry(await self.registrar.accept(name, held.id))

    async def _set_credential(self, request: Request) -> object:
        name, choice = request.path_params["name"], await read_body(request, CredentialChoice)
        return await self._entry(await self.registrar.set_credential(name, choice.credential))

    async def _remove(self, request: Request) -> object:
        await self.registry.remove(request.path_params["name"])
        return {}


async def _registration(request: Request) -> Registration:
    """An agent may post its bare card."""
    fields = card_fields(decode(await request.body(), "The body"))
    if _ONLY_IN_CARDS & set(fields):
        return Registration(card=fields)
    return await read_body(request, Registration)
