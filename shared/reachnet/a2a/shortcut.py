"""The quick way to an agent of this home: protobuf's own encoding, over a native HTTP client.

JSON-RPC through httpx is a fifth of what a goal costs. It stays the way to everyone else, and the
one place where failures are read: whatever fails here is sent again that way.
"""

from functools import cached_property
from io import BytesIO
from typing import TYPE_CHECKING

from a2a.types import SendMessageRequest, SendMessageResponse
from google.protobuf.message import DecodeError

from reachnet.a2a.cards import is_ours
from reachnet.a2a.peer import Peer
from reachnet.a2a.pools import CONNECT_SECONDS, MAX_REPLY_BYTES
from reachnet.home import Home

if TYPE_CHECKING:
    from aiohttp import ClientResponse, ClientSession

BINARY_PATH = "/message.pb"
BINARY_TYPE = "application/x-protobuf"


class Shortcut:
    def __init__(self, home: Home) -> None:
        # Failing over between machines, and pinning certificates, are done in httpx's transports.
        self._is_open = not home.database_url

    async def send(self, peer: Peer, request: SendMessageRequest) -> SendMessageResponse | None:
        """None if the request is to go the usual way, which its idempotency key makes safe."""
        if not (self._is_open and peer.url.startswith("http://") and is_ours(peer.card)):
            return None
        from aiohttp import ClientError

        url, body = peer.url.rstrip("/") + BINARY_PATH, BytesIO(request.SerializeToString())
        try:
            async with self._session.post(
                url, data=body, headers=peer.headers(), allow_redirects=False
            ) as response:
                return await _reply_in(response)
        except (ClientError, DecodeError):
            return None

    async def close(self) -> None:
        if "_session" in vars(self):
            await self._session.close()

    @cached_property
    def _session(self) -> "ClientSession":
        import aiohttp  # It takes 8 MB, which a coordinator with no goals has no use for.

        return aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            # An agent may be silent for as long as it works; callers set the deadline.
            timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_SECONDS),
            headers={"Content-Type": BINARY_TYPE},
            cookie_jar=aiohttp.DummyCookieJar(),
            auto_decompress=False,
        )


async def _reply_in(response: "ClientResponse") -> SendMessageResponse | None:
    is_bounded = 0 < (response.content_length or 0) <= MAX_REPLY_BYTES
    if response.headers.get("Content-Type") != BINARY_TYPE or not is_bounded:
        return None
    return SendMessageResponse.FromString(await response.read())
