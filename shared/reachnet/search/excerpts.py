"""A passage as excerpts: the smallest runs of quotes that make sense on their own."""

import re
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import dropwhile, takewhile

from reachnet.documents.dates import date_near_top
from reachnet.documents.passages import MAX_UNITS, Passage, Span, is_unit
from reachnet.search.exchanges import exchanges_in
from reachnet.text.markup import SHORTCODE
from reachnet.text.sentences import (
    is_finished,
    is_marked_question,
    leads_in,
    leans_back,
    points_ahead,
    replies,
    sentence_spans,
)

MAX_QUOTE_CHARACTERS = 3_000
MAX_CODE_LINES = 30
MAX_WHOLE_LIST = 12
MAX_ANTECEDENTS = 2

_LINK = re.compile(r"!?\[[^\[\]]*\]\([^()]*\)|<a\b.*?</a>", re.DOTALL)
_LINK_TARGET = re.compile(r"\]\([^()]*\)")
_DEBRIS = re.compile(rf"{SHORTCODE}|^\W*$|^\$\$")
_POINTS_AWAY = re.compile(
    r"(?:^|, )(?:please )?(?:see|refer to|read|check|learn|click|follow)\b|\bto (?:learn|know)\b"
    r"|\b(?:more|further|for) (?:details|information)\b|参[见考阅]|详见|了解更多|更多(?:信息|细节)",
    re.IGNORECASE,
)
_VERSION = re.compile(r"(?:Version|Revision|版本号?|(?:文件)?编号) ?[:：]? ?[\w.-]*\d[A-Za-z]?")
_LONGEST_POINTER = 150
_LONGEST_DATELINE = 48


@dataclass(frozen=True)
class Excerpt:
    spans: tuple[Span, ...]
    """In reading order."""
    focus: Span
    """The span that the others are there to explain."""
    is_whole: bool
    """False when part of its list or code could not be quoted."""
    is_exchange: bool = False
    """Whether it is a question with its answer."""

    @property
    def gist(self) -> tuple[Span, ...]:
        """What it says. Two sources may ask one question, and two questions share a "No."."""
        return self.spans if self.is_exchange else (self.focus,)

    def is_among(self, said: Set[str]) -> bool:
        return all(span.text in said for span in self.gist)

    @property
    def is_dateline(self) -> bool:
        """Whether it only dates its document, as "Updated: 2026-03-01" and "Version 2" do."""
        text = self.focus.text
        is_short = len(self.spans) == 1 and len(text.encode()) <= _LONGEST_DATELINE
        return is_short and bool(date_near_top([text]) or _VERSION.fullmatch(text))


def sentences_of(passage: Passage) -> list[Span]:
    return [span for block in passage.spans for span in _sentences(block)]


def excerpts_of(passage: Passage) -> list[Excerpt]:
    spans = sentences_of(passage)
    exchanges = [
        ([spans[n] for n in question], [spans[n] for n in answer])
        for question, answer in exchanges_in(passage, spans)
    ]
    if len(spans) > 1:
        exchanged = {span for question, answer in exchanges for span in question + answer}
        spans = [span for span in spans if span in exchanged or not _is_label(span, passage)]
    if not spans:
        return []
    # Code straight under a heading has that heading for its lead-in.
    opens_with_code = passage.heading_start is not None and spans[0].kind == "code"
    is_quoted = opens_with_code and _is_readable(spans[0])
    excerpts = [Excerpt((spans[0],), spans[0], True)] if is_quoted else []
    has_table = any(map(_is_tabular, spans))
    for place, span in enumerate(spans):
        if span.kind in ("code", "header") or not _is_readable(span):
            continue
        if (has_table or span.quote in passage.headings) and _is_caption(span):
            continue
        before, after = spans[max(0, place - 100) : place], spans[place + 1 : place + 100]
        wanted = _with_context(span, before, after)
        run = _without_loose_lead_ins([each for each in wanted if _is_readable(each)])
        if span in run:
            lost = (each for each in wanted if each not in run)
            excerpts.append(Excerpt(tuple(run), span, all(each.kind == "prose" for each in lost)))
    return _with_exchanges(excerpts, exchanges) if exchanges else excerpts


def _with_exchanges(
    excerpts: Sequence[Excerpt], exchanges: Sequence[tuple[list[Span], list[Span]]]
) -> list[Excerpt]:
    """A question and its answer are quoted together, whichever of them was found."""
    by_focus = {each.focus: each for each in excerpts}
    is_faq = any(answer for _, answer in exchanges)
    for question, answer in exchanges:
        answering = [by_focus[span] for span in answer if span in by_focus]
        if not answering:
            # In a list of questions, the questions are what there is to quote.
            if is_faq or is_marked_question(question[0].text):
                by_focus = {span: each for span, each in by_focus.items() if span not in question}
            continue
        after = {span for each in answering for span in each.spans if span.start >= answer[0].start}
        run = (*question, *sorted(after, key=lambda span: span.start))
        is_whole = all(each.is_whole for each in answering)
        by_focus |= {
            span: Excerpt(run, span, is_whole, is_exchange=True)
            for span in question + answer
            if span in by_focus
        }
    return list(by_focus.values())


