"""Citation markers as models write them, and the sentences that they belong to."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from reachnet.text.markup import render
from reachnet.text.patterns import lazy_regex
from reachnet.text.sentences import sentence_spans

_LONGEST_RANGE = 20
_LABEL = r"(?:(?:sources?|evidence|refs?\.?|e|证据|来源|资料) ?[:：]? ?)?"
_NUMBERS = rf"{_LABEL}\^?\d{{1,3}}(?: ?(?:[,，、;；~–-]|,? ?and) ?{_LABEL}\d{{1,3}})*"
_MARKER = lazy_regex(
    rf"(?:<sup>)?\\?[\[【［〔]{{1,2}} ?(?P<numbers>{_NUMBERS})"
    rf"(?:†[^\]】\n]{{0,80}})? ?\\?[\]】］〕]{{1,2}}"
    r"(?:\((?:#|https?:)[^()\s]*\))?(?:</sup>)?",
    re.IGNORECASE,
)
# Characters for private use stand for a marker, and for a bracket that is a source's own.
_OPEN, _CLOSE = "\ue000", "\ue001"
_HIDDEN = str.maketrans("[【［〔", "\ue002\ue003\ue004\ue005")
_SHOWN = {hidden: shown for shown, hidden in _HIDDEN.items()}
_ONE = rf"{_OPEN}[\d,]*{_CLOSE}"
_RUN = rf"{_ONE}(?:(?:[ ,，、]|and)*{_ONE})*"
_MARKS = lazy_regex(
    rf"(?:(?:according to|as stated in|per) {_RUN}, |(?:根据|据)(?:证据)? ?{_RUN}[，,] ?)"
    r"(?P<first>.?)"
    rf"| ?[(（](?:see |sources?: ?|来源：|见)?{_RUN}[)）]| ?{_RUN}",
    re.IGNORECASE,
)
_OPENS = lazy_regex(_ONE)
_ENDS = lazy_regex(rf"{_CLOSE}\W*$")


@dataclass(frozen=True)
class Marked:
    text: str
    numbers: tuple[int, ...] = ()


def with_marks(reply: str, quotes: Iterable[str]) -> str:
    """Each marker in one form that Markdown leaves alone. A source's own `items[0]` is none."""
    reply = re.sub("[\ue000-\ue005]", "", reply)
    for quote in quotes:
        for found in _MARKER.finditer(quote):
            own = quote[max(found.start() - 4, 0) : found.end()] if found.start() else quote
            reply = reply.replace(own, own.translate(_HIDDEN))
    return _MARKER.sub(lambda found: f"{_OPEN}{_listed(found['numbers'])}{_CLOSE}", reply)


def has_mark(text: str) -> bool:
    return _OPEN in text


def opens_with_mark(text: str) -> bool:
    return bool(_OPENS.match(text))


def ends_with_mark(text: str) -> bool:
    return bool(_ENDS.search(text[-12:]))


def unmarked(text: str) -> Marked:
    """As one sentence, with its markup left."""
    plain, places = _taken_out(text)
    return Marked(plain.strip(), tuple(number for _, number in places))


def sentences_in(text: str) -> list[Marked]:
    """A marker belongs to the sentence that it is in or follows, or else to the first."""
    plain, places = _taken_out(render(text))
    spans = sentence_spans(plain)
    numbers: list[list[int]] = [[] for _ in spans]
    for offset, number in places if spans else ():
        numbers[max(sum(start < offset for start, _ in spans) - 1, 0)].append(number)
    return [Marked(plain[a:b], tuple(cited)) for (a, b), cited in zip(spans, numbers, strict=True)]


def _taken_out(text: str) -> tuple[str, list[tuple[int, int]]]:
    plain, places, position = "", [], 0
    for found in _MARKS.finditer(text):
        plain += text[position : found.start()]
        position = found.end()
        # What follows "According to [1], " is its sentence, and may now open it.
        first = found["first"] or ""
        numbers = re.findall(r"\d+", found[0].removesuffix(first))
        plain += first.upper() if found[0][0].isupper() else first
        places += [(len(plain), int(number)) for number in numbers]
        if plain.endswith(tuple(".!?")) and text[position : position + 1].isalpha():
            plain += " "
    return (plain + text[position:]).translate(_SHOWN), places


def _listed(stated: str) -> str:
    numbers: list[int] = []
    for first, last in re.findall(r"(\d+)(?: ?[~–-] ?\D{0,10}?(\d+))?", stated):
        numbers += range(int(first), max(int(first), int(last or 0)) + 1)[:_LONGEST_RANGE]
    return ",".join(map(str, numbers))
