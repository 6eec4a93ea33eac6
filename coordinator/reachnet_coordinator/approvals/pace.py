"""How often the desk goes round. Each round asks every worker, so few are made while goals wait."""

import asyncio
import time
from contextlib import suppress

BRISK_SECONDS = 1.0
SLOW_SECONDS = 5.0


class Pace:
    def __init__(self, expire_seconds: float) -> None:
        # An approval with a short life must still expire about on time.
        self._slow = min(SLOW_SECONDS, expire_seconds / 10)
        self._brisk_until = time.monotonic() + SLOW_SECONDS
        self._stirred = asyncio.Event()

    def quicken(self) -> None:
        self._brisk_until = time.monotonic() + SLOW_SECONDS
        self._stirred.set()

    async def wait(self) -> None:
        if time.monotonic() >= self._brisk_until:
            self._stirred.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stirred.wait(), self._slow - BRISK_SECONDS)
        # Also after a stir, which comes just before the change is committed.
        await asyncio.sleep(BRISK_SECONDS)
