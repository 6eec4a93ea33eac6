"""The effects that are under way, so that a process can stop without leaving one in doubt."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext, suppress

from reachnet.nodes.definition import NodeDefinition


class Effects:
    def __init__(self) -> None:
        self._under_way = 0
        self._allowed, self._none = asyncio.Event(), asyncio.Event()
        self._allowed.set()
        self._none.set()

    def guarding(self, node: NodeDefinition | None) -> AbstractAsyncContextManager[None]:
        """Held from before a call is recorded until its result is."""
        # An agent's task goes on without us, and is followed again after a restart.
        is_effect = node and node.type != "agent" and node.has_effects
        return self._one() if is_effect else nullcontext()

    @asynccontextmanager
    async def _one(self) -> AsyncIterator[None]:
        await self._allowed.wait()
        self._under_way += 1
        self._none.clear()
        try:
            yield
        finally:
            self._under_way -= 1
            if not self._under_way:
                self._none.set()

    async def finish(self, seconds: float) -> None:
        """Wait for those under way. Later ones wait in turn, to run when their task is resumed."""
        self._allowed.clear()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._none.wait(), seconds)

    def allow(self) -> None:
        self._allowed.set()
