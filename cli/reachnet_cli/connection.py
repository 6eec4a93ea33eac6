"""The command line's connection to this home's processes, which alone are sent its token."""

from typing import TypeVar

from pydantic import BaseModel, TypeAdapter

from reachnet.a2a.addresses import address_of, checked_url, name_at
from reachnet.a2a.client import REQUEST_SECONDS, AgentClient, Peer, failures_of
from reachnet.errors import RunError
from reachnet.home import COORDINATOR, Home
from reachnet.identity.caller import Caller
from reachnet.identity.tokens import caller_token, is_named
from reachnet.outbound.patience import Patience
from reachnet_cli.terminal import tell

T = TypeVar("T")


class Connection:
    def __init__(self, home: Home, token: str = "") -> None:
        self.home = home
        self.client = AgentClient(Patience(tell=self._tell_of_waiting))
        self._has_waited = False
        self.present(token or caller_token(home))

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
        return Peer(name, url, await self.client.card(name, url), lambda: self._token)

    async def at(self, url: str) -> Peer:
        """The agent at an address. One that is not on this home gets no token."""
        url = checked_url(url).rstrip("/")
        if name := name_at(self.home, url):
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
    ) -> T:
        """Call one of the routes beside A2A."""
        url = self._address(agent)
        with failures_of(agent, url):
            response = await self.client.http(url).request(
                method,
                url + path,
                content=body.model_dump_json() if body else None,
                headers={"Authorization": f"Bearer {self._token}"},
                timeout=REQUEST_SECONDS,
            )
            return TypeAdapter(reply).validate_json(response.raise_for_status().content)

    def _tell_of_waiting(self) -> None:
        if not self._has_waited:
            tell("A limit on requests or running tasks is reached. Waiting for a turn.")
        self._has_waited = True

    def _address(self, name: str) -> str:
        if url := self.home.address(name):
            return url
        raise RunError(
            f"The agent {name} is not running. "
            f"Start it with `reach serve`, or forget it with `reach agents remove {name}`."
        )
