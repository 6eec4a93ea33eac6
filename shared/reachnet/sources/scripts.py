"""Decides whether a page that was fetched is to be read again in a browser."""

import re

from reachnet.browser.filling import allows
from reachnet.browser.settings import BrowserSettings, find_chromium
from reachnet.documents.formats.choosing import named_format
from reachnet.documents.reading import Document
from reachnet.errors import ConfigurationError
from reachnet.outbound import OutboundPolicy
from reachnet.sources.links import Link
from reachnet.sources.tables import WebSettings

THIN_CHARACTERS = 200
"""A page with less text than this is taken for a shell that its scripts fill."""

_SCRIPTED = re.compile(rb"<(?:script(?![^>]{0,200}ld\+json)|i?frame)\b", re.I)


def has_scripts(name: str, body: bytes, media_type: str) -> bool:
    return named_format(name, media_type) == "html" and bool(_SCRIPTED.search(body))


def needs_scripts(plain: Document, link: Link, web: WebSettings) -> bool:
    return len(plain.text) < THIN_CHARACTERS or _is_listed(link, web)


def obstacle_to_scripts(
    link: Link, named_by_operator: bool, web: WebSettings, browser: BrowserSettings
) -> str:
    """Why they will not be run, or nothing."""
    is_trusted = named_by_operator or _is_listed(link, web)
    if web.scripts == "never" or not (is_trusted or web.scripts == "all"):
        return "it seems to need its scripts, which were not run. The setting is web.scripts"
    try:
        find_chromium(browser)
    except ConfigurationError as error:
        return f"it seems to need its scripts. {error}".removesuffix(".")
    return ""


def _is_listed(link: Link, web: WebSettings) -> bool:
    return allows(OutboundPolicy(web.script_hosts), link.with_credentials)
