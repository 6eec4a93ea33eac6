"""A document as passages: runs of paragraphs, items and rows under headings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, zip_longest

from reachnet.documents.formats import markdown, rst
from reachnet.documents.formats.choosing import suffix_of
from reachnet.documents.spans import Heading, Span
from reachnet.text.locators import lines_locator, pages_locator
from reachnet.text.markup import render
from reachnet.text.patterns import lazy_regex
from reachnet.text.rows import states_unit
from reachnet.text.sentences import asks, heading_line_ends

__all__ = ["Passage", "Span", "arrange", "is_unit", "passages_of", "quote_passage", "scan_text"]

PASSAGE_CHARACTERS = 900
MAX_HEADING_CHARACTERS = 200
MAX_UNITS = 2
_TEXT_SUFFIXES = (".txt", ".text", "")

_TITLE_LINE = lazy_regex(r"\s*(\w[^\n.!?:,。！？：，]{0,60})\n( *\n)?(?=\s*\S)")
_NAVIGATION = lazy_regex(
    r"(?:table of )?contents|what'?’?s next\??|see also"
    r"|related (?:links|pages)|references|参考资料|目录|接下来(?:是什么|做什么)?[?？]?|相关链接",
    re.IGNORECASE,
)
_PARAGRAPH_CUTS = (
    lazy_regex(r"[.!?。！？][\"”’）)]* *\n"),
    lazy_regex(r"[。！？](?![”’」）])|[a-z]{4}[.!?] (?=[A-Z])"),
    lazy_regex(r"\n"),
)


@dataclass(frozen=True)
class Passage:
    headings: tuple[str, ...]
    spans: tuple[Span, ...]
    opens_section: bool
    heading_start: int | None = None
    """Where the heading that it directly follows is in the document's text."""


def passages_of(text: str, name: str) -> list[Passage]:
    """The passages of Markdown, reStructuredText or plain text, which the name tells apart."""
    return arrange(*scan_text(text, name))


def scan_text(text: str, name: str) -> tuple[Iterable[Span | Heading], str]:
    """Its spans and headings, and the title that it states apart from them."""
    suffix = suffix_of(name)
    if suffix == ".rst":
        return rst.scan(text), ""
    fields, body_start = markdown.front_matter(text)
    found = markdown.scan(text, body_start, is_markdown=suffix not in _TEXT_SUFFIXES)
    return found, render(fields.get("title", _title_line(text) if suffix in _TEXT_SUFFIXES else ""))


def _title_line(text: str) -> str:
    """A first line that stands apart: above a blank line, or above a field such as a date."""
    opening = _TITLE_LINE.match(text)
    if opening and (opening[2] or any(heading_line_ends(text[opening.start(1) :][:400]))):
        return opening[1]
    return ""


def arrange(
    found: Iterable[Span | Heading], title: str = "", has_records: bool = False
) -> list[Passage]:
    trail = {-1: title}
    passages: list[Passage] = []
    section: list[Span] = []
    heading_start = caption = None
    for each in (*found, Heading(0, "", 0)):
        if isinstance(each, Span):
            section += _pieces(each)
            continue
        headings = tuple(
            dict.fromkeys(h for h in trail.values() if 0 < len(h) <= MAX_HEADING_CHARACTERS)
        )
        if caption and any(span.kind == "row" for span in section):
            section.insert(0, caption)
        if has_records or not _is_navigation(headings, section):
            passages += [
                Passage(headings, tuple(run), not place, None if place else heading_start)
                for place, run in enumerate(_runs(section, has_records))
            ]
        trail = {level: words for level, words in trail.items() if level < each.level}
        trail[each.level] = each.text
        section, heading_start = [], each.start if each.text else None
        caption = each.span
    return passages


def quote_passage(text: str, passage: Passage) -> tuple[str, str]:
    """The passage as a search shows it, with the heading that it follows, and its locator."""
    spans, start = passage.spans, passage.heading_start
    if spans[0].line:
        return _quote_lines(text, passage)
    heading = [] if start is None else [text[start : text.index("\n", start)]]
    quote = "\n".join(heading + [span.quote for span in spans if span.start != start])
    located = next((span for span in spans if not _heads_table(span)), spans[0])
    if located.pages:
        return quote, pages_locator(located.pages[0][1], spans[-1].pages[-1][1])
    return quote, located.locator


