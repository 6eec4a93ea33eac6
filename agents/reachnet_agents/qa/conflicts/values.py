"""The values that a statement gives, as against the numbers that name its subject or period."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from reachnet.text.patterns import lazy_regex
from reachnet_agents.qa.conflicts.cues import cue
from reachnet_agents.qa.support.dates import dates_in
from reachnet_agents.qa.support.quantities import Quantity, quantities_in

Role = Literal["value", "threshold", "period", "effective", "label"]
"""A threshold says when a rule applies, and an effective date from when."""

_ROUNDING = Decimal("0.02")
_ROUGHLY = Decimal("0.1")
_DAYS = "days"
_IN_DAYS = {"calendar": Decimal(30), "time": 1 / Decimal(86_400_000)}
_TO = lazy_regex(r" ?(?:-|~|to|至|到) ?")
_CLOCK = lazy_regex(
    r"(?:([上下中]午|晚上|早上) ?)?(?<![\d.:])([0-2]?\d)"
    r"(?::([0-5]\d)(?: ?([ap])\.?m\b)?| ?([ap])\.?m\b| ?点(半)?)",
    re.IGNORECASE | re.ASCII,
)
_CODE = lazy_regex(r"(?<![\w.-])(?!(?:usd|rmb|cny|eur|fy)\d)[a-z][a-z_-]*\d[\w.-]*\b", re.I | re.A)
_AFTER_NAME = lazy_regex(r"(?:\S [A-Z]|[a-z][A-Z])[A-Za-z]* $")
_ORDINAL = lazy_regex(r"(?:st|nd|rd|th)\b")


@dataclass(frozen=True)
class Value:
    role: Role
    readings: frozenset[tuple[str, Decimal | str]]
    """A dimension and an amount for each thing that it may mean, or each part of a date."""
    start: int
    end: int
    is_date: bool = False
    units: frozenset[tuple[str, Decimal]] = frozenset()
    is_rough: bool = False
    is_period: bool = False
    """A date that is a value only because the statement gives no other."""
    lower: "Value | None" = None
    """Where it starts, when it is a range."""

    def is_comparable(self, other: "Value") -> bool:
        return bool(dict(self.readings).keys() & dict(other.readings).keys())

    def agrees_with(self, other: "Value") -> bool:
        if self.lower and other.lower:
            return self.lower.agrees_with(other.lower) and self._equals(other)
        return self._equals(other) or self._includes(other) or other._includes(self)

    def _includes(self, other: "Value") -> bool:
        least, most = dict(self.lower.readings if self.lower else ()), dict(self.readings)
        return any(
            Decimal(least[name]) <= amount <= Decimal(most[name])
            for name, amount in other.readings
            if isinstance(amount, Decimal) and name in least and name in most
        )

    def _equals(self, other: "Value") -> bool:
        theirs = dict(other.readings)
        # A conversion, as of 5 miles to 8 km, is seldom exact.
        slack = _ROUNDING if self.units != other.units else Decimal(0)
        slack = _ROUGHLY if self.is_rough or other.is_rough else slack
        in_months = ("calendar" in theirs) != ("calendar" in dict(self.readings))
        same = [
            _near(mine, theirs[name], _ROUGHLY if name == _DAYS and in_months else slack)
            for name, mine in self.readings
            if name in theirs
        ]
        return bool(same) and (all(same) if self.is_date else any(same))


def values_in(text: str) -> list[Value]:
    """Of a text in normal spelling, in reading order."""
    values: list[Value] = []
    for each in (*_codes(text), *_clock_times(text), *_dates(text), *_quantities(text)):
        if not any(kept.start < each.end and each.start < kept.end for kept in values):
            values.append(each)
    if not any(each.role in ("value", "threshold") for each in values):
        # With nothing else to state, "founded in 1998" states its year.
        values = [_as_value(each) if each.role == "period" else each for each in values]
    return sorted(values, key=lambda each: each.start)


def _as_value(period: Value) -> Value:
    return Value("value", period.readings, period.start, period.end, is_date=True, is_period=True)


def _near(first: Decimal | str, second: Decimal | str, slack: Decimal) -> bool:
    if isinstance(first, str) or isinstance(second, str):
        return first == second
    return abs(first - second) <= slack * max(abs(first), abs(second))


def _codes(text: str) -> Iterator[Value]:
    for code in _CODE.finditer(text):
        name = code[0].casefold()
        if re.fullmatch(r"v[\d.]+", name):
            yield _version(text, name[1:], *code.span())
        else:
            yield Value("label", frozenset({("label", name)}), *code.span())


def _version(text: str, number: str, start: int, end: int) -> Value:
    """A version is what a statement is about, unless it is what the statement requires."""
    role: Role = "value" if cue("requirement").search(text[:start]) else "label"
    return Value(role, frozenset({("version", number.removesuffix(".0"))}), start, end)


def _clock_times(text: str) -> Iterator[Value]:
    for time in _CLOCK.finditer(text):
        part, hour, minutes, half = time[1], int(time[2]), time[3], time[6]
        is_late = part in ("下午", "晚上") or (time[4] or time[5] or "").lower() == "p"
        clock = f"{hour % 12 + 12 if is_late else hour}:{minutes or ('30' if half else '00')}"
        yield Value("value", frozenset({("clock", clock)}), *time.span())


def _dates(text: str) -> Iterator[Value]:
    for date in dates_in(text):
        parts = frozenset((part, str(number)) for part, number in date.parts)
        yield Value(_date_role(text[: date.start]), parts, date.start, date.end, is_date=True)


def _date_role(before: str) -> Role:
    if cue("effective").search(before):
        return "effective"
    return "period" if cue("period").search(before) else "value"


def _quantities(text: str) -> Iterator[Value]:
    values: list[Value] = []
    for value in (_quantity(text, each) for each in quantities_in(text) if not each.is_idiom):
        last = values[-1] if values else None
        if last and last.is_comparable(value) and _TO.fullmatch(text, last.end, value.start):
            values[-1] = replace(value, role=last.role, start=last.start, lower=last)
        else:
            values.append(value)
    return iter(values)


def _amounts(quantity: Quantity) -> frozenset[tuple[str, Decimal | str]]:
    """A month has no exact length, so it is set against days and weeks only roughly."""
    amounts = quantity.amounts or {("number", Decimal(quantity.value))}
    days = {(_DAYS, amount * _IN_DAYS[name]) for name, amount in amounts if name in _IN_DAYS}
    return frozenset(amounts | days)


def _quantity(text: str, quantity: Quantity) -> Value:
    start, end = quantity.start, quantity.end
    written, before = text[start:end], text[max(0, start - 40) : start]
    if re.fullmatch(r"(?:1[5-9]|20)\d\d(?: ?年)?", written) and _is_year(text, before, end):
        role: Role = "effective" if cue("effective").search(before) else "period"
        return Value(role, frozenset({("year", quantity.value)}), start, end, is_date=True)
    is_named = cue("label").search(before) or (_AFTER_NAME.search(before) and not quantity.units)
    if quantity.value.count(".") > 1 or (is_named and "." in written):
        return _version(text, written, start, end)
    if cue("day_of_month").match(text, end):
        return Value("value", frozenset({("day", quantity.value)}), start, end, is_date=True)
    # In "设置为 0 时", the last character means "when", and not hours.
    is_named = is_named or re.search(r"[\d ]时$", written)
    if is_named or cue("label_after").match(text, end) or _ORDINAL.match(text, end):
        return Value("label", frozenset({("label", quantity.value)}), start, end)
    is_threshold = cue("threshold").search(before) or cue("threshold_after").match(text, end)
    return Value(
        "threshold" if is_threshold else "value",
        _amounts(quantity),
        start,
        end,
        units=quantity.units,
        is_rough=bool(cue("roughly").search(before)) and not is_threshold,
    )


def _is_year(text: str, before: str, end: int) -> bool:
    """As opposed to the count in "has 2000 staff"."""
    is_dated = cue("period").search(before) or cue("effective").search(before)
    return bool(is_dated or text[end - 1] == "年" or re.search(r"(?i)(?:the|q\d|'s) $", before))
