"""A document's own questions, as in an FAQ, each with the opening of its answer."""

import re
from collections.abc import Iterator, Sequence

from reachnet.documents.passages import Passage, Span
from reachnet.text.sentences import asks, is_marked_question, replies

ANSWER_SENTENCES = 3
_SIGN_OF_ASKING = re.compile("[?？Q问]")


def exchanges_in(passage: Passage, spans: Sequence[Span]) -> Iterator[tuple[range, range]]:
    """The places among `spans` of each question and of its answer, which may be none."""
    place = 0
    while place < len(spans):
        start, place = place, place + 1
        if not _is_question(spans[start]) or not _opens_line(spans[start], passage):
            continue
        # "Q: I lost my badge. What now?" is one question.
        while place < len(spans) and _goes_on(spans[place - 1], spans[place], passage):
            place += 1
        length = _answer_length(spans[start], spans[place : place + ANSWER_SENTENCES], passage)
        yield range(start, place), range(place, place + length)
        place += length


def _is_question(span: Span) -> bool:
    # Rendering every sentence would be slow, and few can be questions.
    may_ask = span.kind in ("prose", "bullet", "step") and _SIGN_OF_ASKING.search(span.quote)
    return bool(may_ask) and asks(span.text)


def _goes_on(last: Span, span: Span, passage: Passage) -> bool:
    is_beside = span.kind == "prose" and not _opens_line(span, passage)
    is_open = not last.text.endswith(("?", "？"))
    return is_beside and not replies(span.text) and (is_open or asks(span.text))


def _answer_length(question: Span, after: Sequence[Span], passage: Passage) -> int:
    if not after or after[0].kind == "header" or not after[0].text:
        return 0
    first = after[0]
    is_next_item = question.kind == first.kind != "prose" and first.depth <= question.depth
    if not replies(first.text) and (is_next_item or _is_question(first)):
        return 0
    # Within a line of prose, it is a rhetorical question, or a title such as "Who Goes There?".
    if not replies(first.text) and not _opens_line(first, passage):
        return 1
    for length, span in enumerate(after[1:], start=1):
        is_next = is_marked_question(span.text) or (asks(span.text) and _opens_line(span, passage))
        if is_next or _block_of(span, passage) is not _block_of(first, passage):
            return length
    return len(after)


def _opens_line(span: Span, passage: Passage) -> bool:
    block = _block_of(span, passage)
    return not block.quote[: span.start - block.start].rpartition("\n")[2].strip(" >\t\u3000")


def _block_of(span: Span, passage: Passage) -> Span:
    return next(block for block in passage.spans if block.start <= span.start < block.end)
