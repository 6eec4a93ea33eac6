"""Days that are named with no year, or from today: "March 3", "tomorrow", 下周三."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta

from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, START

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKS = (_WEEKDAYS, "一二三四五六日", "一二三四五六天")
_NUMBER_OF = {name: number for week in _WEEKS for number, name in enumerate(week)}
_DAYS_AHEAD = {"day before yesterday": -2, "yesterday": -1, "today": 0, "tomorrow": 1}
_DAYS_AHEAD |= {"day after tomorrow": 2, "大前天": -3, "前天": -2, "昨天": -1, "今天": 0}
_DAYS_AHEAD |= {"明天": 1, "后天": 2, "大后天": 3}
_WEEKS_AHEAD = {"last": -1, "this": 0, "next": 1, "上上": -2, "上": -1, "这": 0, "本": 0, "下": 1}
_WEEKS_AHEAD |= {"下下": 2}

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_IN_ENGLISH = "|".join(filter(str.isascii, _DAYS_AHEAD))
_WEEKDAY = rf"(?P<weekday>{'|'.join(_WEEKDAYS)})"
# Longer forms first: in "Friday, March 5", only the date counts.
_FORMS = [
    lazy_regex(form, re.IGNORECASE)
    for form in (
        rf"{START}(?:{_WEEKDAY},? )?(?P<month>{_MONTH})\.? (?:the )?{_DAY}{END}",
        rf"{START}(?:{_WEEKDAY},? (?:the )?)?{_DAY} (?:of )?(?!may (?:be|have|need|not))"
        rf"(?P<month>{_MONTH}){END}",
        r"(?<!\d)(?P<month>\d{1,2}) ?月 ?(?P<day>\d{1,2})(?!\d) ?[日号]?(?:[ (]?(?:周|星期)\w\)?)?",
        rf"{START}{_WEEKDAY},? (?:of )?(?P<week>last|this|next) week{END}",
        rf"{START}(?P<week>last|this|next) week,? (?:on )?{_WEEKDAY}{END}",
        rf"{START}(?:(?P<which>last|this|next) )?{_WEEKDAY}{END}",
        r"(?:(?P<week>上上|下下|(?<![一加订早晚])[上下这本])个?)?"
        r"(?:周|星期|礼拜)(?P<weekday>[一二三四五六日天])(?![次个天])",
        rf"(?P<ahead>{START}(?:{_IN_ENGLISH}){END}|大?[前后]天|[昨今明]天)",
    )
]
# With these, the day is another than its name alone would give.
_UNREAD = lazy_regex(
    rf"{START}(?:every|each|year|after next|before last|(?:first|second|third|following) {_WEEKDAY}"
    rf"|(?:weeks?|days?|months?) (?:from|after(?! tomorrow)|before(?! yesterday))){END}"
    r"|[每年]|[周天月][以之]?[后前]的|(?<!\d)(?:19|20)\d\d(?![\d-])(?<!-....)",
    re.IGNORECASE,
)


def named_days(text: str, today: date, is_ahead: bool) -> Iterator[tuple[int, int, date]]:
    """Each with its span, and twice if it has two readings. `text` is in half-width.

    A bare "Friday" is the next one if `is_ahead`, and otherwise may also be the last.
    """
    if _UNREAD.search(text):
        return
    read: dict[tuple[int, int], list[date]] = {}
    for found in (found for form in _FORMS for found in form.finditer(text)):
        if not any(start < found.end() and found.start() < end for start, end in read):
            parts = {name: part.lower() for name, part in found.groupdict().items() if part}
            read[found.span()] = _readings(parts, today, is_ahead)
    # Said on a Saturday, "from Friday to Monday" does not mean the coming Monday.
    firsts = [days[:1] for _, days in sorted(read.items())]
    if firsts == sorted(firsts):
        yield from ((*span, day) for span, days in sorted(read.items()) for day in days)


def _readings(parts: dict[str, str], today: date, is_ahead: bool) -> list[date]:
    if "ahead" in parts:
        return [today + timedelta(_DAYS_AHEAD[parts["ahead"]])]
    if "month" in parts:
        return _nearest(_in_each_year(parts["month"], int(parts["day"]), today), today, is_ahead)
    this_week = today + timedelta(_NUMBER_OF[parts["weekday"]] - today.weekday())
    if "week" in parts:
        return [this_week + timedelta(weeks=_WEEKS_AHEAD[parts["week"]])]
    days = [this_week + timedelta(weeks=weeks) for weeks in (-1, 0, 1)]
    before, after = max(d for d in days if d < today), min(d for d in days if d > today)
    # "Next Friday" is the coming one to some, and next week's to others.
    readings = {
        "last": {days[0], before},
        "this": {this_week, after if this_week < today else this_week},
        "next": {after, days[2]},
        "": {*_nearest(days, today, is_ahead), after},
    }
    return sorted(readings[parts.get("which", "")])


def _in_each_year(month: str, day: int, today: date) -> list[date]:
    number = int(month) if month.isdecimal() else MONTHS.index(month[:3]) + 1
    days = []
    for year in range(today.year - 1, today.year + 2):
        with suppress(ValueError):
            days.append(date(year, number, day))
    return days


def _nearest(days: list[date], today: date, is_ahead: bool) -> list[date]:
    """The next of them, with the last if that may be meant, as one of the past month always may."""
    past = [day for day in days if day <= today][-1:]
    coming = [day for day in days if day >= today][:1]
    is_recent = bool(past and coming) and (today - past[0]) * 11 < coming[0] - today
    return sorted({*coming, *(past if is_recent or not is_ahead else ())})
