"""Sends a request again when HTTP 429 says how long to wait."""

import asyncio
import random
import time
from collections.abc import Callable
from dataclasses import dataclass

import httpx

from reachnet.outbound.failures import seconds_to_wait

_SHORTEST_SECONDS = 0.2


@dataclass(frozen=True)
class Patience:
    seconds: float = 300
    """For one request in all. A wait that would pass this is not begun."""
    tell: Callable[[], None] = lambda: None
    """Called as a request first has to wait."""


class PatientTransport(httpx.AsyncBaseTransport):
    def __init__(self, transport: httpx.AsyncBaseTransport, patience: Patience) -> None:
        self._transport = transport
        self._patience = patience

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        deadline, has_waited = time.monotonic() + self._patience.seconds, False
        while True:
            response = await self._transport.handle_async_request(request)
            if response.status_code != httpx.codes.TOO_MANY_REQUESTS:
                return response
            asked = seconds_to_wait(response.headers.get("Retry-After", ""), time.time())
            if asked is None or time.monotonic() + asked > deadline:
                return response
            await response.aclose()
            if not has_waited:
                self._patience.tell()
            has_waited = True
            # Spread out, so that those who were refused together do not return together.
            await asyncio.sleep(max(asked, _SHORTEST_SECONDS) + random.uniform(0, 0.25))

    async def aclose(self) -> None:
        await self._transport.aclose()
