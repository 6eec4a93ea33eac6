"""Chromium has no network. Each request of any page, frame or worker is judged and made here."""

import asyncio
import time
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import httpx
from playwright.async_api import CDPSession, Error

from reachnet.browser.filling import allows
from reachnet.browser.settings import BrowserSettings
from reachnet.browser.stopping import Stopped
from reachnet.errors import NodeError
from reachnet.outbound import OutboundPolicy, outbound_client
from reachnet.outbound.failures import as_node_errors
from reachnet.outbound.policy import origin_of
from reachnet.sources.links import Link

MAX_REQUESTS = 2_000
MAX_NOTES = 20

_QUIET_SECONDS = 0.3
_READING = ("GET", "HEAD")
_MEANT = ("Document", "XHR", "Fetch")
"""The kinds of request that carry a submission, as beacons and reports do not."""
_OF_THE_WIRE = (b"content-length", b"transfer-encoding", b"connection")


@dataclass
class Sent:
    request: str
    is_meant: bool
    status: int | None = None


class Gate:
    def __init__(self, policy: OutboundPolicy, settings: BrowserSettings) -> None:
        self.blocked: dict[str, str] = {}
        """Why, by request."""
        self.sent: list[Sent] = []
        """Requests other than GET that went out."""
        self.held_back = ""
        """A submission that the latest action set off, and that did not go out."""
        self.requests = self.documents = 0
        self.page_failure: NodeError | None = None
        """Why the latest document that could not be had could not."""
        self.overrun: Stopped | None = None
        self._policy = policy
        self._max_bytes, self._bytes = settings.transfer_bytes, 0
        self._may_submit = self._is_watching = False
        self._credentials: dict[object, tuple[str, str]] = {}
        self._client = outbound_client(
            policy,
            timeout=None,
            headers={"Accept-Language": settings.locale},
            follow_redirects=False,
            max_response_bytes=settings.transfer_bytes,
        )
        self._pending: dict[asyncio.Task[None], bool] = {}
        """With whether a step waits for it however long it takes."""
        self._last_activity = 0.0

    async def guard(self, browser: CDPSession) -> None:
        # Playwright's own routing would miss redirects and shared workers.
        browser.on("Fetch.requestPaused", lambda paused: self._admit(browser, paused))
        await browser.send("Fetch.enable", {"patterns": [{"urlPattern": "*"}]})

    async def close(self) -> None:
        for task in self._pending:
            task.cancel()
        await asyncio.gather(*self._pending, return_exceptions=True)
        await self._client.aclose()

    @contextmanager
    def submitting(self, is_approved: bool) -> Iterator[None]:
        self._may_submit = is_approved
        try:
            yield
        finally:
            self._may_submit = False

    def watch(self, is_acting: bool) -> None:
        """A step begins. If it acts on the page, a refused submission is its own."""
        self.held_back, self._is_watching = "", is_acting

    def without_user(self, address: str) -> str:
        """Its user and password become Basic authentication, for that origin only."""
        url = httpx.URL(address)
        if not url.userinfo:
            return address
        self._credentials[origin_of(url)] = url.username, url.password
        return str(url.copy_with(userinfo=b""))

    def note(self, request: str, why: str) -> None:
        if len(self.blocked) < MAX_NOTES:
            self.blocked.setdefault(request, why)

    def count(self, size: int) -> None:
        self._bytes += size
        if self._bytes > self._max_bytes or self.requests > MAX_REQUESTS:
            limits = {"limit": self._max_bytes, "requests": MAX_REQUESTS}
            self.overrun = Stopped("too_much", "too_large", **limits)
            raise NodeError("too_large", self.overrun.said("en"))

    async def quiet(self, seconds: float) -> None:
        """Waits for documents and submissions to end, and up to `seconds` for the rest."""
        started = self._last_activity = time.monotonic()
        while True:
            await asyncio.sleep(0.03)
            now = time.monotonic()
            is_quiet = not self._pending and now - self._last_activity > _QUIET_SECONDS
            if is_quiet or (now - started > seconds and not any(self._pending.values())):
                return

    def _admit(self, browser: CDPSession, paused: dict[str, Any]) -> None:
        # Judged as it arrives, so that no later step's approval can cover it.
        method, kind = paused["request"]["method"], paused["resourceType"]
        name = f"{method} {shown(paused['request']['url'])}"
        self.requests += 1
        self.documents += kind == "Document"
        refusal, sent = None, None
        if kind == "Other" and name.endswith("/favicon.ico"):
            refusal = NodeError("failed", "Nobody sees it.")
        elif method not in _READING and allows(self._policy, paused["request"]["url"]):
            if self._may_submit:
                self.sent.append(sent := Sent(name, kind in _MEANT))
            else:
                refusal = NodeError("denied", "Only an approved step may submit.")
                if self._is_watching and kind in _MEANT:
                    self.held_back = name
        # What the next page posts as it loads is that page's own doing.
        self._is_watching &= kind != "Document"
        task = asyncio.create_task(self._answer(browser, paused, name, refusal, sent))
        self._pending[task] = kind == "Document" or sent is not None
        task.add_done_callback(self._finished)

    def _finished(self, task: asyncio.Task[None]) -> None:
        del self._pending[task]
        self._last_activity = time.monotonic()

    async def _answer(
        self,
        browser: CDPSession,
        paused: dict[str, Any],
        name: str,
        refusal: NodeError | None,
        sent: Sent | None,
    ) -> None:
        try:
            if refusal:
                raise refusal
            with as_node_errors(name):
                command, reply = "Fetch.fulfillRequest", await self._fetch(paused["request"])
            if sent:
                sent.status = reply["responseCode"]
        except NodeError as error:
            command, reply = "Fetch.failRequest", {"errorReason": "AccessDenied"}
            if paused["resourceType"] == "Document":
                self.page_failure = error
            if error.code == "denied" or paused["resourceType"] in _MEANT:
                self.note(name, str(error))
        with suppress(Error):  # The page has moved on.
            await browser.send(command, {"requestId": paused["requestId"], **reply})

    async def _fetch(self, request: dict[str, Any]) -> dict[str, Any]:
        self.count(0)
        url, parts = httpx.URL(request["url"]), request.get("postDataEntries", [])
        if any("bytes" not in part for part in parts) or (request.get("hasPostData") and not parts):
            raise NodeError("denied", "A file or a stream cannot be uploaded.")
        async with self._client.stream(
            request["method"],
            url,
            headers=[(key.encode(), text.encode()) for key, text in request["headers"].items()],
            content=b"".join(b64decode(part["bytes"]) for part in parts),
            auth=self._credentials.get(origin_of(url)),
        ) as response:
            if response.next_request and response.next_request.url.scheme not in ("http", "https"):
                raise NodeError("denied", "It redirects to an address that is not HTTP.")
            body = bytearray()
            try:
                async for chunk in response.aiter_bytes():
                    self.count(len(chunk))
                    body += chunk
            except NodeError:
                self.count(self._max_bytes + 1)
        # As bytes, since an old site's headers need not be UTF-8.
        headers = (b": ".join(h) for h in response.headers.raw if h[0].lower() not in _OF_THE_WIRE)
        return {
            "responseCode": response.status_code,
            "responsePhrase": httpx.codes.get_reason_phrase(response.status_code) or "Unknown",
            "binaryResponseHeaders": b64encode(b"\0".join(headers)).decode(),
            "body": b64encode(body).decode(),
        }


def shown(address: str) -> str:
    """Without its query, where a form may have put anything."""
    return Link.to(address.partition("?")[0]).name
