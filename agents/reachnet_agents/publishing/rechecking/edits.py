"""What an edited report has lost and gained, by its words alone."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from lxml import etree, html

from reachnet.a2a.content import File
from reachnet.documents.formats.choosing import named_format
from reachnet.documents.reading import contents_of, read_document
from reachnet.errors import UsageError
from reachnet.reports.flow import Table, flow_of
from reachnet.reports.layout import Prose, Run, Slot, default_layout
from reachnet.reports.markdown import report_markdown
from reachnet.reports.page import Page
from reachnet.stamp import without_stamp
from reachnet.text.decoding import decode
from reachnet.text.sentences import sentence_spans
from reachnet.text.wording import plain

_NOT_WORDS = re.compile(r"[\W_]+")
_MARKER = re.compile(r"\u2060?\[[\d⁰¹²³⁴⁵⁶⁷⁸⁹]+\]")


def edits_in(report: File, page: Page) -> tuple[list[str], list[str]]:
    """The published sentences that it lacks, and those of its own that were never checked."""
    blocks = _blocks_of(report)
    held = _letters(" ".join(blocks))
    missing = [claim.text for claim in page.claims if _letters(claim.text) not in held]
    published = [*_paragraphs_of(page), *(claim.text for claim in page.claims)]
    known = {_letters(each) for text in published for each in (text, *_sentences(text))} | {""}
    strange = (block for block in blocks if _letters(block) not in known)
    unchecked = (each for block in strange for each in _sentences(block))
    # A PDF's paragraphs are guessed from its lines, and so may break anywhere.
    whole = "".join(map(_letters, published)) if report.content.startswith(b"%PDF") else ""
    novel = (s for s in unchecked if _letters(s) not in known and _letters(s) not in whole)
    return missing, list(dict.fromkeys(novel))


def as_edited(page: Page, missing: Sequence[str], unchecked: Sequence[str]) -> str:
    """What it says now, as Markdown, in which QA tells claims from the report's own words."""
    lost, chapters = set(missing), []
    for chapter in page.chapters:
        kept = ([c for c in each.claims if c.text not in lost] for each in chapter.passages)
        pairs = zip(chapter.passages, kept, strict=True)
        passages = [replace(each, claims=claims) for each, claims in pairs if claims]
        chapters.append(replace(chapter, passages=passages))
    layout = default_layout(page)
    end = layout.index(Slot("conflicts"))
    layout[end:end] = [Prose("paragraph", (Run(each),)) for each in unchecked]
    return report_markdown(page.model_copy(update={"chapters": chapters}), layout)


def _paragraphs_of(page: Page) -> Iterator[str]:
    for part in flow_of(page, default_layout(page)):
        if not isinstance(part, Table):
            yield "".join(piece.text for piece in part.pieces)


def _blocks_of(report: File) -> list[str]:
    named, content = named_format(report.name, report.media_type), report.content
    with suppress(UsageError, etree.ParserError, ValueError):
        if named in ("text", "html"):
            text = without_stamp(decode(content, report.name))
            content = (_without_context(text) if named == "html" else text).encode()
    document = read_document(report.name, content, report.media_type)
    return [each.text for each in contents_of(document)[0]] if document.content else []


def _without_context(text: str) -> str:
    root = html.document_fromstring(text)
    for each in [e for name in ("quote", "hint", "legend") for e in root.find_class(name)]:
        each.drop_tree()
    return str(html.tostring(root, encoding="unicode"))


def _sentences(text: str) -> list[str]:
    bare = _MARKER.sub(" ", text)
    return [bare[start:end].strip() for start, end in sentence_spans(bare)]


def _letters(text: str) -> str:
    """Each format wraps and escapes text in its own way."""
    return _NOT_WORDS.sub("", plain(_MARKER.sub("", text)))
