"""The claims that a document makes, wherever they stand: prose, headings, items and rows."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby

from reachnet.a2a.content import File
from reachnet.documents.formats.choosing import named_format
from reachnet.documents.reading import Document, contents_of, read_document
from reachnet.documents.spans import Heading, Span
from reachnet.errors import UsageError
from reachnet.stamp import is_stamped, subject_if_untouched, without_stamp
from reachnet.text.decoding import decode
from reachnet.text.locators import lines_locator
from reachnet.text.markup import CELL_SEPARATOR, render
from reachnet.text.sentences import is_finished, leads_in, sentence_spans
from reachnet_agents.qa.support.lead_ins import denials_of, under
from reachnet_agents.qa.verifying import apparatus
from reachnet_agents.qa.verifying.labels import is_question, states_something

_FOOTNOTE = re.compile(r"^(\[\^\d+\]):", re.MULTILINE)
_SPACED_MARKER = re.compile(rf" *{apparatus.MARKER.pattern}")
_BRACKETED = re.compile(r"\(?\w{1,3}\)")
_LINK_TARGET = re.compile(r"\]\(([^()\s]+)\)")


@dataclass(frozen=True)
class Assertion:
    text: str
    place: str
    markers: tuple[int, ...] = ()
    links: tuple[str, ...] = ()
    headings: tuple[str, ...] = ()
    """The document's title and the headings above it, outermost first."""


@dataclass
class Contents:
    assertions: list[Assertion] = field(default_factory=list)
    references: dict[int, str] = field(default_factory=dict)
    not_claims: list[str] = field(default_factory=list)
    problem: str = ""
    """Which part of the file could not be read."""

    def cited_by(self, assertion: Assertion) -> list[str]:
        return [*(self.references.get(n, "") for n in assertion.markers), *assertion.links]


def read_contents(file: File) -> Contents:
    content, media_type, text = file.content, file.media_type, ""
    if named_format(file.name, media_type) == "text":
        with suppress(UsageError):  # The reader below says what is wrong, or finds another format.
            text = decode(content, file.name)
    if is_stamped(text) or _FOOTNOTE.search(text):
        # As sources, our reports are passed over, and footnotes lose their numbers.
        content, media_type = _FOOTNOTE.sub(r"- \\\1", without_stamp(text)).encode(), "text/plain"
    document = read_document(file.name, content, media_type)
    if not document.content:
        raise UsageError(f"Cannot check {file.name}: {document.problem or 'it has no text'}.")
    return _Reader(document, is_stamped(text), bool(subject_if_untouched(text))).read()


