"""The routes that the command line calls, called in process as the person who is signed in.

So each scope and each rule of ownership is enforced where it is for every other client.
"""

from typing import TypeVar
from urllib.parse import quote

import httpx
from a2a.types import AgentCard, Message, SendMessageRequest, SendMessageResponse, Task
from google.protobuf.json_format import MessageToJson, Parse
from pydantic import BaseModel
from starlette.types import ASGIApp, Receive, Scope, Send

from reachnet.a2a.addresses import CARD_PATHS
from reachnet.a2a.operating import read_reply
from reachnet.errors import ReachError
from reachnet.identity.caller import Caller

T = TypeVar("T")


class Refused(ReachError):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def segment(name: str) -> str:
    """One step of a path. Dots are escaped, since ".." would name the whole collection."""
    return quote(name, safe="").replace(".", "%2E")


class Services:
    def __init__(self, app: ASGIApp, caller: Caller) -> None:
        async def as_caller(scope: Scope, receive: Receive, send: Send) -> None:
            await app({**scope, "auth": caller}, receive, send)

        self._transport = httpx.ASGITransport(as_caller)

    async def ask(self, method: str, path: str, reply: type[T], body: BaseModel | None = None) -> T:
        content = await self._call(method, path, body.model_dump_json() if body else "")
        return read_reply(reply, content)

    async def tell(self, method: str, path: str, body: BaseModel | None = None) -> None:
        await self._call(method, path, body.model_dump_json() if body else "")

    async def send(self, message: Message) -> Task:
        request = SendMessageRequest(message=message)
        request.configuration.return_immediately = True
        request.configuration.history_length = 0
        content = await self._call("POST", "/message:send", MessageToJson(request))
        return Parse(content, SendMessageResponse()).task

    async def card(self) -> AgentCard:
        return Parse(await self._call("GET", CARD_PATHS[0]), AgentCard())

    async def progress(self, task_id: str) -> Task:
        return Parse(await self._call("GET", f"/tasks/{segment(task_id)}?historyLength=0"), Task())

    async def _call(self, method: str, path: str, body: str = "") -> bytes:
        headers = {"A2A-Version": "1.0", "Content-Type": "application/json"}
        request = httpx.Request(method, f"http://coordinator{path}", headers=headers, content=body)
        response = await self._transport.handle_async_request(request)
        await response.aread()
        if response.is_success:
            return response.content
        is_ours = "json" in response.headers.get("content-type", "")
        reason = response.json()["error"]["message"] if is_ours else response.reason_phrase
        raise Refused(response.status_code, reason)
