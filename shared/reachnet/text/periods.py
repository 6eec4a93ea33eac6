"""Reads spans of days, such as "last quarter", "March to May 2026" and 上个月.

A wording that is only partly understood gives nothing: "before March 2026" is not March 2026.
"""

import calendar
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from reachnet.text.phrases import END, START

Days = tuple[date, date]
"""The first and the last."""

_MAX_ATOMS = 50
_DAY = timedelta(days=1)
_UNITS = {"天": "day", "日": "day", "周": "week", "星期": "week", "月": "month", "年": "year"}
_UNITS |= {"季度": "quarter", "季": "quarter"}
_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_MONTH_NAMES = (
    *(
        "jan(?:uary)?",
        "feb(?:ruary)?",
        "mar(?:ch)?",
        "apr(?:il)?",
        r"(?-i:May)(?! [Iw])|may(?= \d)",
    ),
    *("june?", "july?", "aug(?:ust)?", "sep(?:t|tember)?", "oct(?:ober)?", "nov(?:ember)?"),
    "dec(?:ember)?",
)
_NUMBERS = {
    word: number
    for words in (
        "one two three four five six seven eight nine ten eleven twelve",
        "一 二 三 四 五 六 七 八 九 十 十一 十二",
        "first second third fourth",
        "1st 2nd 3rd 4th",
        "上 下",
    )
    for number, word in enumerate(words.split(), 1)
} | {"两": 2}
_STEPS_BACK = {"this": 0, "current": 0, "today": 0, "本": 0, "这": 0, "今": 0, "上上": 2, "前": 2}

