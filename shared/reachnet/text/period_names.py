"""The names of single spans of days: "last quarter", "March 2026", 最近30天."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from reachnet.text.days import MONTHS_IN, Days, latest_units, months, whole_unit
from reachnet.text.phrases import END, START

_UNITS = {"天": "day", "日": "day", "周": "week", "星期": "week", "月": "month", "年": "year"}
_UNITS |= {"季度": "quarter", "季": "quarter"}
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


@dataclass(frozen=True)
class Atom:
    """One name, before it is joined to another in a range."""

    start: int
    end: int
    days: Days
    in_year: Callable[[int], Days] | None = None
    """For one that states no year, and so may take its neighbour's."""


def atoms_in(text: str, today: date) -> list[Atom]:
    """They may overlap."""
    return [*_relative(text, today), *_of_a_year(text, today)]


def _found(pattern: str, text: str) -> Iterator[re.Match[str]]:
    return re.finditer(rf"(?:{pattern})(?:{END}|(?<![A-Za-z0-9]))", text, re.IGNORECASE)


def _relative(text: str, today: date) -> Iterator[Atom]:
    unit, han_unit = "(?P<unit>week|month|quarter|year)", "(?P<unit>周|星期|月|季度?|年)"
    for pattern in (
        rf"{START}(?:the )?(?P<which>this|current|last|previous|prior) {unit}",
        rf"(?P<which>上上|上|本|这)一?个?{han_unit}(?:(?<=[年月])[度份])?",
        r"(?P<which>[今去前](?=年)|[今昨前](?=天))(?P<unit>[年天])",
        rf"{START}(?P<which>today|yesterday)(?P<unit>)",
    ):
        for found in _found(pattern, text):
            back = _STEPS_BACK.get(found["which"].lower(), 1)
            yield Atom(*found.span(), whole_unit(_unit(found), today, back))
    for found in _found(rf"{START}(?:the )?{unit} before last", text):
        yield Atom(*found.span(), whole_unit(_unit(found), today, 2))
    for found in _found(rf"{START}{unit}(?=[ -]to[ -]date)", text):
        yield Atom(*found.span(), whole_unit(_unit(found), today, 0))
    for pattern in (
        rf"{START}(?:the )?(?:(?:last|past) (?P<count>{_COUNT})|past) "
        r"(?P<unit>day|week|month|quarter|year)s?",
        rf"(?:最?近|过去)的? ?(?P<count>{_COUNT}) ?个?(?P<unit>天|日|周|星期|月|季度|年)",
    ):
        for found in _found(pattern, text):
            with suppress(ValueError, OverflowError):
                count = _number(found["count"] or "1")
                yield Atom(*found.span(), latest_units(_unit(found), today, count))


def _of_a_year(text: str, today: date) -> Iterator[Atom]:
    for found in _found(rf"{START}(?:19|20)\d\d(?: ?年度?)?", text):
        yield Atom(*found.span(), months(int(found[0][:4]) * 12, 12))
    for unit, share in _SHARES.items():
        for found in _found(_OF_YEAR % (r"(?<![A-Za-z0-9])|(?=第)", share, _YEAR_AFTER), text):
            length = MONTHS_IN[unit]
            offset = (_number(found["n"] or found["m"] or found["z"]) - 1) * length

            def in_year(year: int, offset: int = offset, length: int = length) -> Days:
                return months(year * 12 + offset, length)

            if year := found["before"] or found["after"]:
                yield Atom(*found.span(), in_year(_year(year, today)))
            else:
                latest = today.year - (in_year(today.year)[0] > today)
                yield Atom(*found.span(), in_year(latest), in_year)


def _unit(found: re.Match[str]) -> str:
    return _UNITS.get(found["unit"], found["unit"].lower()) or "day"


def _number(word: str) -> int:
    if word.isdecimal():
        return int(word)
    named = (n for n, name in enumerate(_MONTH_NAMES, 1) if re.match(name, f"{word.lower()} 1"))
    # What is left is "the last quarter" of a year.
    return _NUMBERS.get(word.lower()) or next(named, 4)


def _year(words: str, today: date) -> int:
    if words[0].isdecimal():
        return int(words[:4])
    return today.year - _STEPS_BACK.get(words[:4].lower(), _STEPS_BACK.get(words[0], 1))
