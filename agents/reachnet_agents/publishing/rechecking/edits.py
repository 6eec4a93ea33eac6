"""Which published sentences an edited report no longer holds."""

import re
from contextlib import suppress

from lxml import etree, html

from reachnet.a2a.content import File
from reachnet.documents.formats.choosing import named_format
from reachnet.documents.reading import read_document
from reachnet.errors import UsageError
from reachnet.reports.page import Page
from reachnet.text.decoding import decode
from reachnet.text.wording import plain

_NOT_WORDS = re.compile(r"[\W_]+")


def missing_from(report: File, page: Page) -> list[str]:
    """By letters and digits alone, since each format wraps and escapes text in its own way."""
    held = _letters(_text_of(report))
    return [claim.text for claim in page.claims if _letters(claim.text) not in held]


def _text_of(report: File) -> str:
    named = named_format(report.name, report.media_type)
    if named not in ("text", "html"):
        return read_document(report.name, report.content, report.media_type).text
    with suppress(UsageError, etree.ParserError, ValueError):
        text = decode(report.content, report.name)
        if named == "text":
            return text
        root = html.document_fromstring(text)
        for quote in root.find_class("quote"):
            quote.drop_tree()
        return str(root.text_content())
    return ""


def _letters(text: str) -> str:
    return _NOT_WORDS.sub("", plain(text))
