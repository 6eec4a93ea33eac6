"""The one pooled client for calling agents."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import aclosing, suppress
from typing import cast

from a2a.client import Client, ClientCallContext
from a2a.types import (
    AgentCard,
    CancelTaskRequest,
    GetTaskRequest,
    ListTasksRequest,
    Message,
    SendMessageRequest,
    SendMessageResponse,
    StreamResponse,
    SubscribeToTaskRequest,
    Task,
    TaskState,
)

from reachnet.a2a.addresses import located, require_origin
from reachnet.a2a.cards import is_ours
from reachnet.a2a.content import Content
from reachnet.a2a.dialects import Dialects
from reachnet.a2a.fetching import fetch_card
from reachnet.a2a.neighbours import reached_directly
from reachnet.a2a.parsing import parse_card
from reachnet.a2a.peer import Peer
from reachnet.a2a.pools import Pools
from reachnet.a2a.shortcut import Shortcut
from reachnet.a2a.tasks import is_settled, status_of
from reachnet.errors import NodeError, UsageError
from reachnet.outbound.patience import Patience

REQUEST_SECONDS = 30.0
RECONNECT_SECONDS = 15.0


Progress = Callable[[Content], None]


class AgentClient(Pools):
    """Failures are `NodeError`s, and requests that the agent refuses are `UsageError`s."""

    def __init__(self, patience: Patience | None = None) -> None:
        super().__init__(patience)
        self._dialects = Dialects(self)
        self._ask = self._dialects.ask
        self._shortcut = Shortcut(self._home)

    async def close(self) -> None:
        await self._shortcut.close()
        await super().close()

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

    async def call_neighbour(self, peer: Peer, message: Message) -> Task:
        """As `call`, for an agent of this home and a message that has an idempotency key."""
        if reply := await self._shortcut.send(peer, _request(message, wait=True)):
            return await self.follow(peer, _task_in(reply))
        return await self.call(peer, message)

    async def send(self, peer: Peer, message: Message, wait: bool = False) -> Task:
        # Asked not to wait, some servers reply to an answer with the task still paused.
        wait = wait or bool(message.task_id and not is_ours(peer.card))
        request = _request(message, wait)
        context = _context(peer, patient=wait or not is_ours(peer.card))

        async def send(client: Client) -> Task:
            [reply] = [each async for each in client.send_message(request, context=context)]
            return _task_in(reply)

        return await self._ask(peer, send)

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

    async def _watch(self, peer: Peer, task_id: str) -> AsyncIterator[Content]:
        if not peer.card.capabilities.streaming:
            return
        client = self._dialects.streaming(peer)
        events = client.subscribe(
            SubscribeToTaskRequest(id=task_id), context=_context(peer, patient=True)
        )
        # A refusal means that the task has just ended; a broken stream is noticed by GetTask.
        with suppress(UsageError, NodeError), self._dialects.failures(peer):
            async with aclosing(cast(AsyncGenerator[StreamResponse], events)) as stream:
                async for event in stream:
                    task = Task(status=event.status_update.status)
                    task = event.task if event.HasField("task") else task
                    if is_settled(task):
                        return
                    yield status_of(self._dialects.concealed(peer, task))


def _context(peer: Peer, patient: bool = False) -> ClientCallContext:
    seconds = None if patient else REQUEST_SECONDS
    return ClientCallContext(timeout=seconds, service_parameters=peer.headers() or None)


def _request(message: Message, wait: bool) -> SendMessageRequest:
    request = SendMessageRequest(message=message)
    request.configuration.return_immediately = not wait
    request.configuration.history_length = 0
    return request


def _task_in(reply: SendMessageResponse | StreamResponse) -> Task:
    return reply.task if reply.HasField("task") else _completed_by(reply.message)


def _completed_by(reply: Message) -> Task:
    task = Task(id=reply.task_id, context_id=reply.context_id)
    task.status.state = TaskState.TASK_STATE_COMPLETED
    task.artifacts.add(parts=reply.parts)
    return task
