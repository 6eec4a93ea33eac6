"""Bounds the requests that are open and the bytes of their bodies, before those are read."""

import asyncio

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from reachnet.a2a.serving.admission import SMALL_BYTES, Overloaded, no_room
from reachnet.a2a.serving.gate import HEALTH_PATH, refusal
from reachnet.settings import Limits

STALL_SECONDS = 30.0


class Intake:
    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self.app = app
        self._most_bytes = max(limits.held_bytes, limits.body_bytes)
        # Each running task may be waited for, followed and cancelled, all at once.
        self._most_open = max(3 * limits.active_tasks, 2 * limits.caller_connections)
        self._bytes = self._open = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        held = arrived = 0
        is_whole = False

        def hold(size: int) -> None:
            nonlocal held
            if size > max(held, SMALL_BYTES):
                if self._bytes - held + size > self._most_bytes:
                    raise Overloaded(f"{no_room(self._most_bytes)} Try again shortly.")
                self._bytes, held = self._bytes - held + size, size

        # Room is taken only once the gate asks for the body, which it does for a known caller.
        async def counted() -> Message:
            nonlocal arrived, is_whole
            if is_whole:
                return await receive()
            if not arrived:
                hold(int(Headers(scope=scope).get("content-length", 0)))
            message = await (_unless_stalled(receive) if held else receive())
            arrived += len(message.get("body", b""))
            is_whole = not message.get("more_body")
            hold(arrived)
            return message

        self._open += 1
        try:
            if self._open > self._most_open and scope["path"] != HEALTH_PATH:
                limit = f"The agent has its limit of {self._most_open:,} requests open."
                raise Overloaded(f"{limit} Try again shortly.")
            await self.app(scope, counted, send)
        except Overloaded as error:
            await refusal(429, str(error), error.retry_after)(scope, receive, send)
        finally:
            self._open -= 1
            self._bytes -= held


async def _unless_stalled(receive: Receive) -> Message:
    try:
        async with asyncio.timeout(STALL_SECONDS):
            return await receive()
    except TimeoutError:
        raise Overloaded(f"The body stopped for {STALL_SECONDS:g} s. Send it again.") from None
