"""Serves an agent on a loopback port, in the test's own event loop."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass

import httpx
from a2a.client import Client, ClientConfig, ClientFactory
from a2a.types import AgentCard, AgentSkill, Message, Part, Role, SendMessageRequest

from reachnet.a2a.agent import Agent, Assignment, Failed
from reachnet.a2a.content import Content
from reachnet.a2a.serving.server import serve
from reachnet.identity.tokens import operator_token, share_operator_hash
from reachnet.listening import listen, url_of
from reachnet.runtime import Runtime

Handle = Callable[[Assignment], Awaitable[Content | Failed]]


class Scripted(Agent):
    def __init__(self, runtime: Runtime, handle: Handle, skill: str = "echo") -> None:
        super().__init__(runtime)
        self._handle = handle
        self.card = AgentCard(
            name=runtime.name,
            description="Does what the test says.",
            version="1",
            default_input_modes=["text/plain"],
            default_output_modes=["text/plain"],
            skills=[AgentSkill(id=skill, name=skill, description=skill, tags=[skill])],
        )

    async def handle(self, assignment: Assignment) -> Content | Failed:
        return await self._handle(assignment)


@dataclass
class Served:
    url: str
    http: httpx.AsyncClient
    """Sends the operator's token."""

    async def client(self, binding: str = "JSONRPC", streaming: bool = False) -> Client:
        return await stock_client(self.http, self.url, binding, streaming)


@asynccontextmanager
async def served(agent: Agent) -> AsyncIterator[Served]:
    runtime, stop, ready = agent.runtime, asyncio.Event(), asyncio.Event()
    share_operator_hash(runtime.home, is_temporary=True)
    listener = listen(0, runtime.name)
    url = url_of(listener)
    claim = runtime.home.claim(runtime.name, url)
    serving = asyncio.create_task(serve(agent, listener, stop, ready.set))
    try:
        await ready.wait()
        async with bearing(operator_token(runtime.home), url) as http:
            yield Served(url, http)
    finally:
        stop.set()
        await serving
        claim.close()


def bearing(token: str, url: str = "") -> httpx.AsyncClient:
    headers = {"Authorization": f"Bearer {token}", "A2A-Version": "1.0"}
    return httpx.AsyncClient(base_url=url, headers=headers, timeout=60, verify=False)


async def stock_client(
    http: httpx.AsyncClient, url: str, binding: str = "JSONRPC", streaming: bool = False
) -> Client:
    config = ClientConfig(streaming, httpx_client=http, supported_protocol_bindings=[binding])
    return await ClientFactory(config).create_from_url(url)


def saying(text: str, *more: Part, task: str = "", key: str = "", wait: bool = True):
    parts = [Part(text=text), *more]
    message = Message(message_id="same-id", role=Role.ROLE_USER, task_id=task, parts=parts)
    if key:
        message.metadata["idempotencyKey"] = key
    return SendMessageRequest(message=message, configuration={"return_immediately": not wait})


async def send(client: Client, request: SendMessageRequest):
    [reply] = [reply async for reply in client.send_message(request)]
    return reply.task
