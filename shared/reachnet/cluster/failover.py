"""Takes a request to another replica when its own is gone. Any replica serves any task."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import httpx

from reachnet.a2a.addresses import name_at, origin
from reachnet.cluster.directory import Directory, directory_of
from reachnet.home import Home

_LOOK_SECONDS = 1.0
# After that, someone else may have been given the address.
_REMEMBERED_SECONDS = 60

Pools = Callable[[str], httpx.AsyncClient]


def failover_client(home: Home, url: str, pool_for: Pools) -> httpx.AsyncClient:
    """With the settings of the address's own pool. It holds no connection itself."""
    own = pool_for(url)
    return httpx.AsyncClient(
        transport=_Failover(home, url, pool_for),
        timeout=own.timeout,
        follow_redirects=own.follow_redirects,
        max_redirects=own.max_redirects,
        cookies=own.cookies.jar,
        trust_env=False,
    )


class _Failover(httpx.AsyncBaseTransport):
    """Only a request that was never sent goes elsewhere by itself.

    One that breaks off fails, and its caller decides whether to repeat it under the same key.
    """

    def __init__(self, home: Home, url: str, pool_for: Pools) -> None:
        self._home = home
        self._directory = directory_of(home)
        self._url = url
        self._pool_for = pool_for
        self._name: str | None = None
        self._named_at = 0.0

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        if origin(request.url) != origin(self._url) or not (name := self._name_now()):
            return await self._pool_for(self._url).send(
                request, stream=True, follow_redirects=False
            )
        self._named_at, own = time.monotonic(), origin(self._url)
        urls = list(dict.fromkeys([own, *self._home.replicas(name)]))
        urls = [url for url in urls if not self._directory.is_silent(url)]
        refusal: httpx.TransportError = httpx.ConnectError("No replica is left.")
        for url in sorted(urls, key=self._directory.is_shunned):
            try:
                return await self._send(request, url)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                refusal = error
        raise refusal

    def _name_now(self) -> str | None:
        is_recent = time.monotonic() - self._named_at < _REMEMBERED_SECONDS
        self._name = name_at(self._home, self._url) or (self._name if is_recent else None)
        return self._name

    async def _send(self, request: httpx.Request, url: str) -> httpx.Response:
        moved = httpx.Request(
            request.method,
            url + request.url.raw_path.decode(),
            headers=[each for each in request.headers.raw if each[0].lower() != b"host"],
            content=await request.aread(),
            extensions=dict(request.extensions),
        )
        async with _while_heard(self._directory, url):
            reply = await self._pool_for(url).send(moved, stream=True, follow_redirects=False)
        body = _Body(reply, self._directory, url)
        return httpx.Response(reply.status_code, headers=reply.headers, stream=body)


class _Body(httpx.AsyncByteStream):
    def __init__(self, reply: httpx.Response, directory: Directory, url: str) -> None:
        self._reply = reply
        self._directory = directory
        self._url = url

    async def __aiter__(self) -> AsyncIterator[bytes]:
        chunks = self._reply.aiter_raw()
        while True:
            async with _while_heard(self._directory, self._url):
                chunk = await anext(chunks, None)
            if chunk is None:
                return
            yield chunk

    async def aclose(self) -> None:
        await self._reply.aclose()


@asynccontextmanager
async def _while_heard(directory: Directory, url: str) -> AsyncIterator[None]:
    """A replica that freezes, or whose machine vanishes, closes no connection."""
    loop = asyncio.get_running_loop()
    timer: asyncio.TimerHandle

    def look() -> None:
        nonlocal timer
        if directory.is_silent(url):
            limit.reschedule(loop.time())
        else:
            timer = loop.call_later(_LOOK_SECONDS, look)

    timer = loop.call_later(_LOOK_SECONDS, look)
    try:
        async with asyncio.timeout(None) as limit:
            yield
    except TimeoutError:
        raise httpx.ReadError("The replica has gone silent.") from None
    except httpx.TransportError:
        directory.shun(url)
        raise
    finally:
        timer.cancel()
