"""Registers third parties, and keeps their cards current."""

import asyncio
import logging
import time

from reachnet.a2a.addresses import address_of, checked_url, name_at, require_origin
from reachnet.a2a.client import AgentClient
from reachnet.a2a.fetching import Fetched, fetch_card
from reachnet.contracts.base import canonical_json
from reachnet.contracts.credential import Credential
from reachnet.contracts.operating import GrantChange, Registration
from reachnet.errors import ReachError, UsageError
from reachnet.home import COORDINATOR
from reachnet.runtime import Runtime
from reachnet_coordinator.registry.binding import bound
from reachnet_coordinator.registry.grants import granted, revoked
from reachnet_coordinator.registry.known import Enrolment, KnownAgent
from reachnet_coordinator.registry.naming import free_name
from reachnet_coordinator.registry.review import adopted, offered
from reachnet_coordinator.registry.roster import Registry
from reachnet_coordinator.registry.table import deciding_again

_ROUND_SECONDS = 30.0

_log = logging.getLogger(__name__)


class Registrar:
    """Cards are fetched outside the registry's lock, so that a slow agent holds up no other."""

    def __init__(self, runtime: Runtime, registry: Registry, client: AgentClient) -> None:
        self._home = runtime.home
        self._settings = runtime.settings
        self._refresh_seconds = runtime.settings.registry.refresh_seconds
        self._registry = registry
        self._client = client

    async def add(self, registration: Registration, owner: str = "") -> KnownAgent:
        at = registration.at and checked_url(registration.at)
        if registration.card is not None:
            text, file = canonical_json(registration.card), registration.file
            enrolment = Enrolment(way="file" if file else "posted", source=file, at=at, text=text)
            return await self.enrol(enrolment, registration.name, owner)
        url = checked_url(registration.url).rstrip("/")
        if (name := name_at(self._home, url)) == COORDINATOR:
            raise UsageError(f"{url} is this network itself. Give the other agent's address.")
        if name:
            return await self._registry.require(name)
        card = await fetch_card(self._client.http(url), "The agent", url)
        enrolment = Enrolment(
            way="url", source=url, at=at, text=card.text, etag=card.etag, checked_at=time.time()
        )
        return await self.enrol(enrolment, registration.name, owner)

    @deciding_again
    async def enrol(self, enrolment: Enrolment, name: str = "", owner: str = "") -> KnownAgent:
        """An agent that is already registered is offered the card, as at a refresh."""
        enrolment = enrolment.model_copy(update={"owner": owner})
        signed_by = self._registry.keyring.signer(enrolment.text)
        card = enrolment.locate(enrolment.text)
        new = KnownAgent(name, address_of(card), False, card, enrolment)
        async with self._registry.changing():
            agents = self._registry.known
            if same := next((each for each in agents.values() if _is_same(each, new)), None):
                return await self._registry.keep(_offered_again(same, enrolment, signed_by))
            if enrolment.way == "url" and not enrolment.at:
                require_origin(card, enrolment.source)
            name = free_name(card.name, name, [*agents, *self._home.addresses()])
            new = KnownAgent(name, new.url, False, card, enrolment)
            return await self._registry.keep(adopted(new, enrolment.text, signed_by))

    @deciding_again
    async def refresh(self, agent: KnownAgent) -> KnownAgent:
        """Fetch the card again, if it has a URL. A failure is noted, and the old card kept."""
        if not (old := agent.enrolment) or old.way != "url":
            return agent
        held = Fetched(old.held_text or old.text, old.etag)
        try:
            card = await fetch_card(self._client.http(old.source), agent.name, old.source, held)
            signed_by = self._registry.keyring.signer(card.text)
            old.locate(card.text)
        except ReachError as error:
            card, problem = None, f"The last refresh failed. {error}"
        async with self._registry.changing():
            now = self._registry.known.get(agent.name)
            if now is not agent:  # Changed or removed meanwhile, so this card may be the older.
                return now or agent
            if card:
                now = offered(now, card.text, signed_by).noting(etag=card.etag)
            else:
                now = now.noting(problem=problem)
            return await self._registry.keep(now.noting(checked_at=time.time()))

    @deciding_again
    async def offer(self, name: str, text: str) -> KnownAgent:
        signed_by = self._registry.keyring.signer(text)
        async with self._registry.changing():
            agent, _ = self._third_party(name)
            return await self._registry.keep(offered(agent, text, signed_by).noting(etag=""))

    @deciding_again
    async def accept(self, name: str, held_id: str) -> KnownAgent:
        async with self._registry.changing():
            agent, enrolment = self._third_party(name)
            if not enrolment.held or enrolment.held.id != held_id:
                raise UsageError(
                    f"No change with that id is held for {name}. "
                    "Its card may have changed again: see `reach agents show`."
                )
            text = enrolment.held_text
            signed_by = self._registry.keyring.signer(text)
            return await self._registry.keep(adopted(agent, text, signed_by))

    @deciding_again
    async def set_credential(self, name: str, credential: Credential | None) -> KnownAgent:
        async with self._registry.changing():
            agent, _ = self._third_party(name)
            credential = credential and bound(credential, agent)
            return await self._registry.keep(agent.noting(credential=credential))

    @deciding_again
    async def grant(self, name: str, change: GrantChange) -> KnownAgent:
        async with self._registry.changing():
            agent, _ = self._third_party(name)
            grants = granted(agent.grants, change, self._settings.docs)
            return await self._registry.keep(agent.noting(grants=grants))

    @deciding_again
    async def revoke(self, name: str, change: GrantChange) -> KnownAgent:
        async with self._registry.changing():
            agent, _ = self._third_party(name)
            grants = revoked(agent.grants, change, self._settings.docs)
            return await self._registry.keep(agent.noting(grants=grants))

    async def keep_current(self) -> None:
        while True:
            due = time.time() - self._refresh_seconds
            agents = self._registry.known.values()
            stale = [each for each in agents if each.enrolment and each.enrolment.checked_at <= due]
            for outcome in await asyncio.gather(*map(self.refresh, stale), return_exceptions=True):
                if isinstance(outcome, Exception):
                    _log.error("A card could not be refreshed", exc_info=outcome)
            await asyncio.sleep(min(self._refresh_seconds, _ROUND_SECONDS))

    def _third_party(self, name: str) -> tuple[KnownAgent, Enrolment]:
        agent = self._registry.known.get(name)
        if not (agent and agent.enrolment):
            raise UsageError(
                f"No registered agent is named {name!r}. Those of this home need no registering."
            )
        return agent, agent.enrolment


def _is_same(known: KnownAgent, new: KnownAgent) -> bool:
    """A name alone never makes two cards one agent's."""
    old, offer = known.enrolment, new.enrolment
    if not (old and offer) or new.name not in ("", known.name):
        return False
    same_source = bool(old.source) and old.source == offer.source
    if same_source and offer.way == "folder":
        return True
    return known.card.name == new.card.name and (same_source or known.url == new.url)


def _offered_again(agent: KnownAgent, offer: Enrolment, signed_by: str | None) -> KnownAgent:
    assert agent.enrolment
    if offer.owner not in ("", agent.enrolment.owner):
        raise UsageError("Another caller has registered that agent. Ask the operator to change it.")
    etag = offer.etag if offer.source == agent.enrolment.source else ""
    agent = agent.noting(at=offer.at or agent.enrolment.at)
    return offered(agent, offer.text, signed_by).noting(etag=etag)
