"""A sandbox's only way out: an HTTP proxy that keeps to the outbound policy."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from reachnet.errors import NodeError
from reachnet.outbound.policy import OutboundPolicy
from reachnet.outbound.resolving import Resolver, checked_addresses

PORT = 3128
VARIABLES = {
    **dict.fromkeys(
        ("http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"), f"http://127.0.0.1:{PORT}"
    ),
    "NODE_USE_ENV_PROXY": "1",
}
MAX_CONNECTIONS = 32

_HEAD_END = b"\r\n\r\n"
_DROPPED_HEADERS = ("connection:", "proxy-", "host:")
_CHUNK_BYTES = 64 * 1024

_log = logging.getLogger(__name__)

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]
Count = Callable[[int], None]
"""Is told of the bytes that come in, and raises `NodeError` to end the connection."""


@dataclass(frozen=True)
class ProxyRequest:
    host: str
    port: int
    forwarded_head: bytes | None
    """None for a tunnel."""


def parse_request(head: bytes) -> ProxyRequest:
    line, *headers = head.removesuffix(_HEAD_END).decode("latin-1").split("\r\n")
    method, target, version = line.split(" ")
    parts = urlsplit(f"//{target}" if method == "CONNECT" else target)
    if not parts.hostname or (method != "CONNECT" and parts.scheme != "http"):
        raise ValueError("Not a request for a proxy.")
    if method == "CONNECT":
        return ProxyRequest(parts.hostname, parts.port or 443, None)
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    kept = [header for header in headers if not header.lower().startswith(_DROPPED_HEADERS)]
    # One request a connection, since the next could be for another host.
    own = [f"Host: {parts.netloc.rpartition('@')[2]}", "Connection: close"]
    forwarded = "\r\n".join([f"{method} {path} {version}", *own, *kept]).encode("latin-1")
    return ProxyRequest(parts.hostname, parts.port or 80, forwarded + _HEAD_END)


class Proxy:
    def __init__(
        self, name: str, policy: OutboundPolicy, resolver: Resolver, count: Count = lambda _: None
    ) -> None:
        self._count = count
        self._name = name
        self._policy = policy
        self._resolver = resolver

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[int]:
        """Gives the descriptor on which the doorway is to send its listening socket."""
        outside, inside = socket.socketpair()
        with outside, inside:
            serving = asyncio.create_task(self._serve(outside))
            try:
                yield inside.fileno()
            finally:
                serving.cancel()
                await asyncio.wait([serving])

    @asynccontextmanager
    async def on_loopback(self) -> AsyncIterator[str]:
        """For a client outside any sandbox. Gives the proxy's address."""
        async with self.serving() as descriptor:
            with (
                socket.create_server(("127.0.0.1", 0)) as listener,
                socket.fromfd(descriptor, socket.AF_UNIX, socket.SOCK_STREAM) as channel,
            ):
                socket.send_fds(channel, [b"."], [listener.fileno()])
                yield f"http://127.0.0.1:{listener.getsockname()[1]}"

    async def _serve(self, channel: socket.socket) -> None:
        loop, sent = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(channel.fileno(), sent.set)
        try:
            await sent.wait()
        finally:
            loop.remove_reader(channel.fileno())
        _, [descriptor], *_ = socket.recv_fds(channel, 1, 1)
        slots = asyncio.Semaphore(MAX_CONNECTIONS)
        with socket.socket(fileno=descriptor) as listener:
            listener.set_inheritable(False)
            listener.setblocking(False)
            async with asyncio.TaskGroup() as relays:
                while await slots.acquire():
                    connection, _ = await loop.sock_accept(listener)
                    relay = relays.create_task(self._relay(connection))
                    relay.add_done_callback(lambda _: slots.release())

    async def _relay(self, connection: socket.socket) -> None:
        reader, writer = await asyncio.open_connection(sock=connection)
        with closing(writer), suppress(OSError, EOFError, asyncio.LimitOverrunError):
            try:
                request = parse_request(await reader.readuntil(_HEAD_END))
                remote_reader, remote_writer = await self._connect(request)
            except NodeError as refusal:
                _log.warning("%s was refused a connection: %s", self._name, refusal)
                writer.write(_reply("403 Forbidden"))
            except (ValueError, OSError):
                writer.write(_reply("502 Bad Gateway"))
            else:
                with closing(remote_writer):
                    if request.forwarded_head:
                        remote_writer.write(request.forwarded_head)
                    else:
                        writer.write(b"HTTP/1.1 200 Connection established" + _HEAD_END)
                    await asyncio.gather(
                        _copy(reader, remote_writer), _copy(remote_reader, writer, self._count)
                    )

    async def _connect(self, request: ProxyRequest) -> Streams:
        host, port = request.host, request.port
        *earlier, last = await checked_addresses(self._policy, host, port, self._resolver)
        for address in earlier:
            with suppress(OSError):
                return await asyncio.wait_for(asyncio.open_connection(address, port), 2)
        return await asyncio.open_connection(last, port)


async def _copy(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, count: Count = lambda _: None
) -> None:
    try:
        while chunk := await reader.read(_CHUNK_BYTES):
            count(len(chunk))
            writer.write(chunk)
            await writer.drain()
        writer.write_eof()
    except (OSError, NodeError, RuntimeError):  # uvloop raises the last for a closed connection.
        writer.close()


def _reply(status: str) -> bytes:
    return f"HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close".encode() + _HEAD_END
