"""What a draft is built from: lines, the excerpts that they form, and the topics of those."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from reachnet.contracts.draft import Sentence
from reachnet.contracts.evidence import Evidence
from reachnet.text.bans import announces_bans
from reachnet.text.rows import states_unit
from reachnet.text.sentences import asks, leads_in, leans_back, replies

SENTENCE_GAP = 3
"""Quotes that are at most this many characters apart in their source follow one another."""


@dataclass(frozen=True, eq=False)
class Line:
    """A sentence, item, row or piece of code, with the evidence that gives it its place."""

    sentence: Sentence
    evidence: Evidence

    @classmethod
    def quoting(cls, evidence: Evidence) -> "Line":
        sentence = Sentence(text=evidence.text, evidence=[evidence.id], depth=evidence.depth)
        return cls(sentence, evidence)

    @property
    def text(self) -> str:
        return self.sentence.text

    @property
    def is_prose(self) -> bool:
        return self.evidence.kind == "prose"

    @property
    def leans_back(self) -> bool:
        return self.is_prose and (leans_back(self.text) or replies(self.text))

    @property
    def asks(self) -> bool:
        return self.evidence.kind in ("prose", "bullet", "step") and asks(self.text)

    @property
    def is_unit(self) -> bool:
        return self.is_prose and states_unit(self.text)

    @property
    def is_under_question(self) -> bool:
        return any(map(asks, self.evidence.headings[-1:]))

    @property
    def is_under_ban(self) -> bool:
        is_item = self.evidence.kind in ("bullet", "step")
        return is_item and any(map(announces_bans, self.evidence.headings[-1:]))

    @property
    def leads_in(self) -> bool:
        kind = self.evidence.kind
        return kind == "header" or (kind not in ("code", "row") and leads_in(self.text))

    @property
    def origin(self) -> tuple[str, ...]:
        """The section of the source that it comes from."""
        return (self.evidence.collection, self.evidence.source, *self.evidence.headings)

    def follows(self, other: "Line") -> bool:
        gap = self.evidence.start - other.evidence.end
        return self.origin == other.origin and 0 <= gap <= SENTENCE_GAP


Excerpt = list[Line]
"""Lines that are read together, in reading order. Never empty."""


@dataclass(frozen=True)
class Topic:
    """A section to be written."""

    heading: str
    excerpts: list[Excerpt]

    @property
    def lines(self) -> list[Line]:
        return lines_of(self.excerpts)


def lines_of(excerpts: Iterable[Excerpt]) -> list[Line]:
    return [line for excerpt in excerpts for line in excerpt]


def is_prose(excerpt: Excerpt) -> bool:
    return all(line.is_prose for line in excerpt)


def part_of(excerpt: Excerpt) -> str:
    return next((line.evidence.part for line in excerpt if line.evidence.part), "")


def without_loose_end(lines: Sequence[Line]) -> list[Line]:
    """Less a last lead-in or table header, which would announce nothing."""
    kept = list(lines)
    while kept and kept[-1].leads_in:
        kept.pop()
    return kept


def antecedents(line: Line, among: Sequence[Line]) -> list[Line]:
    """The lines before it that its "It" or "However" needs, in reading order."""
    needed: list[Line] = []
    while line.leans_back:
        earlier = (each for each in among if each.evidence.start < line.evidence.start)
        previous = next((each for each in earlier if each.is_prose and line.follows(each)), None)
        if previous is None:
            break
        needed.insert(0, line := previous)
    return needed