class _Reader:
    def __init__(self, document: Document, is_ours: bool, is_untouched: bool) -> None:
        self._document = document
        self._is_ours = is_ours
        self._is_untouched = is_untouched
        self._contents = Contents(problem=document.problem)
        self._in_references = self._in_own_list = False
        self._trail: dict[int, str] = {}
        self._denials: dict[int, str] = {}

    def read(self) -> Contents:
        found, title = contents_of(self._document)
        blocks = list(found)
        if title and not any(title == each.text for each in blocks[:3]):
            self._label(title, "title")
            self._trail[-1] = title
        has_lines = any(isinstance(each, Span) and each.line for each in blocks)
        self._denials = _denials_in(blocks)
        for each in blocks:
            if isinstance(each, Heading):
                line = self._document.text.count("\n", 0, each.start) + 1
                self._heading(each, lines_locator(line, "") if has_lines else "heading")
            elif each.kind != "code":
                self._span(each)
        return self._contents

    def _heading(self, heading: Heading, place: str) -> None:
        self._in_references = apparatus.heads_references(heading.text)
        self._in_own_list = self._is_ours and apparatus.opens_own_list(heading.text)
        self._trail = {level: text for level, text in self._trail.items() if level < heading.level}
        if self._is_untouched and not heading.start:
            self._contents.not_claims.append(heading.text)  # It is the caller's own goal.
            return
        for part in heading.text.split(" › "):
            self._label(part, place)
        # A report's title is its goal, under which it quotes neighbouring subjects too.
        if heading.start or not self._is_ours:
            self._trail[heading.level] = heading.text

    @property
    def _headings(self) -> tuple[str, ...]:
        return tuple(part for text in self._trail.values() for part in text.split(" › "))

    def _label(self, text: str, place: str) -> None:
        if states_something(text):
            self._contents.assertions.append(Assertion(text, place, headings=self._headings))
        elif text:
            self._contents.not_claims.append(text)

    def _span(self, span: Span) -> None:
        text = _unmarked(span)
        is_item = span.kind in ("bullet", "step")
        if self._is_ours and apparatus.opens_own_list(text):
            self._in_own_list = True
        if span.kind == "prose" and apparatus.heads_references(text):
            self._in_references = True
        if not text:
            return
        if self._is_reference(span) or apparatus.is_notice(text) or (is_item and self._in_own_list):
            self._contents.not_claims.append(text)
        elif span.kind == "header":
            for cell in text.split(CELL_SEPARATOR):
                self._label(cell, span.locator)
        elif span.kind == "row" or apparatus.disclosed_quote(text):
            self._assert(apparatus.disclosed_quote(text) or text, span)
        else:
            for sentence in _sentences(span):
                self._sentence(sentence)

    def _is_reference(self, span: Span) -> bool:
        entries = apparatus.reference_entries(span.quote)
        is_reference = apparatus.looks_like_a_reference(span.quote)
        if entries and (self._in_references or is_reference):
            self._contents.references |= {n: render(entry) for n, entry in entries.items()}
            return True
        if self._in_references and is_reference and span.kind == "step":
            self._contents.references[len(self._contents.references) + 1] = span.quote
        return self._in_references and is_reference

    def _sentence(self, span: Span) -> None:
        text = _unmarked(span)
        is_label = leads_in(text) and not states_something(text)
        if is_label or is_question(text) or apparatus.heads_references(text):
            self._contents.not_claims.append(text)
        else:
            self._assert(under(self._denials.get(span.start, ""), text), span)

    def _assert(self, text: str, span: Span) -> None:
        if any(map(str.isalnum, text)):
            found = apparatus.MARKER.finditer(span.quote)
            markers = tuple(number for each in found for number in apparatus.numbers_of(each))
            links = tuple(_LINK_TARGET.findall(span.quote))
            assertion = Assertion(text, span.locator, markers, links, self._headings)
            self._contents.assertions.append(assertion)


def _denials_in(blocks: Sequence[Span | Heading]) -> dict[int, str]:
    """The lead-in or heading that each item is to be read with, by where the item starts."""
    denials: dict[int, str] = {}
    heading = ""
    for _, run in groupby(blocks, type):
        section = list(run)
        spans = [each for each in section if isinstance(each, Span)]
        unmarked = [replace(each, quote=_SPACED_MARKER.sub("", each.quote)) for each in spans]
        denials.update(zip((s.start for s in spans), denials_of(unmarked, heading), strict=True))
        heading = section[-1].text
    return denials


def _sentences(span: Span) -> list[Span]:
    """Each with the citation markers that follow it."""
    unmarked = apparatus.MARKER.sub(lambda marker: " " * len(marker[0]), span.quote)
    starts, ends = [0], [0]
    for start, end in sentence_spans(unmarked):
        # The splitter also cuts before "(2)", in the middle of a sentence.
        so_far = unmarked[starts[-1] : ends[-1]]
        if so_far and (is_finished(so_far.rstrip("*_")) or not _BRACKETED.match(unmarked, start)):
            starts.append(start)
            ends.append(end)
        ends[-1] = end
    for marker in apparatus.MARKER.finditer(span.quote):
        place = bisect_right(starts, marker.start()) - 1
        ends[place] = max(ends[place], marker.end())
    return list(map(span.slice, starts, ends))


def _unmarked(span: Span) -> str:
    return render(_SPACED_MARKER.sub("", span.quote), span.kind, span.markup).strip()
