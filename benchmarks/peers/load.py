"""Callers that send one A2A message after another, and check each reply."""

import asyncio
import json
import re
import statistics
import time
from dataclasses import dataclass
from uuid import uuid4

import uvloop

TOKEN = "benchmark"


@dataclass(frozen=True)
class Load:
    per_second: float
    median_seconds: float


def apply_load(port: int, callers: int, seconds: float, text: str, expected: str) -> Load:
    """A reply counts only if its task completed and holds `expected`."""

    async def together() -> list[list[float]]:
        until = started + seconds
        return await asyncio.gather(*(_call(port, text, expected, until) for _ in range(callers)))

    started = time.perf_counter()
    waits = [wait for caller in uvloop.run(together()) for wait in caller]
    return Load(len(waits) / (time.perf_counter() - started), statistics.median(waits))


async def _call(port: int, text: str, expected: str, until: float) -> list[float]:
    """Speaks HTTP by hand, since an HTTP library here would cost more CPU than some servers do."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    waits = []
    while (sent := time.perf_counter()) < until:
        writer.write(_request(text))
        head = await reader.readuntil(b"\r\n\r\n")
        reply = await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
        if b"TASK_STATE_COMPLETED" not in reply or expected.encode() not in reply:
            raise SystemExit(f"A task did not complete: {reply[:1000]!r}")
        waits.append(time.perf_counter() - sent)
    writer.close()
    return waits


def _request(text: str) -> bytes:
    message = {"messageId": uuid4().hex, "role": "ROLE_USER", "parts": [{"text": text}]}
    call = {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}}
    body = json.dumps(call)
    headers = f"Host: 127.0.0.1\r\nAuthorization: Bearer {TOKEN}\r\nA2A-Version: 1.0"
    sizes = f"Content-Type: application/json\r\nContent-Length: {len(body)}"
    return f"POST / HTTP/1.1\r\n{headers}\r\n{sizes}\r\n\r\n{body}".encode()
