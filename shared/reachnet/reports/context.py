"""The text around each quote, re-read from the stored source."""

import asyncio
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from reachnet.contracts.standards import Standard
from reachnet.documents.passages import Passage, Span
from reachnet.documents.reading import Document, reopen
from reachnet.identity.caller import Caller
from reachnet.reports.page import Line, Page, Quote, Reference
from reachnet.standards.screening import conceal
from reachnet.store.sources import SourceStore
from reachnet.text.markup import join_lines
from reachnet.text.sentences import sentence_spans
from reachnet.text.wording import plain

Blocks = list[tuple[Span, Passage]]

_AROUND = 240
_STEP = re.compile(r"(\d+)[.)][ \t]+\Z")


async def with_context(
    page: Page, store: SourceStore, caller: Caller, standards: Sequence[Standard]
) -> Page:
    """What the standards bar is masked. A source that the caller may not read gives no context."""
    contents = [
        await store.get(each.collection, each.name, each.hash)
        if caller.may_read(each.collection)
        else None
        for each in page.sources
    ]
    return await asyncio.to_thread(_with_context, page, contents, standards)


def blocks_of(document: Document) -> Blocks:
    """In order. A table's header is in many passages, and counts once."""
    blocks = {span.start: (span, each) for each in document.passages for span in each.spans}
    return list(blocks.values())


def _with_context(
    page: Page, contents: Sequence[bytes | None], standards: Sequence[Standard]
) -> Page:
    readers = [
        _Reader(reopen(source.name, content) if content else None, standards)
        for source, content in zip(page.sources, contents, strict=True)
    ]
    references = []
    for reference in page.references:
        quotes = [page.quotes[position] for position in reference.quotes]
        own = [each for each in quotes if each.source == quotes[0].source]
        references.append(readers[own[0].source].around(reference, own))
    return page.model_copy(update={"references": references})


class _Reader:
    def __init__(self, document: Document | None, standards: Sequence[Standard]) -> None:
        self._blocks = blocks_of(document) if document else []
        self._text = document.text if document else ""
        self._standards = standards
        self._shown: dict[str, str] = {}

    def around(self, reference: Reference, quotes: Sequence[Quote]) -> Reference:
        quoted: dict[int, list[str]] = {}
        for quote in sorted(quotes, key=lambda each: each.start):
            place = bisect_right(self._blocks, quote.start, key=lambda each: each[0].start) - 1
            quoted.setdefault(place, []).append(quote.text)
        if min(quoted) < 0:
            return reference
        passage = self._blocks[min(quoted)][1]
        beside = (place + step for place in quoted for step in (-1, 1))
        places = {each for each in beside if self._is_under(each, passage)} | set(quoted)
        places |= {self._headers[place] for place in quoted if place in self._headers}
        lines = [self._line(n, quoted.get(n, []), n < min(quoted)) for n in sorted(places)]
        if sum(is_quote for line in lines for _, is_quote in line.pieces) < len(quotes):
            return reference
        headings = [self._concealed(each) for each in dict.fromkeys(passage.headings)]
        return replace(reference, context=tuple(lines), headings=tuple(headings))

    @cached_property
    def _headers(self) -> dict[int, int]:
        """By each row's place, that of its table's header."""
        headers = {}
        for place in range(len(self._blocks)):
            if self._kind(place) == "header":
                headers[place] = place
            elif self._kind(place) == "row" and place - 1 in headers:
                headers[place] = headers[place - 1]
        return headers

    @cached_property
    def _steps(self) -> dict[int, int]:
        """By each step's place, its number: as written, or counted where all are written "1."."""
        steps: dict[int, int] = {}
        counts: dict[int, int] = {}
        for place, (span, passage) in enumerate(self._blocks):
            is_step = span.kind == "step"
            is_new = not self._is_under(place - 1, passage)
            counts = {d: n for d, n in counts.items() if d < span.depth + is_step and not is_new}
            if is_step:
                written = _STEP.search(self._text, max(span.start - 12, 0), span.start)
                number = int(written[1]) if written else 1
                counted = counts.get(span.depth, 0) + 1
                steps[place] = counts[span.depth] = number if number > 1 else counted
        return steps

    def _kind(self, place: int) -> str:
        return self._blocks[place][0].kind

    def _is_under(self, place: int, passage: Passage) -> bool:
        is_block = 0 <= place < len(self._blocks)
        return is_block and self._blocks[place][1].headings == passage.headings

    def _line(self, place: int, quotes: Sequence[str], is_before: bool) -> Line:
        # Concealed while it is whole: a secret that was cut short would not be recognised.
        block = self._blocks[place][0]
        kind, rest = block.kind, self._concealed(_text_of(block, quotes))
        pieces: list[tuple[str, bool]] = []
        for quote in quotes:
            # Concealing also folds full-width characters.
            before, found, after = rest.partition(quote if quote in rest else plain(quote))
            if found:
                pieces += [(before if pieces else _end_of(before), False), (quote, True)]
                rest = after
        if kind not in ("header", "row"):
            rest = _end_of(rest) if is_before else _start_of(rest)
        pieces = [each for each in (*pieces, (rest, False)) if each[0]]
        return Line(kind=kind, pieces=pieces, step=self._steps.get(place, 0))

    def _concealed(self, text: str) -> str:
        if text not in self._shown:
            self._shown[text] = conceal(text, self._standards)
        return self._shown[text]


def _text_of(block: Span, quotes: Sequence[str]) -> str:
    """Sentence by sentence, as quotes are read, lest marks in two sentences pass for a pair."""
    if block.kind != "prose":
        return block.text
    text, last = "", 0
    for start, end in sentence_spans(block.quote):
        gap = block.quote[last:start]
        text, last = text + ("\n" if "\n" in gap else gap) + block.slice(start, end).text, end
    text = join_lines(text)
    return text if all(quote in text for quote in quotes) else block.text


def _start_of(text: str) -> str:
    if len(text) <= _AROUND:
        return text
    space = text.rfind(" ", _AROUND - 20, _AROUND)
    return text[: space if space > 0 else _AROUND] + "…"


def _end_of(text: str) -> str:
    return _start_of(text[::-1])[::-1]
