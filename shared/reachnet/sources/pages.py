"""Fetches a URL under the outbound policy, and reads it as a document."""

import asyncio
import secrets
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

import httpx

from reachnet.contracts.base import Contract, sha256
from reachnet.documents.reading import Document, read_document
from reachnet.errors import NodeError
from reachnet.nodes.context import Call, CallContext
from reachnet.nodes.function import FunctionNode
from reachnet.outbound import OutboundPolicy, outbound_client
from reachnet.outbound.failures import require_success
from reachnet.runtime import Runtime
from reachnet.sources.attempts import GRACE_SECONDS, attempt
from reachnet.sources.links import Link, is_fetchable
from reachnet.sources.scripts import (
    THIN_CHARACTERS,
    has_scripts,
    needs_scripts,
    obstacle_to_scripts,
)

_HEADERS = {"User-Agent": "Agent-Reach"}
_SUBJECT = "the request"
_SETTINGS = {
    "denied": "The setting is web.allowed_hosts.",
    "too_large": "The setting is web.page_bytes.",
}


class Fetch(Contract):
    link: Link
    named_by_operator: bool
    ticket: str
    """Claims the page's bytes, which do not belong in the audit log."""


class Fetched(Contract):
    media_type: str
    size: int
    hash: str


class Pages:
    def __init__(self, runtime: Runtime) -> None:
        self._executor = runtime.executor
        self._settings = runtime.settings.web
        self._bodies: dict[str, bytes] = {}
        self._browser = runtime.settings.browser
        node = partial(
            FunctionNode,
            takes=Fetch,
            gives=Fetched,
            idempotent=True,
            visibility="internal",
            timeout_seconds=self._settings.timeout_seconds + GRACE_SECONDS,
        )
        self._fetching = node("fetch_page", self._fetch, description="Fetches one URL.")
        self._rendering = node("render_page", self._render, description="Runs a page's scripts.")
        runtime.executor.grant([self._fetching, self._rendering])

    async def read(
        self, link: Link, context: CallContext, *, named_by_operator: bool, media_type: str = ""
    ) -> Document:
        """A page that cannot be had is a document with that problem."""
        if not is_fetchable(link.with_credentials):
            return Document(link.name, problem="not an http or https URL")
        fetch = Fetch(link=link, named_by_operator=named_by_operator, ticket=secrets.token_hex(8))
        try:
            plain, is_scripted = await self._read(self._fetching, fetch, context, media_type)
        except NodeError as error:
            problem = f"{error} {_SETTINGS.get(error.code, '')}"
            return Document(link.name, problem=problem.rstrip(". "))
        if is_scripted and needs_scripts(plain, link, self._settings):
            return await self._with_scripts(plain, fetch, context)
        return plain

    async def _with_scripts(self, plain: Document, fetch: Fetch, context: CallContext) -> Document:
        link, is_named = fetch.link, fetch.named_by_operator
        if obstacle := obstacle_to_scripts(link, is_named, self._settings, self._browser):
            return replace(plain, problem=obstacle)
        from reachnet.browser.chromium import slot

        try:
            # Taken first, so that waiting for a browser is not part of the page's time.
            async with slot(self._browser):
                rendered, _ = await self._read(self._rendering, fetch, context)
        except NodeError as error:
            # What leads to a sign-in page or a refused host was no content in the first place.
            kept = Document(link.name) if error.code == "denied" else plain
            return replace(kept, problem=f"with its scripts, {error}".rstrip(". "))
        return rendered if rendered.passages or not plain.passages else plain

    async def _read(
        self,
        node: FunctionNode[Fetch, Fetched],
        fetch: Fetch,
        context: CallContext,
        media_type: str = "",
    ) -> tuple[Document, bool]:
        """With whether it is a page that has scripts or frames."""
        try:
            fetched = await self._executor.invoke(node, fetch, context)
        finally:
            body = self._bodies.pop(fetch.ticket, b"")
        name, media_type = fetch.link.name, media_type or fetched.media_type
        document = await asyncio.to_thread(read_document, name, body, media_type)
        return document, has_scripts(name, body, media_type)

    def _policy(self, fetch: Fetch) -> OutboundPolicy:
        policy, url = OutboundPolicy(self._settings.allowed_hosts), fetch.link.with_credentials
        if fetch.named_by_operator:
            return _AnyOf(policy, *map(OutboundPolicy.for_url, (url, _secured(url))))
        return policy

    async def _render(self, fetch: Fetch, call: Call) -> Fetched:
        from reachnet.browser.rendering import render

        url, settings = fetch.link.with_credentials, self._settings
        async with attempt("the browser", settings.timeout_seconds, may_retry=False):
            body = await render(url, self._policy(fetch), self._browser, THIN_CHARACTERS)
        if len(body) > settings.page_bytes:
            raise NodeError("too_large", f"the page is too large. {_SETTINGS['too_large']}")
        self._bodies[fetch.ticket] = body
        return Fetched(media_type="text/html; charset=utf-8", size=len(body), hash=sha256(body))

    async def _fetch(self, fetch: Fetch, call: Call) -> Fetched:
        settings, url = self._settings, fetch.link.with_credentials
        policy = self._policy(fetch)
        client = outbound_client(
            policy, timeout=None, headers=_HEADERS, max_response_bytes=settings.page_bytes
        )
        bounded = attempt(_SUBJECT, settings.timeout_seconds, may_retry=fetch.named_by_operator)
        async with bounded, client:
            response = await client.get(url)
            require_success(response, _SUBJECT)
        body = self._bodies[fetch.ticket] = response.content
        return Fetched(media_type=_media_type(response), size=len(body), hash=sha256(body))


class _AnyOf(OutboundPolicy):
    """Lets a private address that the operator named redirect to allowed ones, and no others."""

    def __init__(self, *policies: OutboundPolicy) -> None:
        self._policies = policies

    def allows_host(self, host: str, port: int) -> bool:
        return any(each.allows_host(host, port) for each in self._policies)

    def allows_address(self, host: str, port: int, resolved: str) -> bool:
        return any(each.allows_address(host, port, resolved) for each in self._policies)


def _secured(url: str) -> str:
    """Where a site that insists on HTTPS sends this URL."""
    return urlsplit(url)._replace(scheme="https").geturl()


def _media_type(response: httpx.Response) -> str:
    return str(response.headers.get("Content-Type", ""))[:200]
