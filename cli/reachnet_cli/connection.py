"""The command line's connection to one network's processes, which alone are sent its token."""

import json
from typing import TypeVar
from urllib.parse import quote

from a2a.types import AgentCard
from pydantic import BaseModel

from reachnet.a2a.addresses import CARD_PATHS, address_of, checked_url, located, name_at
from reachnet.a2a.client import REQUEST_SECONDS, AgentClient
from reachnet.a2a.operating import operate
from reachnet.a2a.parsing import parse_card
from reachnet.a2a.peer import Peer
from reachnet.contracts.base import JsonObject
from reachnet.contracts.operating import AgentEntry
from reachnet.errors import RunError
from reachnet.home import COORDINATOR, Home
from reachnet.identity.caller import Caller
from reachnet.identity.tokens import caller_token, is_named
from reachnet.outbound.patience import Patience
from reachnet_cli.remote import Remote
from reachnet_cli.terminal import tell

T = TypeVar("T")


class Connection:
    def __init__(self, home: Home, token: str = "", remote: Remote | None = None) -> None:
        self.home = home
        self.remote = remote
        self.client = AgentClient(Patience(tell=self._tell_of_waiting))
        self._has_waited = False
        self.present(token or (remote.token if remote else caller_token(home)))

    @property
    def url(self) -> str:
        """The coordinator's."""
        return self._address(COORDINATOR)

    def is_away(self, name: str) -> bool:
        """Whether that agent may run where this machine's files cannot be seen."""
        return bool(self.remote or self.home.others(name))

    async def running(self) -> list[str]:
        """The names of the network's own agents that run now."""
        if not self.remote:
            return list(self.home.addresses())
        agents = await self.operate("GET", "/agents", list[AgentEntry])
        return [each.name for each in agents if each.local and each.healthy]

    def present(self, token: str) -> None:
        """Use this token from now on, and forget the one before."""
        self._token = token
        self._caller = None if is_named(token) else Caller()

    async def caller(self, agent: str = COORDINATOR) -> Caller:
        """Who this command is."""
        self._caller = self._caller or await self.operate("GET", "/caller", Caller, agent=agent)
        return self._caller

    async def local(self, name: str = COORDINATOR) -> Peer:
        url = self._address(name)
        card = await (self._card_afar(name, url) if self.remote else self.client.card(name, url))
        return Peer(name, url, card, lambda: self._token)

    async def at(self, url: str) -> Peer:
        """The agent at an address. One that is not of this network gets no token."""
        url = checked_url(url).rstrip("/")
        if self.remote and url == self.remote.url:
            return await self.local()
        if not self.remote and (name := name_at(self.home, url)):
            return await self.local(name)
        card = await self.client.card("The agent", url)
        return Peer(card.name, address_of(card), card, known_as=url)

    async def operate(
        self,
        method: str,
        path: str,
        reply: type[T],
        body: BaseModel | None = None,
        agent: str = COORDINATOR,
        seconds: float = REQUEST_SECONDS,
    ) -> T:
        """Call one of the routes beside A2A."""
        url = self._address(agent)
        return await operate(
            self.client, url, self._token, method, path, reply, body, agent, seconds
        )

    async def _card_afar(self, name: str, url: str) -> AgentCard:
        """Called where it was reached, whatever address it states, so the token goes only there."""
        stated = await self.operate("GET", CARD_PATHS[0], JsonObject, agent=name)
        card = located(parse_card(json.dumps(stated)))
        for interface in card.supported_interfaces:
            interface.url = f"{url}/" if interface.protocol_binding == "JSONRPC" else url
        return card

    def _tell_of_waiting(self) -> None:
        if not self._has_waited:
            tell("A limit on requests or running tasks is reached. Waiting for a turn.")
        self._has_waited = True

    def _address(self, name: str) -> str:
        if self.remote:
            return self.remote.url + (
                "" if name == COORDINATOR else f"/relay/{quote(name, safe='')}"
            )
        if url := self.home.address(name):
            return url
        raise RunError(
            f"The agent {name} is not running. "
            f"Start it with `reach serve`, or forget it with `reach agents remove {name}`."
        )
