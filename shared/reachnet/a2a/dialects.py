"""Makes one request in the version and binding of A2A that an agent really speaks."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager, suppress
from typing import TypeVar

from a2a.client import Client, ClientConfig, ClientFactory
from a2a.types import AgentCard
from cachetools import LRUCache
from google.protobuf.message import Message as Protobuf

from reachnet.a2a.credentials import Presenter
from reachnet.a2a.failures import NotReceived, NotUnderstood, failures_of
from reachnet.a2a.peer import Peer
from reachnet.a2a.pools import Pools

_BINDINGS = ["JSONRPC", "HTTP+JSON"]
_OTHER_VERSION = {"0.3": "1.0", "1.0": "0.3"}

ReplyT = TypeVar("ReplyT", bound=Protobuf)


class Dialects:
    def __init__(self, pools: Pools) -> None:
        self._pools = pools
        self._clients: LRUCache[object, tuple[AgentCard, Client]] = LRUCache(256)
        self._mislabelled: set[str] = set()
        """Addresses that speak the other version than their card says."""

    async def ask(self, peer: Peer, request: Callable[[Client], Awaitable[ReplyT]]) -> ReplyT:
        """One request, made again in the other version of A2A if it was not understood."""
        doubted = peer.url in self._mislabelled
        for other_version in (doubted, not doubted):
            with suppress(NotUnderstood), self.failures(peer):
                reply = await request(self._client(peer, other_version))
                (self._mislabelled.add if other_version else self._mislabelled.discard)(peer.url)
                return self.concealed(peer, reply)
        stated = peer.card.supported_interfaces[0]
        raise NotReceived(
            "invalid_result",
            f"{peer.name}'s card says A2A {stated.protocol_version} over {stated.protocol_binding}"
            f", but {peer.url} understood the call in neither 1.0 nor 0.3. Check the card.",
        )

    def _presenter(self, peer: Peer) -> Presenter | None:
        auth = self._pools.http(peer.url, peer.credential).auth
        return auth if isinstance(auth, Presenter) else None

    def concealed(self, peer: Peer, reply: ReplyT) -> ReplyT:
        presenter = self._presenter(peer)
        return presenter.conceal_in(reply) if presenter else reply

    def failures(self, peer: Peer) -> AbstractContextManager[None]:
        if peer.credential and (presenter := self._presenter(peer)):
            fix = f"It refused the credential in {peer.credential.variable}."
            return failures_of(peer.name, peer.url, presenter.conceal, fix)
        fix = "Register it, and give it a credential with `reach agents auth`."
        return failures_of(peer.name, peer.url, if_denied="" if peer.token else fix)

    def streaming(self, peer: Peer) -> Client:
        return self._client(peer, peer.url in self._mislabelled, streaming=True)

    def _client(self, peer: Peer, other_version: bool, streaming: bool = False) -> Client:
        key = (peer.url, peer.credential, other_version, streaming)
        if (made := self._clients.get(key)) and made[0] is peer.card:
            return made[1]
        config = ClientConfig(
            streaming=streaming,
            httpx_client=self._pools.http(peer.url, peer.credential),
            supported_protocol_bindings=_BINDINGS,
        )
        card = _relabelled(peer.card) if other_version else peer.card
        try:
            client = ClientFactory(config).create(card)
        except ValueError as error:
            message = f"{peer.name}'s card offers neither JSON-RPC nor HTTP+JSON."
            raise NotReceived("failed", message) from error
        self._clients[key] = peer.card, client
        return client


def _relabelled(card: AgentCard) -> AgentCard:
    other = AgentCard()
    other.CopyFrom(card)
    for interface in other.supported_interfaces:
        interface.protocol_version = _OTHER_VERSION.get(interface.protocol_version, "0.3")
    return other