def _with_context(span: Span, before: Sequence[Span], after: Sequence[Span]) -> list[Span]:
    if span.kind != "prose":
        return _with_list(span, before, after)
    is_followed = bool(after) and after[0].kind != "prose"
    if not (leads_in(span.text) or (is_followed and points_ahead(span.text))):
        return [*_antecedents(span, before), span]
    body = [each for each in _introduced(span, after) if _is_readable(each)]
    return [*_antecedents(span, before), span, *_introduced(span, after)] if body else []


def _sentences(block: Span) -> list[Span]:
    if block.kind != "prose":
        return [block]
    return [block.slice(start, end) for start, end in sentence_spans(block.quote)]


def _is_readable(span: Span) -> bool:
    if not 0 < len(span.quote) <= MAX_QUOTE_CHARACTERS:
        return False
    if span.kind == "code":
        is_whole = bool(span.text.strip()) and not re.search(SHORTCODE, span.quote)
        return is_whole and span.quote.count("\n") <= MAX_CODE_LINES
    if _DEBRIS.search(_LINK_TARGET.sub("]", span.quote)) or not (text := span.text):
        return False
    if span.kind in ("header", "row"):
        return span.kind == "header" or any(map(str.isalnum, text))
    is_short = span.kind == "prose" and len(text.encode()) <= _LONGEST_POINTER
    if is_short and _LINK.search(span.quote) and _POINTS_AWAY.search(text):
        return False
    return any(map(str.isalnum, _LINK.sub("", span.quote))) and any(map(str.isalnum, text))


def _is_label(span: Span, passage: Passage) -> bool:
    """Whether it is the title, a caption or a stray word, such as "Example"."""
    if span.kind != "prose" or replies(text := span.text):
        return False
    if not span.start and passage.headings[:1] == (text,):
        return not is_unit(span)
    has_value = re.search(r"\s\d|\d\s|[\u3400-\u9fff]\d|: |：|:$|^$", text)
    return not (is_finished(text) or has_value or len(text.encode()) >= 30 or is_unit(span))


def _antecedents(span: Span, before: Sequence[Span]) -> list[Span]:
    needed: list[Span] = []
    for previous in reversed(before[-MAX_ANTECEDENTS:]):
        if not leans_back(span.text) or previous.kind != "prose" or leads_in(previous.text):
            break
        needed.insert(0, span := previous)
    return needed


def _introduced(lead_in: Span, after: Sequence[Span]) -> list[Span]:
    """The code, table or list that a lead-in announces."""
    if not after or after[0].kind == "prose" or after[0].depth < lead_in.depth:
        return []
    if after[0].kind == "code":
        return [after[0]]
    body = takewhile(lambda span: _continues(span, after[0]), after)
    return _items(list(body))[: 2 * MAX_WHOLE_LIST]


def _continues(span: Span, first: Span) -> bool:
    if first.kind in ("header", "row"):
        return span.kind == "row" or span is first
    return span.depth > first.depth or (span.depth, span.kind) == (first.depth, first.kind)


def _items(body: Sequence[Span]) -> list[Span]:
    """Items, each with its code, and without their further paragraphs."""
    return [
        span
        for previous, span in zip([body[0], *body], body, strict=False)
        if span.kind != "prose" and (span.kind != "code" or (previous.kind in ("bullet", "step")))
    ]


def _is_caption(span: Span) -> bool:
    """Such as "Budget (in thousands)", which answers nothing without a row."""
    return is_unit(span) and not is_finished(span.text) and not leads_in(span.text)


def _with_table(row: Span, before: Sequence[Span], after: Sequence[Span]) -> list[Span]:
    """Its header, and what states its unit: above the table, or else just below."""
    header = [span for span in before if span.kind == "header"][-1:]
    above = dropwhile(_is_tabular, reversed(before))
    units = [*filter(is_unit, takewhile(lambda span: not _is_tabular(span), above))][:MAX_UNITS]
    below = [*takewhile(lambda span: span.kind == "prose", dropwhile(_is_tabular, after))]
    heads_next = any(map(_is_tabular, [*dropwhile(_is_tabular, after)][len(below) :][:1]))
    notes = [] if units or heads_next else [*filter(is_unit, below[:1])]
    return [*reversed(units), *header, row, *notes]


def _is_tabular(span: Span) -> bool:
    return span.kind in ("header", "row")


def _with_list(item: Span, before: Sequence[Span], after: Sequence[Span]) -> list[Span]:
    if item.kind == "row":
        return _with_table(item, before, after)

    def is_listed(span: Span) -> bool:
        return span.depth > 0 or span.kind in ("bullet", "step")

    earlier = list(takewhile(is_listed, reversed(before)))[::-1]
    above = before[: len(before) - len(earlier)][-1:]
    lead_in = [span for span in above if span.kind == "prose" and points_ahead(span.text)]
    if lead_in:
        lead_in[:0] = _antecedents(lead_in[0], before[: len(before) - len(earlier) - 1])
    whole = _items([*earlier, item, *takewhile(is_listed, after)])
    if len(whole) <= MAX_WHOLE_LIST and (lead_in or item.kind == "step" or item.depth):
        return lead_in + whole
    parents = [span for span in _items([*earlier, item]) if span.depth < item.depth][-1:]
    children = takewhile(lambda span: span.depth > item.depth, after)
    return lead_in + parents + _items([item, *children])[:MAX_WHOLE_LIST]


def _without_loose_lead_ins(run: list[Span]) -> list[Span]:
    while run and (
        run[-1].kind == "header" or (run[-1].kind != "code" and run[-1].text.endswith((":", "：")))
    ):
        run = run[:-1]
    return run