def _quote_lines(text: str, passage: Passage) -> tuple[str, str]:
    first = passage.spans[0]
    # A long table's unit and header are repeated in later passages, far from their rows.
    for before, span in pairwise(passage.spans):
        if passage.opens_section or not _heads_table(before):
            break
        if text.count("\n", before.end, span.start) > 2:
            first = span
    start = first.start
    if passage.heading_start is not None:
        start = passage.heading_start
    elif first.kind in ("bullet", "step"):
        start = text.rfind("\n", 0, start) + 1
    quote = text[start : passage.spans[-1].end]
    return quote, lines_locator(first.line - text.count("\n", start, first.start), quote)


def is_unit(span: Span) -> bool:
    return span.kind == "prose" and states_unit(span.quote.strip("*_"))


def _heads_table(span: Span) -> bool:
    return span.kind == "header" or is_unit(span)


def _is_navigation(headings: Sequence[str], section: Sequence[Span]) -> bool:
    # Where headings are guessed from type, the whole text may seem to stand under "Contents".
    extracted = sum(len(span.quote) for span in section if not span.line)
    is_named = len(headings) > 1 and bool(_NAVIGATION.fullmatch(headings[-1]))
    return is_named and extracted < 2 * PASSAGE_CHARACTERS


def _pieces(span: Span) -> Iterator[Span]:
    """A file without blank lines is one paragraph, which is cut up so that it can be ranked."""
    text, start, line = span.quote, 0, span.line
    if span.kind != "prose" or len(text) <= 3 * PASSAGE_CHARACTERS:
        yield span
        return
    # Counting lines from the paragraph's start for each piece would take quadratic time.
    unnumbered = replace(span, line=0)
    while start < len(text):
        window = (start + PASSAGE_CHARACTERS // 2, start + 3 * PASSAGE_CHARACTERS)
        cuts = (found.end() for cut in _PARAGRAPH_CUTS if (found := cut.search(text, *window)))
        end = next(cuts, window[1]) if window[1] < len(text) else len(text)
        yield replace(unnumbered.slice(start, end), line=line)
        start, line = end, line and line + text.count("\n", start, end)


def _runs(section: Sequence[Span], has_records: bool) -> list[list[Span]]:
    runs: list[list[Span]] = []
    header: list[Span] = []
    units: list[Span] = []
    has_rows = any(span.kind == "row" for span in section)
    size = 0
    for span, following in zip_longest(section, section[1:]):
        # A list or a table stays with its lead-in unless it is very long.
        limit = PASSAGE_CHARACTERS * (1 if span.kind == "prose" and not span.depth else 5)
        weight = 0 if span.kind == "code" else len(span.quote.encode())
        is_full = size + weight > limit and size > PASSAGE_CHARACTERS / 3
        previous = runs[-1][-1] if runs else None
        if previous is None or (
            previous.kind != "header"
            and not (has_rows and is_unit(previous) and (span.kind == "header" or is_unit(span)))
            and (
                (is_full and not _awaits(previous, size))
                or (has_records and previous.place != span.place)
            )
        ):
            is_table = span.kind in ("header", "row")
            runs.append(units + header * (span.kind == "row") if is_table else [])
            size = 0
        if span.kind == "header" or (span.kind != "row" and not has_records):
            header = [span] if span.kind == "header" else []
        if has_rows and is_unit(span):
            units = [*units, span][-MAX_UNITS:]
        runs[-1].append(span)
        size += weight
        if span.kind == "row" and following and following.kind != "row" and not has_records:
            units = []
    return runs


def _awaits(last: Span, size: int) -> bool:
    """A question stays with its answer, but a long run of questions must be cut somewhere."""
    return last.kind != "row" and size < 3 * PASSAGE_CHARACTERS and asks(last.text)
