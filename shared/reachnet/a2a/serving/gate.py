"""What every request passes first: the bearer token, the caller's limits, then the body limit."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Protocol

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.routing import BaseRoute, Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reachnet.a2a.addresses import CARD_PATHS
from reachnet.a2a.serving.admission import Overloaded, RequestLimits, refusals
from reachnet.errors import ReachError, StoreError
from reachnet.identity.authenticating import Authenticator, Unauthenticated
from reachnet.identity.caller import Caller
from reachnet.runtime import Runtime

HEALTH_PATH = "/healthz"
PUBLIC_PATHS = (*CARD_PATHS, HEALTH_PATH)
REVOKES = "reachnet.revokes"
"""Marks a request that revokes tokens, and so is answered even if its own is among them."""


def refusal(status: int, message: str, retry_after: int | None = None) -> JSONResponse:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if retry_after:
        headers["Retry-After"] = str(retry_after)
    return JSONResponse({"error": {"code": status, "message": message}}, status, headers)


def _refusal_for(error: ReachError) -> JSONResponse:
    if isinstance(error, Overloaded):
        return refusal(429, str(error), error.retry_after)
    return refusal(401 if isinstance(error, Unauthenticated) else 503, str(error))


class Site(Protocol):
    """Pages for browsers, which find out for themselves who calls."""

    @property
    def routes(self) -> Sequence[BaseRoute]: ...

    def serve(
        self, gate: "Gate", scope: Scope, receive: Receive, send: Send
    ) -> Awaitable[None]: ...


class Entrance(BaseRoute):
    """Gives every request under a path to a site, and to no other route, with or without a token.

    So a site's cookie opens nothing else. The site is made when it is first asked for.
    """

    def __init__(self, path: str, site: Callable[[], Site]) -> None:
        self.path = path
        self.site = cache(site)

    @property
    def routes(self) -> Sequence[BaseRoute]:
        return self.site().routes

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        return Match.NONE, {}  # The gate has taken all that would.


class Gate:
    def __init__(self, app: ASGIApp, runtime: Runtime) -> None:
        self.app = app
        self.authenticator = Authenticator(runtime)
        self._entrances = [r for r in getattr(app, "routes", ()) if isinstance(r, Entrance)]
        self._limits = RequestLimits(runtime.settings.limits)
        self._max_bytes = runtime.settings.limits.body_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["path"] in PUBLIC_PATHS and scope["method"] in ("GET", "HEAD"):
            return await self.app(scope, receive, send)
        for entrance in self._entrances:
            if f"{scope['path']}/".startswith(f"{entrance.path}/"):
                return await entrance.site().serve(self, scope, receive, send)
        authorization = Headers(scope=scope).get("authorization", "")
        reply = _Reply(scope, receive, send, self.authenticator)
        try:
            caller = scope["auth"] = await self.authenticator.caller(authorization)
            reply.revocable = authorization if caller.token_id else ""
            with self.place(caller):
                await self._pass_on(scope, receive, reply)
        except (Unauthenticated, Overloaded, StoreError) as error:
            await reply.refuse(error)

    def place(self, caller: Caller) -> AbstractContextManager[None]:
        """Held while a request is open. Raises `Overloaded` past the caller's limits."""
        return self._limits.place(caller) if caller.token_id else nullcontext()

    async def _pass_on(self, scope: Scope, receive: Receive, reply: "_Reply") -> None:
        try:
            body = await read_within(Request(scope, receive), self._max_bytes)
        except ClientDisconnect:
            return None
        if body is None:
            message = (
                f"The request is over the limit of {self._max_bytes:,} bytes. "
                "Send less, or raise limits.body_bytes in reach.toml."
            )
            return await refusal(413, message)(scope, receive, reply.send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        refusals.set(reply.refusals)
        return await self.app(scope, replay, reply.send)


async def read_within(request: Request, max_bytes: int) -> bytes | None:
    """The body, or none if it is longer."""
    if int(request.headers.get("content-length", 0)) > max_bytes:
        return None
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > max_bytes:
            return None
    return bytes(body)


class _Reply:
    """Holds a reply's status back until its first bytes, since a stream may yet be refused."""

    def __init__(
        self, scope: Scope, receive: Receive, send: Send, authenticator: Authenticator
    ) -> None:
        self.refusals: list[Overloaded] = []
        self.revocable = ""
        """A named token's header. A reply that outlasts the token is cut off."""
        self._scope, self._receive, self._send = scope, receive, send
        self._authenticator = authenticator
        self._head: Message | None = None
        self._begun = self._refused = False

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            self._head = message
        elif error := self.refusals[0] if self.refusals else await self._lapse():
            await self.refuse(error)
        elif not self._refused:
            if self._head and not self._begun:
                self._begun = True
                await self._send(self._head)
            await self._send(message)

    async def refuse(self, error: ReachError) -> None:
        if self._refused:
            return
        self._refused = True
        if self._begun:
            await self._send({"type": "http.response.body"})
        else:
            await _refusal_for(error)(self._scope, self._receive, self._send)

    async def _lapse(self) -> ReachError | None:
        try:
            if self.revocable and not self._scope.get(REVOKES):
                await self._authenticator.caller(self.revocable)
        except (Unauthenticated, StoreError) as error:
            return error
        return None
