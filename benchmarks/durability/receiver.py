"""The far end of every delivery. It counts what arrives, and de-duplicates nothing."""

import asyncio
import json
import random
import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

_LONGEST_DELAY = 0.15


class Receiver:
    def __init__(self, chance: random.Random) -> None:
        self.received: Counter[str] = Counter()
        """By an action's ticket, or by a report's goal."""
        self.ambush: Callable[[int], None] | None = None
        """Called once, with the sender's port, between a delivery's arrival and the reply."""
        self._chance = chance

    async def __aenter__(self) -> "Receiver":
        self._server = await asyncio.start_server(self._take, "127.0.0.1", 0)
        self.host = f"127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        self._server.close()

    async def _take(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError, asyncio.IncompleteReadError):
            head = await reader.readuntil(b"\r\n\r\n")
            length = int(re.findall(rb"(?i)content-length: (\d+)", head)[0])
            body = json.loads(await reader.readexactly(length))
            self.received[body.get("ticket") or body["goal"]] += 1
            if ambush := self.ambush:
                self.ambush = None
                ambush(writer.get_extra_info("peername")[1])
            # A slow reply widens the moment in which it has arrived and the sender cannot know.
            await asyncio.sleep(self._chance.uniform(0, _LONGEST_DELAY))
            writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{}")
            await writer.drain()
        writer.close()
