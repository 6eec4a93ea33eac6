"""An httpx transport and client that keep to an outbound policy."""

import asyncio
import logging
import ssl
import zlib
from collections.abc import AsyncIterator, Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, partial
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpcore
import httpx

from reachnet.errors import NodeError
from reachnet.outbound.patience import Patience, PatientTransport
from reachnet.outbound.policy import OutboundPolicy, origin_of
from reachnet.outbound.resolving import Resolver, checked_addresses, system_resolver
from reachnet.outbound.streams import Stream

MAX_RESPONSE_BYTES = 32 * 2**20
MAX_REDIRECTS = 5

_SECONDS_BEFORE_NEXT_ADDRESS = 2.0
_FIRST_ORIGIN = "reachnet.first_origin"
# A credential can go by any name, so only these follow a redirect to another origin.
_HARMLESS_HEADERS = frozenset(
    {"accept", "content-length", "content-type", "host", "transfer-encoding", "user-agent"}
)

Pinned = Callable[[httpx.URL], ssl.SSLContext | None]
"""Gives the trust for an address, where that is not the usual authorities'."""

# httpx logs every address in full, and an address can be a secret.
logging.getLogger("httpx").setLevel(logging.WARNING)
logging.getLogger("httpcore").setLevel(logging.WARNING)


def outbound_client(
    policy: OutboundPolicy,
    *,
    timeout: httpx.Timeout | float | None = 30.0,
    headers: Mapping[str, str] | None = None,
    follow_redirects: bool = True,
    max_response_bytes: int = MAX_RESPONSE_BYTES,
    max_connections: int | None = 100,
    resolver: Resolver = system_resolver,
    patience: Patience | None = None,
    pinned: Pinned | None = None,
) -> httpx.AsyncClient:
    """Besides httpx's errors, a request raises `NodeError`: `denied` or `too_large`."""
    transport = OutboundTransport(policy, max_response_bytes, max_connections, resolver, pinned)
    return httpx.AsyncClient(
        transport=PatientTransport(transport, patience) if patience else transport,
        timeout=timeout,
        headers=headers,
        follow_redirects=follow_redirects,
        max_redirects=MAX_REDIRECTS,
        # A client serves many callers, so it keeps no cookie.
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        trust_env=False,
    )


class OutboundTransport(httpx.AsyncBaseTransport):
    def __init__(
        self,
        policy: OutboundPolicy,
        max_response_bytes: int = MAX_RESPONSE_BYTES,
        max_connections: int | None = 100,
        resolver: Resolver = system_resolver,
        pinned: Pinned | None = None,
    ) -> None:
        self._pinned = pinned
        self._new_pool = partial(_Pool, _CheckedNetwork(policy, resolver), max_connections)
        self._max_response_bytes = max_response_bytes
        # One for each kind of trust, so that plain HTTP never waits for certificates to load.
        self._pools: dict[ssl.SSLContext | None, _Pool] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        origin = origin_of(request.url)
        # httpx hands a request's extensions on to its redirects.
        if request.extensions.setdefault(_FIRST_ORIGIN, origin) != origin:
            for name in set(request.headers) - _HARMLESS_HEADERS:
                del request.headers[name]
        request.headers["Accept-Encoding"] = "gzip"
        tls = None
        if request.url.scheme == "https":
            tls = (self._pinned(request.url) if self._pinned else None) or _tls_context()
        if tls not in self._pools:
            self._pools[tls] = self._new_pool(tls)
        response = await self._pools[tls].handle_async_request(request)
        assert isinstance(response.stream, httpx.AsyncByteStream)
        # httpx would unpack without a bound, so it is handed the body already unpacked.
        encoding = response.headers.pop("Content-Encoding", "identity").lower()
        response.stream = _BoundedBody(response.stream, encoding, self._max_response_bytes)
        return response

    async def aclose(self) -> None:
        for pool in self._pools.values():
            await pool.aclose()


class _CheckedNetwork(httpcore.AsyncNetworkBackend):
    def __init__(self, policy: OutboundPolicy, resolver: Resolver) -> None:
        self._policy = policy
        self._resolver = resolver

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,  # noqa: ASYNC109 - httpcore's signature
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        try:
            async with asyncio.timeout(timeout):
                *earlier, last = await checked_addresses(self._policy, host, port, self._resolver)
        except OSError as error:
            raise httpcore.ConnectError("The host's name did not resolve.") from error
        for address in earlier:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await Stream.to(address, port, _SECONDS_BEFORE_NEXT_ADDRESS)
        return await Stream.to(last, port, timeout)


class _Pool(httpx.AsyncHTTPTransport):
    """httpx's own transport, whose constructor takes no network backend."""

    def __init__(
        self, network: _CheckedNetwork, max_connections: int | None, tls: ssl.SSLContext | None
    ) -> None:
        self._pool = httpcore.AsyncConnectionPool(
            tls, max_connections=max_connections, keepalive_expiry=4, network_backend=network
        )


class _BoundedBody(httpx.AsyncByteStream):
    def __init__(self, body: httpx.AsyncByteStream, encoding: str, limit: int) -> None:
        self._body = body
        self._is_packed = encoding in ("gzip", "x-gzip", "deflate")
        self._limit = limit

    async def __aiter__(self) -> AsyncIterator[bytes]:
        unpacker = zlib.decompressobj(zlib.MAX_WBITS | 32)
        received = unpacked = 0
        async for chunk in self._body:
            received += len(chunk)
            if self._is_packed:
                try:
                    chunk = unpacker.decompress(chunk, self._limit - unpacked + 1)
                except zlib.error as error:
                    raise httpx.DecodingError("The reply's compression is broken.") from error
            unpacked += len(chunk)
            if max(received, unpacked) > self._limit:
                raise NodeError("too_large", f"A reply is over the limit of {self._limit:,} bytes.")
            yield chunk
        if self._is_packed and received and (not unpacker.eof or unpacker.unused_data):
            raise httpx.DecodingError("The reply is not one whole compressed stream.")

    async def aclose(self) -> None:
        await self._body.aclose()


@cache
def _tls_context() -> ssl.SSLContext:
    return httpx.create_ssl_context()
