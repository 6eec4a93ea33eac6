"""Finds the values that have a look of their own: choices, patterns, numbers, dates, addresses."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from contextvars import ContextVar
from datetime import date
from decimal import Decimal

from pydantic import JsonValue

from reachnet.skills.placeholders import as_text
from reachnet.text.named_days import MONTHS, named_days
from reachnet.text.numbers import located_numbers, with_plain_numbers
from reachnet.text.patterns import kept_regex, lazy_regex
from reachnet.text.periods import periods
from reachnet.text.phrases import END, START, any_phrase, may_occur, phrase
from reachnet_agents.worker.arguments.parameters import Kind, Parameter

Shape = tuple[int, int, JsonValue]
"""Where it starts and ends, and its value."""

ASKED_ON: ContextVar[date] = ContextVar("asked_on")
"""The day of the request, so that "tomorrow" is still the same day when its approval comes."""

# Neither end may lie inside a longer code, such as the 2024 of ORD-2024-8899.
_ALONE = rf"{START}(?<![A-Za-z0-9][-./@])(?<![0-9]:)(?:%s){END}(?![-./@][A-Za-z0-9]|:[0-9])"
_NUMBER = lazy_regex(_ALONE % r"-?(?:\d{1,3}(?:,\d{3}){1,9}|\d{1,30})(?:\.\d{1,30})?")
_KILO = lazy_regex("千[克米瓦卡]")
_MONEY_IN_CHINESE = lazy_regex(
    # 两三百 is a range. With a scale in it, as in 两百五, a sum needs no unit.
    r"(?<![\d点几数百千万])(?![零十百千万亿一二两三四五六七八九]{0,20}?[一二两三四五六七八九]{2})"
    r"[零一二两三四五六七八九十百千万亿]+"
    r"(?:(?=元|块)|(?:(?<=[百千万])|(?<=[百千万].)|(?<=[百千].十))(?=$|[,。!给到吧]))"
)
_IN_WORDS = r"(?<![\w-])(?<!ty )(?<!red )(?<!red and )(?<!sand )"
_IN_WORDS += r"(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)"
EMAIL = lazy_regex(rf"{START}[\w.+-]{{1,64}}@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_URI = lazy_regex(r"https?://[!#-;=?-~]*[\w/=#-]", re.ASCII)
_CODE = lazy_regex(_ALONE % r"(?=[\w-]{0,64}\d)\w+(?:-\w+)*", re.ASCII)
_MONTH = rf"(?P<month>{'|'.join(MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_DATES = [
    lazy_regex(START + form + END, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})\s?[-/.年]\s?(?P<month>\d{1,2})\s?[-/.月]\s?(?P<day>\d{1,2})[日号]?",
        rf"{_MONTH} {_DAY},? (?P<year>\d{{4}})",
        rf"{_DAY} (?:of )?{_MONTH},? (?P<year>\d{{4}})",
    )
]
_DENIAL = (
    rf"(?:{START}(?:not|no|non|without|except)(?: in| an?| the| as)?[ -]|(?:不是|不在|不|非)\s?)"
)
_DENIED = lazy_regex(_DENIAL + "$", re.IGNORECASE)


def shapes(parameter: Parameter, text: str) -> Iterator[Shape]:
    """`text` is in half-width. A value need not be one that the schema accepts."""
    return _FINDERS[parameter.kind](parameter, text)


def dates(text: str) -> Iterator[Shape]:
    for found in (found for form in _DATES for found in form.finditer(text)):
        month = found["month"].lower()
        number = MONTHS.index(month) + 1 if month in MONTHS else int(month)
        with suppress(ValueError):
            yield *found.span(), date(int(found["year"]), number, int(found["day"])).isoformat()


def periods_in(text: str) -> Iterator[Shape]:
    return periods(text, ASKED_ON.get(date.today()), dates(text))


def _days(parameter: Parameter, text: str) -> Iterator[Shape]:
    """Beside a date that is written out, "today" or "Friday" is taken for a remark."""
    today = ASKED_ON.get(date.today())
    # In "add a task: the printer broke yesterday", that is not when it is due.
    earliest = today if parameter.looks_ahead and not parameter.required else date.min
    days = named_days(text, today, parameter.looks_ahead)
    named: list[Shape] = [(start, end, str(day)) for start, end, day in days if day >= earliest]
    return iter([*dates(text)] or named)


def _choices(parameter: Parameter, text: str) -> Iterator[Shape]:
    folded = text.casefold()
    for choice in parameter.choices:
        name = as_text(choice)
        names = [name, *parameter.aliases.get(name, [])]
        if not any(may_occur(each, folded) for each in names):
            continue
        pattern = any_phrase(names)
        pattern = _ALONE % pattern if name.isdecimal() else pattern
        # As capitals, "IT", "US" and "A" are names. In small letters they are ordinary words.
        is_short = len(name) <= 2 and name.isalpha() and name.isascii()
        for found in kept_regex(pattern, re.IGNORECASE).finditer(text):
            is_word = is_short and found[0] != name and found[0].islower() and found[0] != text
            if not is_word and not _DENIED.search(text, max(0, found.start() - 16), found.start()):
                yield *found.span(), choice


def _patterns(parameter: Parameter, text: str) -> Iterator[Shape]:
    pattern = parameter.pattern or ""
    for found in kept_regex(_ALONE % pattern, re.ASCII | re.IGNORECASE).finditer(text):
        written, exact = found[0], kept_regex(pattern, re.ASCII)
        recased = (written.upper(), written.lower()) if re.search(r"\d", written) else ()
        if value := next(filter(exact.fullmatch, (written, *recased)), None):
            yield *found.span(), value


def _numbers(parameter: Parameter, text: str) -> Iterator[Shape]:
    days = list(_days(parameter, text))
    for written, start, end in located_numbers(_KILO.sub("  ", text)):
        in_words = _MONEY_IN_CHINESE.match(text, start)
        is_alone = _NUMBER.match(text, start) or (in_words and in_words.end() == end)
        if is_alone and not any(first <= start < last for first, last, _ in days):
            number = Decimal(written)
            yield start, end, int(number) if number == int(number) else float(number)
    # A number in words counts only before its name, and "one" is as often no number.
    spelled = rf"{_IN_WORDS}(?= {phrase(''.join(parameter.words[-1:]))})"
    for found in kept_regex(spelled, re.IGNORECASE).finditer(text):
        yield *found.span(), int(with_plain_numbers(found[0]))


def _booleans(parameter: Parameter, text: str) -> Iterator[Shape]:
    name = phrase(" ".join(parameter.words).removeprefix("is "))
    pattern = rf"(?P<before>{_DENIAL})?{name}(?:(?: is)? (?P<after>no|false|off){END})?"
    for found in kept_regex(pattern, re.IGNORECASE).finditer(text):
        yield *found.span(), not (found["before"] or found["after"])


def _codes(parameter: Parameter, text: str) -> Iterator[Shape]:
    if parameter.is_code:
        yield from _matches(_CODE, text)


def _matches(pattern: re.Pattern[str], text: str) -> Iterator[Shape]:
    return ((found.start(), found.end(), found[0]) for found in pattern.finditer(text))


_FINDERS: dict[Kind, Callable[[Parameter, str], Iterator[Shape]]] = {
    "choice": _choices,
    "pattern": _patterns,
    "email": lambda _, text: _matches(EMAIL, text),
    "uri": lambda _, text: _matches(_URI, text),
    "date": _days,
    "period": lambda _, text: periods_in(text),
    "number": _numbers,
    "boolean": _booleans,
    "json": lambda *_: iter(()),
    "text": _codes,
}
