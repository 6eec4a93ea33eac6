"""A quote read for comparison: what it is about, and what it says of that."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from reachnet.text.language import HAN, Language
from reachnet.text.terms import FUNCTION_WORDS, stem
from reachnet_agents.qa.conflicts.cues import (
    all_words,
    cue,
    made_positive,
    named_in,
    telling_words,
)
from reachnet_agents.qa.conflicts.designations import Designations, designations_of
from reachnet_agents.qa.conflicts.points import points_of
from reachnet_agents.qa.conflicts.values import Role, Value, values_in
from reachnet_agents.qa.support.lexicon import WORDS, normal

LONGEST_ASSERTION = 600

_NAME = re.compile(r"(?<=[^.:!?|] )[A-Z][A-Za-z]*|(?<![A-Za-z])[A-Za-z]+[A-Z_][A-Za-z_]*")
_FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]+", re.ASCII)
_LATIN_WORD = re.compile(r"[A-Za-z]+")


@dataclass(frozen=True)
class Assertion:
    quote: str
    headings: Sequence[str] = ()
    """The source's title, then the headings above the quote."""
    source_names: frozenset[str] = field(default_factory=frozenset)
    """The words that its source spells as proper names."""
    lineage: frozenset[str] = field(default_factory=frozenset)
    """Shared by sources of which one replaces the other, and which so have one subject."""

    @cached_property
    def text(self) -> str:
        return normal(self.quote)

    @cached_property
    def points(self) -> list["Assertion"]:
        """One that names no subject, as "27 days a year." does, is read with its heading."""
        if not self.is_comparable:
            return []
        points = [replace(self, quote=point) for point in points_of(self.quote)]
        return [
            replace(each, quote=f"{self.headings[-1]}: {each.text}")
            if self.headings and not each.words
            else each
            for each in points
        ]

    @cached_property
    def language(self) -> Language:
        return "zh" if HAN.search(self.text) else "en"

    @cached_property
    def is_comparable(self) -> bool:
        is_no_claim = (cue(name).search(self.text) for name in ("hypothetical", "own_record"))
        return len(self.text) <= LONGEST_ASSERTION and not any(is_no_claim)

    @cached_property
    def values(self) -> list[Value]:
        return values_in(self.text)

    def in_role(self, *roles: Role) -> list[Value]:
        return [each for each in self.values if each.role in roles]

    @cached_property
    def positive(self) -> str:
        return made_positive(self.text)[0]

    @cached_property
    def negations(self) -> int:
        return made_positive(self.text)[1]

    @property
    def is_negative(self) -> bool:
        return self.negations % 2 == 1

    @cached_property
    def frame(self) -> str:
        """Its text, less its values and its negations."""
        frame = self.text
        for value in reversed(self.values):
            frame = f"{frame[: value.start]} # {frame[value.end :]}"
        return made_positive(frame)[0]

    @cached_property
    def words(self) -> frozenset[str]:
        return telling_words(self.frame)

    @cached_property
    def topic(self) -> frozenset[str]:
        return self.words or all_words(self.frame)

    @cached_property
    def units(self) -> frozenset[str]:
        """Its topic, with Chinese words taken apart, since they are cut and shortened unevenly."""
        return frozenset(unit for word in self.topic for unit in HAN.findall(word) or [word])

    @cached_property
    def names(self) -> frozenset[str]:
        flagged = _LATIN_WORD.findall(" ".join(_FLAG.findall(self.text)))
        return names_in(self.frame) | set(map(stem, flagged))

    @cached_property
    def latin_words(self) -> frozenset[str]:
        words = _LATIN_WORD.findall(" ".join([self.text, *self.headings]))
        return frozenset(stem(word.casefold()) for word in words)

    @cached_property
    def designations(self) -> Designations:
        # Sources of which one replaces the other have one subject, whatever their titles.
        headings = self.headings[1:] if self.lineage else self.headings
        return designations_of(self.text, list(map(normal, headings)))

    @cached_property
    def rates(self) -> frozenset[str]:
        return named_in(self.text, "rates")

    @cached_property
    def seasons(self) -> frozenset[str]:
        return named_in(self.text, "seasons")

    @cached_property
    def cases(self) -> frozenset[str]:
        return named_in(
            " ".join([cue("approver").sub("", self.text), *self.headings[-1:]]), "cases"
        )

    @cached_property
    def places(self) -> frozenset[str]:
        return named_in(self.text, "places") or named_in(" ".join(self.headings), "places")

    @cached_property
    def bounds(self) -> frozenset[str]:
        return frozenset(name for name in ("at_least", "at_most") if cue(name).search(self.text))


def names_in(text: str) -> frozenset[str]:
    """Words that are capitalised inside a sentence, or spelled as code."""
    calendar = {*WORDS["months"], *WORDS["weekdays"]}
    names = (name for name in _NAME.findall(text) if name not in calendar)
    return frozenset(
        stem(name.casefold())
        for name in names
        if len(name) == 1 or name.casefold() not in FUNCTION_WORDS
    )
