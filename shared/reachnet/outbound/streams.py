"""httpcore's connections, on asyncio's own streams.

Its stock ones cost a third of a request, since the pool polls every idle socket twice for each,
and under uvloop they crash on one that was reset.
"""

import asyncio
import select
import ssl
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Self

import httpcore

_TRUSTED_SECONDS = 0.05
_BUFFERED_BYTES = 2**16


class Stream(httpcore.AsyncNetworkStream):
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._sound_at = time.monotonic()

    @classmethod
    async def to(cls, address: str, port: int, seconds: float | None) -> Self:
        async with _within(seconds, httpcore.ConnectTimeout, httpcore.ConnectError):
            return cls(*await asyncio.open_connection(address, port))

    async def read(self, max_bytes: int, timeout: float | None = None) -> bytes:  # noqa: ASYNC109
        async with _within(timeout, httpcore.ReadTimeout, httpcore.ReadError):
            return await self._reader.read(max_bytes)

    async def write(self, buffer: bytes, timeout: float | None = None) -> None:  # noqa: ASYNC109
        if self._writer.is_closing():
            raise httpcore.WriteError("The connection is closed.")
        self._writer.write(buffer)
        if self._writer.transport.get_write_buffer_size() > _BUFFERED_BYTES:
            async with _within(timeout, httpcore.WriteTimeout, httpcore.WriteError):
                await self._writer.drain()

    async def aclose(self) -> None:
        self._writer.transport.abort()
        await asyncio.sleep(0)  # The loop closes the socket.

    async def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,  # noqa: ASYNC109
    ) -> Self:
        try:
            async with _within(timeout, httpcore.ConnectTimeout, httpcore.ConnectError):
                await self._writer.start_tls(ssl_context, server_hostname=server_hostname)
        except BaseException:
            self._writer.transport.abort()
            raise
        return self

    def get_extra_info(self, info: str) -> object:
        # The pool discards an idle connection that is readable.
        return self._is_spent() if info == "is_readable" else self._writer.get_extra_info(info)

    def _is_spent(self) -> bool:
        if self._writer.is_closing() or self._reader.at_eof():
            return True
        # The loop has not heard of a hang-up if it has been kept busy.
        if (now := time.monotonic()) - self._sound_at < _TRUSTED_SECONDS:
            return False
        self._sound_at = now
        poll = select.poll()
        poll.register(self._writer.get_extra_info("socket").fileno(), select.POLLIN)
        return bool(poll.poll(0))


@asynccontextmanager
async def _within(
    seconds: float | None, late: type[Exception], broken: type[Exception]
) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except TimeoutError as error:
        raise late from error
    except OSError as error:
        raise broken(str(error)) from error
