"""Statements on the same point: repeats and translations, which count once, and rivals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from reachnet.models.encoders.session import Matrix
from reachnet.search.answers import Finding
from reachnet.search.meaning import Meaning
from reachnet.text.language import language_of
from reachnet.text.numbers import numbers_in
from reachnet.text.terms import terms_of

SAME_WORDS = 0.85
TRANSLATED = 0.87
RELATED_WORDS = 0.5
RELATED_MEANING = 0.75
RELATED_FIGURES = 0.7
"""Lower when both give a figure, since two different figures make rivals look less alike."""
MAX_RELATED = 24

_LIMITING = re.compile(
    r"\b(?:not?|never|cannot|without|forbidden|prohibited|banned)\b|n['’]t\b|[不无未没勿]|禁止",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Statement:
    finding: Finding
    text: str
    terms: frozenset[str]
    vector: Matrix | None

    @cached_property
    def has_figure(self) -> bool:
        return bool(_substance(self.text)[0])

    def shared_words(self, other: "_Statement") -> float:
        return len(self.terms & other.terms) / max(len(self.terms | other.terms), 1)

    def likeness(self, other: "_Statement") -> float:
        if self.vector is None or other.vector is None:
            return 0.0
        return float(self.vector @ other.vector)

    def closeness(self, other: "_Statement") -> float:
        """At least 1 when the two are on the same point."""
        if self.finding.hit.address[:2] == other.finding.hit.address[:2]:
            return 0.0
        least = RELATED_FIGURES if self.has_figure and other.has_figure else RELATED_MEANING
        return max(self.shared_words(other) / RELATED_WORDS, self.likeness(other) / least)

    def repeats(self, other: "_Statement") -> bool:
        if self.closeness(other) < 1 or _substance(self.text) != _substance(other.text):
            return False
        if language_of(self.text) != language_of(other.text):
            return self.likeness(other) >= TRANSLATED
        return self.shared_words(other) >= SAME_WORDS


def sift(
    chosen: Sequence[Finding], others: Sequence[Finding], meaning: Meaning
) -> tuple[list[Finding], list[Finding]]:
    """The chosen findings less their repeats, and all else that is on the point of one of them."""
    quoted = {each.hit.address[:2] for each in chosen}
    # A document is not set against itself.
    everything = [*chosen, *(each for each in others if quoted - {each.hit.address[:2]})]
    if len({each.hit.address[:2] for each in everything}) < 2:
        return list(chosen), []
    texts = [" ".join(map(each.hit.with_columns, each.excerpt.gist)) for each in everything]
    distinct = list(dict.fromkeys(texts))
    vectors = dict(zip(distinct, meaning.vectors(distinct), strict=True)) if meaning.has() else {}
    terms = [frozenset(terms_of(text)) for text in texts]
    statements = list(map(_Statement, everything, texts, terms, map(vectors.get, texts)))
    kept: list[_Statement] = []
    spare = statements[len(chosen) :]
    for statement in statements[: len(chosen)]:
        part = statement.finding.part
        repeats = any(statement.repeats(each) and each.finding.part == part for each in kept)
        (spare if repeats else kept).append(statement)
    closeness = [max(map(each.closeness, kept), default=0.0) for each in spare]
    closest = sorted(zip(closeness, spare, strict=True), key=lambda pair: -pair[0])
    related = [each.finding for value, each in closest[:MAX_RELATED] if value >= 1]
    return [each.finding for each in kept], related


def _substance(text: str) -> tuple[set[str], bool]:
    # "一" is as often an article as a number.
    return set(numbers_in(text)) - {"1"}, bool(_LIMITING.search(text))
