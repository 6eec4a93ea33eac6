"""Numbers with their units, so that 2 hours is 120 minutes and is not 2 days."""

import re
from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from reachnet.text.numbers import Number, located_numbers
from reachnet.text.patterns import lazy_regex
from reachnet_agents.qa.support.lexicon import WORDS, any_of, data_file

Unit = tuple[str, Decimal]
"""A dimension, and a size in it."""


def _read_units() -> dict[str, frozenset[Unit]]:
    units: dict[str, set[Unit]] = defaultdict(set)
    for line in data_file("units.txt").splitlines()[1:]:
        dimension, size, spellings = line.split(" | ")
        for spelling in spellings.split(", "):
            units[spelling].add((dimension, Decimal(size)))
    return {spelling: frozenset(meanings) for spelling, meanings in units.items()}


_UNITS = _read_units()
_UNIT_AFTER = lazy_regex(
    rf"[ -]?(?:(?:{any_of(WORDS['before_unit'])}) ?)?({any_of(_UNITS)})(?:(?<![a-z])|s?(?![a-z]))",
    re.IGNORECASE | re.ASCII,
)
_UNIT_BEFORE = lazy_regex(r"(us\$|hk\$|[$€£¥]|usd|eur|gbp|cny|rmb|jpy|[百千]分之) ?$", re.I)
_RANGE = lazy_regex(r" ?(?:-|~|to|or|and|至|到|或) ?")
# None of "one of them", 一种 and 统一六国
# counts anything, 十分 means "very", and 三点 heads a list.
_NOT_COUNTING = lazy_regex(
    r"one|[一二三四五六七八九]{2}|[零一]|十(?=分)|[二两三四五](?=点[:,。原]|个?方面|是|者|、|处|周围)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Quantity:
    value: str
    units: frozenset[Unit]
    """What its unit may mean: "m" is a metre or a minute. Empty without a known unit."""
    start: int
    end: int
    is_idiom: bool

    @property
    def amounts(self) -> set[Unit]:
        if self.value.count(".") > 1:
            return set()
        return {(dimension, size * Decimal(self.value)) for dimension, size in self.units}


def quantities_in(text: str) -> list[Quantity]:
    """The quantities of a text in normal spelling."""
    quantities: list[Quantity] = []
    for number in reversed(located_numbers(text)):
        units, start, end = _unit_of(number, text)
        if not units and quantities and _RANGE.fullmatch(text, end, quantities[-1].start):
            units = quantities[-1].units
        idiom = _NOT_COUNTING.match(text, number.start)
        is_idiom = bool(idiom and idiom.end() == number.end and (not units or idiom[0] == "十"))
        quantities.append(Quantity(number.value, units, start, end, is_idiom))
    return quantities[::-1]


def _unit_of(number: Number, text: str) -> tuple[frozenset[Unit], int, int]:
    if before := _UNIT_BEFORE.search(text, max(0, number.start - 5), number.start):
        return _UNITS[before[1].lower()], before.start(), number.end
    if after := _UNIT_AFTER.match(text, number.end):
        return _UNITS[after[1].lower()], number.start, after.end()
    return frozenset(), number.start, number.end
