"""One call's windows: which is in front, what their dialogs said, and what they show."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from playwright.async_api import (
    Browser,
    BrowserContext,
    Dialog,
    Error,
    Frame,
    Locator,
    Page,
    Response,
    WebSocket,
)

from reachnet.browser.chromium import chromium
from reachnet.browser.gate import MAX_NOTES, Gate, shown
from reachnet.browser.settings import BrowserSettings
from reachnet.browser.stopping import SignedOut, Stopped
from reachnet.contracts.base import JsonObject
from reachnet.errors import FailureCode
from reachnet.outbound import OutboundPolicy

# No larger than providers take a picture without shrinking it, which would move every point.
WIDTH, HEIGHT = 1280, 768
PASSWORD_FIELD = "input[type=password]"

_LONGEST_SIGN_IN_PAGE = 600
_NEXT_TURN = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
_ERROR_PAGE = "chrome-error:"


class Windows:
    def __init__(self, context: BrowserContext, gate: Gate, max_pages: int) -> None:
        self.context = context
        self.gate = gate
        self.dialogs: list[JsonObject] = []
        self.dialogs_seen = self.questions_dismissed = self.messages_sent = 0
        self.confirming = ""
        """Words of the one dialog to accept."""
        self.follows_pop_ups = False
        self._max_pages = max_pages
        self._stack: list[Page] = []
        self._statuses: dict[Frame, int] = {}
        self._is_crowded = False
        context.on("dialog", self._on_dialog)
        context.on("page", self._on_page)
        context.on("response", self._on_response)

    @classmethod
    async def on(
        cls, browser: Browser, gate: Gate, settings: BrowserSettings, state: Any = None
    ) -> "Windows":
        context = await browser.new_context(
            viewport={"width": WIDTH, "height": HEIGHT},
            locale=settings.locale,
            accept_downloads=False,
            service_workers="block",
            storage_state=state,
        )
        windows = cls(context, gate, settings.pages)
        await windows.start_afresh()
        return windows

    @property
    def page(self) -> Page:
        if open_pages := [page for page in self._stack if not page.is_closed()]:
            return open_pages[-1]
        raise Stopped("crashed")

    async def start_afresh(self) -> None:
        for page in self.context.pages:
            await page.close()
        self._stack = [await self.context.new_page()]

    async def frames(self, named: str = "") -> list[Frame]:
        """Those of the front window that a person can see, and that hold what was asked for."""
        frames, seen = self.page.frames, []
        if named:
            by_name = [frame for frame in frames if frame.name == named]
            frames = by_name or [frame for frame in frames if named in frame.url]
        for frame in frames:
            if not frame.url or frame.url.startswith(_ERROR_PAGE) or self._has_failed(frame):
                continue
            with suppress(Error):  # It went away.
                if not frame.parent_frame or await (await frame.frame_element()).is_visible():
                    seen.append(frame)
        return seen

    async def matches(self, selector: str, frame: str = "") -> list[tuple[Frame, Locator]]:
        found = []
        for each in await self.frames(frame):
            visible = each.locator(selector).filter(visible=True)
            try:
                if await visible.count():
                    found.append((each, visible))
            except Error as error:
                # Any other error is that of a frame in mid-navigation.
                if any(word in error.message for word in ("parsing", "not a valid", "Unknown eng")):
                    raise Stopped("bad_selector", selector=selector) from None
        return found

    async def settle(self, seconds: float) -> None:
        for frame in self.page.frames:
            # On a busy machine, a request leaves well after the event that causes it.
            with suppress(Error, TimeoutError):
                await asyncio.wait_for(frame.evaluate(_NEXT_TURN), 1)
        await self.gate.quiet(seconds)
        for frame in self.page.frames:
            with suppress(Error):
                if frame.url:
                    await frame.wait_for_load_state("domcontentloaded", timeout=seconds * 1000)

    async def require_signed_in(self, signed_out: str | None) -> None:
        """With no selector to tell by, a sign-in page is one with a password and little else."""
        if self._statuses.get(self.page.main_frame) == 401:
            raise SignedOut
        for frame, _ in await self.matches(signed_out or PASSWORD_FIELD):
            with suppress(Error):
                length = await frame.evaluate("document.body.innerText.length")
                if signed_out or length < _LONGEST_SIGN_IN_PAGE:
                    raise SignedOut

    def require_sound(self) -> None:
        page, failure = self.page, self.gate.page_failure
        if self.gate.overrun:
            raise self.gate.overrun
        if self._is_crowded:
            raise Stopped("too_many_pages", "too_large", limit=self._max_pages)
        if page.url.startswith(_ERROR_PAGE):
            raise Stopped("cause", failure.code, cause=failure) if failure else Stopped("crashed")
        if self._has_failed(page.main_frame):
            status = self._statuses[page.main_frame]
            code: FailureCode = "unavailable" if status >= 500 or status == 429 else "failed"
            raise Stopped("bad_status", code, url=shown(page.url), status=status)

    def _has_failed(self, frame: Frame) -> bool:
        return self._statuses.get(frame, 200) >= 400

    def _on_response(self, response: Response) -> None:
        with suppress(Error):  # A pop-up's first request comes before its frame.
            if response.request.is_navigation_request():
                self._statuses[response.frame] = response.status
                if response.frame.parent_frame and self._has_failed(response.frame):
                    self.gate.note(f"frame {shown(response.url)}", f"HTTP {response.status}.")

    async def _on_dialog(self, dialog: Dialog) -> None:
        is_expected = dialog.type == "confirm" and self.confirming in dialog.message
        accepted = bool(self.confirming) and is_expected
        if accepted:
            self.confirming = ""
        self.dialogs_seen += 1
        self.questions_dismissed += dialog.type == "confirm" and not accepted
        if len(self.dialogs) < MAX_NOTES:
            self.dialogs.append({"kind": dialog.type, "text": dialog.message, "accepted": accepted})
        with suppress(Error):
            await (dialog.accept() if accepted else dialog.dismiss())

    async def _on_page(self, page: Page) -> None:
        if len(self.context.pages) > self._max_pages:
            self._is_crowded = True
            with suppress(Error):
                await page.close()
            return
        if self.follows_pop_ups:
            self._stack.append(page)
        note = self.gate.note
        page.on("download", lambda file: note(shown(file.url), "Downloads are not kept."))
        page.on("websocket", self._on_socket)

    def _on_socket(self, socket: WebSocket) -> None:
        why = "A WebSocket needs an allowed host, and a skill that submits."
        name = f"WebSocket {shown(socket.url)}"
        socket.on("socketerror", lambda _: self.gate.note(name, why))
        socket.on("framesent", self._on_message)

    def _on_message(self, _: bytes | str) -> None:
        self.messages_sent += 1


@asynccontextmanager
async def opened(
    settings: BrowserSettings, policy: OutboundPolicy, *, sockets: bool = False, state: Any = None
) -> AsyncIterator[Windows]:
    gate = Gate(policy, settings)
    async with chromium(settings, gate, policy if sockets else None) as browser:
        try:
            yield await Windows.on(browser, gate, settings, state)
        except Error:
            raise Stopped("crashed") from None
