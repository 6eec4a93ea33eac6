"""Reads spans of days, such as "last quarter", "March to May 2026" and 上个月.

A wording that is only partly understood gives nothing: "before March 2026" is not March 2026.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import date

from reachnet.text.days import Days
from reachnet.text.patterns import lazy_regex
from reachnet.text.period_names import Atom, atoms_in
from reachnet.text.phrases import END, START

_MAX_ATOMS = 50
_RANGE = lazy_regex(r" ?(?:to|through|until|till|[-–—~/至到]) ?", re.IGNORECASE)
_BETWEEN = lazy_regex(rf"{START}between $", re.IGNORECASE)
_FROM = lazy_regex(rf"(?:{START}(?:from|between) |从)$", re.IGNORECASE)
_SINCE = lazy_regex(rf"{START}since $", re.IGNORECASE)
_TO_DATE = lazy_regex(r"[ -](?:to[ -](?:date|now)|so far|onwards?)|以来|至今|到现在", re.IGNORECASE)
_QUALIFIED_BEFORE = lazy_regex(
    rf"(?:{START}(?:before|after|until|till|through|(?:up|prior) to|as of|early|late|mid|fiscal|fy"
    r"|financial|next|not|except|excluding|over|under|above|below|\d\d?(?:st|nd|rd|th)?(?: of)?"
    r"|(?:end|start|beginning|middle|half|days?|weeks?|months?|quarters?|year) of"
    r"|same \w+)(?: the)?[ -]?|[$¥€£#]|[A-Za-z0-9][-./@]|截[至止]到?|除了?|不含"
    r"|[上大]|(?<!一)下|[明后]年的?)$",
    re.IGNORECASE,
)
_QUALIFIED_AFTER = lazy_regex(
    r"[之以]?[前后]|[初底末]|[上中下]旬|同期|财年|第|最后|以[上下]|[-./@]\w|(?<=周)[一二三四五六日]"
    rf"| ?\d\d?(?:st|nd|rd|th)?{END}"
    rf"| ?(?:元|(?:yuan|rmb|cny|usd|dollars?|before|ago|(?:of )?next){END})",
    re.IGNORECASE,
)


def periods(
    text: str, today: date, dates: Iterable[tuple[int, int, object]] = ()
) -> Iterator[tuple[int, int, str]]:
    """Where each starts and ends, and its days as `2026-10-01/2026-12-31`.

    `text` is in half-width, and `dates` are its single days, in ISO form.
    """
    days = [(start, end, date.fromisoformat(str(day))) for start, end, day in dates]
    single = [Atom(start, end, (day, day)) for start, end, day in days]
    atoms = _longest([*single, *atoms_in(text, today)])
    while atoms:
        atom = atoms.pop(0)
        start, end, (first, last) = atom.start, atom.end, atom.days
        reach = max(0, start - 24)
        if atoms and _is_range(text, atom, atoms[0]):
            other = atoms.pop(0)
            opening = _FROM.search(text, reach, start)
            start, end = opening.start() if opening else start, other.end
            first, last = _between(atom, other)
        elif since := _SINCE.search(text, reach, start):
            start, last = since.start(), today
        if to_date := _TO_DATE.match(text, end):
            end, last = to_date.end(), today
        if first <= last and not _is_qualified(text, start, end):
            yield start, end, f"{first}/{last}"


def _is_qualified(text: str, start: int, end: int) -> bool:
    before = _QUALIFIED_BEFORE.search(text, max(0, start - 24), start)
    # "Over 2000" is an amount, and "over the last week" is not.
    is_harmless = before and before[0].lower().startswith("over") and not text[start].isdigit()
    return bool((before and not is_harmless) or _QUALIFIED_AFTER.match(text, end))


def _is_range(text: str, one: Atom, other: Atom) -> bool:
    gap = text[one.end : other.start]
    is_between = gap.lower() == " and " and _BETWEEN.search(text, max(0, one.start - 9), one.start)
    return bool(is_between or _RANGE.fullmatch(gap))


def _between(one: Atom, other: Atom) -> Days:
    """In "November to February 2026", November is that of 2025."""
    first, last = one.days[0], other.days[1]
    if one.in_year:
        first = one.in_year(last.year)[0]
        first = first if first <= last else one.in_year(last.year - 1)[0]
    elif other.in_year:
        last = other.in_year(first.year)[1]
        last = last if first <= last else other.in_year(first.year + 1)[1]
    return first, last


def _longest(atoms: list[Atom]) -> list[Atom]:
    kept: list[Atom] = []
    for atom in sorted(atoms, key=lambda each: each.start - each.end)[:_MAX_ATOMS]:
        if all(atom.end <= other.start or other.end <= atom.start for other in kept):
            kept.append(atom)
    return sorted(kept, key=lambda each: each.start)