_OWN = r"(?:['’]s?)?"
_HAN_NUMBER = "十[一二]?|[一二两三四五六七八九]"
_COUNT = rf"[1-9]\d{{0,3}}|{'|'.join(list(_NUMBERS)[:12])}|{_HAN_NUMBER}"
_YEAR = r"(?:19|20)\d\d(?!\d) ?(?:年度?)?|(?:last|this) year|[今去前]年|[本上]一?年度?"
_OF_YEAR = rf"(?:(?:{START}(?P<before>{_YEAR}){_OWN}[ 的-]*)|%s)(?:%s)(?(before)|(?:%s)?)"
_YEAR_AFTER = rf"(?:,? (?:of |in )?|[-/])(?P<after>{_YEAR})"
_SHARES = {
    "quarter": (
        rf"Q(?P<n>[1-4])|(?:the )?(?P<m>first|second|third|fourth|[1-4](?:st|nd|rd|th)"
        rf"|(?:last|final)(?= quarter of (?:{_YEAR}))) quarter|第? ?(?P<z>[1-4一二三四]) ?季度"
    ),
    "half": r"H(?P<n>[12])|(?:the )?(?P<m>first|second) half|(?P<z>[上下])半年",
    "month": (
        rf"(?P<m>{'|'.join(_MONTH_NAMES)})|(?P<z>1[0-2]|0?[1-9]|{_HAN_NUMBER}) ?月份?"
        r"|(?<=\d{4}-)(?P<n>0[1-9]|1[0-2])"
    ),
}
_RANGE = re.compile(r" ?(?:to|through|until|till|[-–—~/至到]) ?", re.IGNORECASE)
_BETWEEN = re.compile(rf"{START}between $", re.IGNORECASE)
_FROM = re.compile(rf"(?:{START}(?:from|between) |从)$", re.IGNORECASE)
_SINCE = re.compile(rf"{START}since $", re.IGNORECASE)
_TO_DATE = re.compile(r"[ -](?:to[ -](?:date|now)|so far|onwards?)|以来|至今|到现在", re.IGNORECASE)
_QUALIFIED_BEFORE = re.compile(
    rf"(?:{START}(?:before|after|until|till|through|(?:up|prior) to|as of|early|late|mid|fiscal|fy"
    r"|financial|next|not|except|excluding|over|under|above|below|\d\d?(?:st|nd|rd|th)?(?: of)?"
    r"|(?:end|start|beginning|middle|half|days?|weeks?|months?|quarters?|year) of"
    r"|same \w+)(?: the)?[ -]?|[$¥€£#]|[A-Za-z0-9][-./@]|截[至止]到?|除了?|不含"
    r"|[上大]|(?<!一)下|[明后]年的?)$",
    re.IGNORECASE,
)
_QUALIFIED_AFTER = re.compile(
    r"[之以]?[前后]|[初底末]|[上中下]旬|同期|财年|第|最后|以[上下]|[-./@]\w|(?<=周)[一二三四五六日]"
    rf"| ?\d\d?(?:st|nd|rd|th)?{END}"
    rf"| ?(?:元|(?:yuan|rmb|cny|usd|dollars?|before|ago|(?:of )?next){END})",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class _Atom:
    start: int
    end: int
    days: Days
    in_year: Callable[[int], Days] | None = None
    """For one that states no year, and so may take its neighbour's."""


def periods(
    text: str, today: date, dates: Iterable[tuple[int, int, object]] = ()
) -> Iterator[tuple[int, int, str]]:
    """Where each starts and ends, and its days as `2026-10-01/2026-12-31`.

    `text` is in half-width, and `dates` are its single days, in ISO form.
    """
    days = [(start, end, date.fromisoformat(str(day))) for start, end, day in dates]
    single = [_Atom(start, end, (day, day)) for start, end, day in days]
    atoms = _longest([*single, *_relative(text, today), *_of_a_year(text, today)])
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


def _is_range(text: str, one: _Atom, other: _Atom) -> bool:
    gap = text[one.end : other.start]
    is_between = gap.lower() == " and " and _BETWEEN.search(text, max(0, one.start - 9), one.start)
    return bool(is_between or _RANGE.fullmatch(gap))


def _between(one: _Atom, other: _Atom) -> Days:
    """In "November to February 2026", November is that of 2025."""
    first, last = one.days[0], other.days[1]
    if one.in_year:
        first = one.in_year(last.year)[0]
        first = first if first <= last else one.in_year(last.year - 1)[0]
    elif other.in_year:
        last = other.in_year(first.year)[1]
        last = last if first <= last else other.in_year(first.year + 1)[1]
    return first, last


def _longest(atoms: list[_Atom]) -> list[_Atom]:
    kept: list[_Atom] = []
    for atom in sorted(atoms, key=lambda each: each.start - each.end)[:_MAX_ATOMS]:
        if all(atom.end <= other.start or other.end <= atom.start for other in kept):
            kept.append(atom)
    return sorted(kept, key=lambda each: each.start)


def _found(pattern: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(rf"(?:{pattern})(?:{END}|(?<![A-Za-z0-9]))", text, re.IGNORECASE)


def _relative(text: str, today: date) -> Iterator[_Atom]:
    unit, han_unit = "(?P<unit>week|month|quarter|year)", "(?P<unit>周|星期|月|季度?|年)"
    for pattern in (
        rf"{START}(?:the )?(?P<which>this|current|last|previous|prior) {unit}",
        rf"(?P<which>上上|上|本|这)一?个?{han_unit}(?:(?<=[年月])[度份])?",
        r"(?P<which>[今去前](?=年)|[今昨前](?=天))(?P<unit>[年天])",
        rf"{START}(?P<which>today|yesterday)(?P<unit>)",
    ):
        for found in _found(pattern, text):
            back = _STEPS_BACK.get(found["which"].lower(), 1)
            yield _Atom(*found.span(), _calendar(_unit(found), today, back))
    for found in _found(rf"{START}(?:the )?{unit} before last", text):
        yield _Atom(*found.span(), _calendar(_unit(found), today, 2))
    for found in _found(rf"{START}{unit}(?=[ -]to[ -]date)", text):
        yield _Atom(*found.span(), _calendar(_unit(found), today, 0))
    for pattern in (
        rf"{START}(?:the )?(?:(?:last|past) (?P<count>{_COUNT})|past) "
        r"(?P<unit>day|week|month|quarter|year)s?",
        rf"(?:最?近|过去)的? ?(?P<count>{_COUNT}) ?个?(?P<unit>天|日|周|星期|月|季度|年)",
    ):
        for found in _found(pattern, text):
            with suppress(ValueError, OverflowError):
                count = _number(found["count"] or "1")
                yield _Atom(*found.span(), _latest(_unit(found), today, count))


def _of_a_year(text: str, today: date) -> Iterator[_Atom]:
    for found in _found(rf"{START}(?:19|20)\d\d(?: ?年度?)?", text):
        yield _Atom(*found.span(), _months(int(found[0][:4]) * 12, 12))
    for unit, share in _SHARES.items():
        for found in _found(_OF_YEAR % (r"(?<![A-Za-z0-9])|(?=第)", share, _YEAR_AFTER), text):
            length = _MONTHS_IN[unit]
            offset = (_number(found["n"] or found["m"] or found["z"]) - 1) * length

            def in_year(year: int, offset: int = offset, length: int = length) -> Days:
                return _months(year * 12 + offset, length)

            if year := found["before"] or found["after"]:
                yield _Atom(*found.span(), in_year(_year(year, today)))
            else:
                latest = today.year - (in_year(today.year)[0] > today)
                yield _Atom(*found.span(), in_year(latest), in_year)


def _unit(found: re.Match[str]) -> str:
    return _UNITS.get(found["unit"], found["unit"].lower()) or "day"


def _number(word: str) -> int:
    if word.isdecimal():
        return int(word)
    months = (n for n, name in enumerate(_MONTH_NAMES, 1) if re.match(name, f"{word.lower()} 1"))
    # What is left is "the last quarter" of a year.
    return _NUMBERS.get(word.lower()) or next(months, 4)


def _year(words: str, today: date) -> int:
    if words[0].isdecimal():
        return int(words[:4])
    return today.year - _STEPS_BACK.get(words[:4].lower(), _STEPS_BACK.get(words[0], 1))


def _calendar(unit: str, today: date, back: int) -> Days:
    """The whole day, week, month, quarter or year that lies so many before today's."""
    if unit == "day":
        return today - back * _DAY, today - back * _DAY
    if unit == "week":
        monday = today - (today.weekday() + 7 * back) * _DAY
        return monday, monday + 6 * _DAY
    length = _MONTHS_IN[unit]
    return _months((_month_of(today) // length - back) * length, length)


def _latest(unit: str, today: date, count: int) -> Days:
    """They end today, but for quarters, which are whole."""
    if unit == "quarter":
        return _calendar(unit, today, count)[0], _calendar(unit, today, 1)[1]
    if unit in ("day", "week"):
        return today - (count * (7 if unit == "week" else 1) - 1) * _DAY, today
    _, end = _months(_month_of(today) - count * _MONTHS_IN[unit], 1)
    return end.replace(day=min(today.day, end.day)) + _DAY, today


def _month_of(day: date) -> int:
    return day.year * 12 + day.month - 1


def _months(first: int, count: int) -> Days:
    year, month = divmod(first + count - 1, 12)
    last = date(year, month + 1, calendar.monthrange(year, month + 1)[1])
    return date(first // 12, first % 12 + 1, 1), last
