"""Starts a Chromium of one call's own, and leaves nothing of it behind."""

import asyncio
import logging
import os
import shutil
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from weakref import WeakKeyDictionary

from playwright.async_api import Browser, Error, async_playwright

from reachnet.browser.gate import Gate
from reachnet.browser.settings import BrowserSettings, launch_options
from reachnet.browser.stopping import Stopped
from reachnet.outbound import OutboundPolicy
from reachnet.outbound.resolving import system_resolver
from reachnet.sandbox.proxy import Proxy

_NOWHERE = "http://no-network.invalid:1"
_ISOLATION = (
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--js-flags=--max-old-space-size=512",
)
_OPENERS = ("xdg-open", "xdg-email")

_log = logging.getLogger(__name__)
_slots: WeakKeyDictionary[asyncio.AbstractEventLoop, asyncio.Semaphore] = WeakKeyDictionary()


def slot(settings: BrowserSettings) -> asyncio.Semaphore:
    """To hold while a browser runs."""
    return _slots.setdefault(asyncio.get_running_loop(), asyncio.Semaphore(settings.at_once))


@asynccontextmanager
async def chromium(
    settings: BrowserSettings, gate: Gate, sockets: OutboundPolicy | None
) -> AsyncIterator[Browser]:
    """WebSockets cannot pass the gate. They get a proxy that keeps to `sockets`, or nothing."""
    stack = AsyncExitStack()
    starting = asyncio.create_task(_start(stack, settings, gate, sockets))

    async def stop() -> None:
        await asyncio.gather(starting, return_exceptions=True)
        await stack.aclose()

    try:
        # A start or a stop that was cancelled halfway would leave its processes running.
        yield await asyncio.shield(starting)
    finally:
        await asyncio.shield(stop())


async def _start(
    stack: AsyncExitStack, settings: BrowserSettings, gate: Gate, sockets: OutboundPolicy | None
) -> Browser:
    stack.push_async_callback(gate.close)
    for_sockets = _NOWHERE
    if sockets:
        proxy = Proxy("A browser", sockets, system_resolver, gate.count)
        for_sockets = await stack.enter_async_context(proxy.on_loopback())
    # Chromium sends WebSockets to the proxy named `socks`, whatever its kind.
    proxies = f"--proxy-server=http={_NOWHERE};https={_NOWHERE};socks={for_sockets}"
    options = launch_options(settings, proxies, *_ISOLATION)
    inert = _inert_openers(stack)
    options["env"]["PATH"] = os.pathsep.join([inert, options["env"].get("PATH", os.defpath)])
    playwright = await stack.enter_async_context(async_playwright())
    try:
        browser = await playwright.chromium.launch(**options, timeout=60_000)
        stack.push_async_callback(_close, browser)
        await gate.guard(await browser.new_browser_cdp_session())
    except Error as error:
        _log.error("Chromium did not start: %s", error)
        raise Stopped("not_started") from None
    return browser


def _inert_openers(stack: AsyncExitStack) -> str:
    """A folder for the front of PATH, so that a link such as mailto: starts no program."""
    folder = stack.enter_context(TemporaryDirectory(prefix="reach-browser-"))
    if nothing := shutil.which("true"):
        for name in _OPENERS:
            Path(folder, name).symlink_to(nothing)
    return folder


async def _close(browser: Browser) -> None:
    with suppress(Error):
        await browser.close()
