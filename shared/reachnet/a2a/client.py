"""The one pooled client for calling agents."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager, aclosing, suppress
from dataclasses import dataclass
from typing import TypeVar, cast

import httpx
from a2a.client import Client, ClientCallContext, ClientConfig, ClientFactory
from a2a.types import (
    AgentCard,
    CancelTaskRequest,
    GetTaskRequest,
    ListTasksRequest,
    Message,
    SendMessageRequest,
    StreamResponse,
    SubscribeToTaskRequest,
    Task,
    TaskState,
)
from google.protobuf.message import Message as Protobuf

from reachnet.a2a.addresses import located, require_origin
from reachnet.a2a.cards import is_ours
from reachnet.a2a.content import Content
from reachnet.a2a.credentials import Presenter
from reachnet.a2a.failures import NotReceived, NotUnderstood
from reachnet.a2a.failures import failures_of as failures_of
from reachnet.a2a.fetching import fetch_card
from reachnet.a2a.neighbours import pinned_context, reached_directly
from reachnet.a2a.parsing import parse_card
from reachnet.a2a.tasks import is_settled, status_of
from reachnet.contracts.credential import Credential
from reachnet.errors import NodeError, UsageError
from reachnet.home import Home
from reachnet.outbound.client import outbound_client
from reachnet.outbound.patience import Patience
from reachnet.outbound.policy import OutboundPolicy
from reachnet.telemetry.spans import trace_headers

REQUEST_SECONDS = 30.0
RECONNECT_SECONDS = 15.0
MAX_REPLY_BYTES = 128 * 2**20

_BINDINGS = ["JSONRPC", "HTTP+JSON"]
_OTHER_VERSION = {"0.3": "1.0", "1.0": "0.3"}

Progress = Callable[[Content], None]
ReplyT = TypeVar("ReplyT", bound=Protobuf)


@dataclass(frozen=True)
class Peer:
    name: str
    url: str
    card: AgentCard
    token: Callable[[], str] | None = None
    """Called for each request, since a grant may expire while a task works."""
    credential: Credential | None = None
    """For a third party, which is never given a `token` of this network."""
    known_as: str = ""
    """What a person gives `reach call` to reach it, if that is not its name."""


class AgentClient:
    """Failures are `NodeError`s, and requests that the agent refuses are `UsageError`s."""

    def __init__(self, patience: Patience | None = None) -> None:
        self._patience = patience
        self._home = Home.locate()
        self._with_failover: dict[str, httpx.AsyncClient] = {}
        self._pools: dict[tuple[str, Credential | None], httpx.AsyncClient] = {}
        self._mislabelled: set[str] = set()
        """Addresses that speak the other version than their card says."""

    def http(self, url: str, credential: Credential | None = None) -> httpx.AsyncClient:
        """The pool for one agent. It reaches only that origin and, for our own, its replicas."""
        if credential or not self._home.database_url:
            return self.pool(url, credential)
        if url not in self._with_failover:
            from reachnet.cluster.failover import failover_client

            self._with_failover[url] = failover_client(self._home, url, self.pool)
        return self._with_failover[url]

    def pool(self, url: str, credential: Credential | None = None) -> httpx.AsyncClient:
        """It reaches that origin only, whatever the card says."""
        if (url, credential) not in self._pools:
            pool = self._pools[url, credential] = outbound_client(
                OutboundPolicy.for_url(url),
                # An agent may be silent for as long as it works; callers set the deadline.
                timeout=httpx.Timeout(None, connect=5),
                max_response_bytes=MAX_REPLY_BYTES,
                max_connections=None,
                patience=self._patience,
                pinned=pinned_context,
            )
            if credential:
                pool.auth = Presenter(credential)
        return self._pools[url, credential]

    async def close(self) -> None:
        for pool in self._pools.values():
            await pool.aclose()

    async def card(self, name: str, url: str) -> AgentCard:
        """The card at an address, corrected. One that names another origin is refused."""
        card = located(parse_card((await fetch_card(self.http(url), name, url)).text), url)
        card = reached_directly(card, url)
        require_origin(card, url)
        return card

    async def call(self, peer: Peer, message: Message) -> Task:
        """Send a message, and return its task once that has ended or paused."""
        # Ours de-duplicate, so a lost reply costs nothing and one round trip will do.
        task = await self.send(peer, message, wait=is_ours(peer.card))
        return await self.follow(peer, task)

    async def send(self, peer: Peer, message: Message, wait: bool = False) -> Task:
        # Asked not to wait, some servers reply to an answer with the task still paused.
        wait = wait or bool(message.task_id and not is_ours(peer.card))
        request = SendMessageRequest(message=message)
        request.configuration.return_immediately = not wait
        request.configuration.history_length = 0
        context = _context(peer, patient=wait or not is_ours(peer.card))

        async def send(client: Client) -> StreamResponse:
            [reply] = [each async for each in client.send_message(request, context=context)]
            return reply

        reply = await self._ask(peer, send)
        return reply.task if reply.HasField("task") else _completed_by(reply.message)

    async def follow(self, peer: Peer, task: Task, progress: Progress = lambda _: None) -> Task:
        """The task once it has ended or paused. It outlasts a restart of the agent."""
        last_contact, pause = time.monotonic(), 0.02
        while not is_settled(task):
            try:
                async for status in self._watch(peer, task.id):
                    last_contact = time.monotonic()
                    progress(status)
                # Streams can drop or repeat events, so the stored task is the truth.
                task = await self.get(peer, task.id)
                last_contact = time.monotonic()
            except NodeError as error:
                if not error.transient or time.monotonic() - last_contact > RECONNECT_SECONDS:
                    raise
            if not is_settled(task):
                await asyncio.sleep(pause := min(pause * 2, 1))
        return task

    async def get(self, peer: Peer, task_id: str, with_history: bool = False) -> Task:
        request = GetTaskRequest(id=task_id, history_length=None if with_history else 0)
        return await self._ask(peer, lambda to: to.get_task(request, context=_context(peer)))

    async def cancel(self, peer: Peer, task_id: str) -> Task:
        request = CancelTaskRequest(id=task_id)
        return await self._ask(peer, lambda to: to.cancel_task(request, context=_context(peer)))

    async def tasks(self, peer: Peer, request: ListTasksRequest) -> AsyncIterator[Task]:
        while True:
            page = await self._ask(peer, lambda to: to.list_tasks(request, context=_context(peer)))
            for task in page.tasks:
                yield task
            if page.next_page_token in ("", request.page_token):
                return
            request.page_token = page.next_page_token

    async def _ask(self, peer: Peer, ask: Callable[[Client], Awaitable[ReplyT]]) -> ReplyT:
        """One request, made again in the other version of A2A if it was not understood."""
        doubted = peer.url in self._mislabelled
        for other_version in (doubted, not doubted):
            with suppress(NotUnderstood), self._failures(peer):
                reply = await ask(self._client(peer, other_version))
                (self._mislabelled.add if other_version else self._mislabelled.discard)(peer.url)
                return self._concealed(peer, reply)
        stated = peer.card.supported_interfaces[0]
        raise NotReceived(
            "invalid_result",
            f"{peer.name}'s card says A2A {stated.protocol_version} over {stated.protocol_binding}"
            f", but {peer.url} understood the call in neither 1.0 nor 0.3. Check the card.",
        )

    def _presenter(self, peer: Peer) -> Presenter | None:
        auth = self.http(peer.url, peer.credential).auth
        return auth if isinstance(auth, Presenter) else None

    def _concealed(self, peer: Peer, reply: ReplyT) -> ReplyT:
        presenter = self._presenter(peer)
        return presenter.conceal_in(reply) if presenter else reply

    def _failures(self, peer: Peer) -> AbstractContextManager[None]:
        if peer.credential and (presenter := self._presenter(peer)):
            fix = f"It refused the credential in {peer.credential.variable}."
            return failures_of(peer.name, peer.url, presenter.conceal, fix)
        fix = "Register it, and give it a credential with `reach agents auth`."
        return failures_of(peer.name, peer.url, if_denied="" if peer.token else fix)

    async def _watch(self, peer: Peer, task_id: str) -> AsyncIterator[Content]:
        if not peer.card.capabilities.streaming:
            return
        client = self._client(peer, peer.url in self._mislabelled, streaming=True)
        events = client.subscribe(
            SubscribeToTaskRequest(id=task_id), context=_context(peer, patient=True)
        )
        # A refusal means that the task has just ended; a broken stream is noticed by GetTask.
        with suppress(UsageError, NodeError), self._failures(peer):
            async with aclosing(cast(AsyncGenerator[StreamResponse], events)) as stream:
                async for event in stream:
                    task = Task(status=event.status_update.status)
                    task = event.task if event.HasField("task") else task
                    if is_settled(task):
                        return
                    yield status_of(self._concealed(peer, task))

    def _client(self, peer: Peer, other_version: bool, streaming: bool = False) -> Client:
        config = ClientConfig(
            streaming=streaming,
            httpx_client=self.http(peer.url, peer.credential),
            supported_protocol_bindings=_BINDINGS,
        )
        try:
            return ClientFactory(config).create(
                _relabelled(peer.card) if other_version else peer.card
            )
        except ValueError as error:
            message = f"{peer.name}'s card offers neither JSON-RPC nor HTTP+JSON."
            raise NotReceived("failed", message) from error


def _relabelled(card: AgentCard) -> AgentCard:
    other = AgentCard()
    other.CopyFrom(card)
    for interface in other.supported_interfaces:
        interface.protocol_version = _OTHER_VERSION.get(interface.protocol_version, "0.3")
    return other


def _context(peer: Peer, patient: bool = False) -> ClientCallContext:
    seconds = None if patient else REQUEST_SECONDS
    headers = {"Authorization": f"Bearer {peer.token()}"} if peer.token else {}
    return ClientCallContext(timeout=seconds, service_parameters=headers | trace_headers() or None)


def _completed_by(reply: Message) -> Task:
    task = Task(id=reply.task_id, context_id=reply.context_id)
    task.status.state = TaskState.TASK_STATE_COMPLETED
    task.artifacts.add(parts=reply.parts)
    return task
