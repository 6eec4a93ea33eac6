"""Arithmetic on spans of days."""

import calendar
from datetime import date, timedelta

Days = tuple[date, date]
"""The first and the last."""

MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}

_DAY = timedelta(days=1)


def whole_unit(unit: str, today: date, back: int) -> Days:
    """The whole day, week, month, quarter or year that lies so many before today's."""
    if unit == "day":
        return today - back * _DAY, today - back * _DAY
    if unit == "week":
        monday = today - (today.weekday() + 7 * back) * _DAY
        return monday, monday + 6 * _DAY
    length = MONTHS_IN[unit]
    return months((_month_of(today) // length - back) * length, length)


def latest_units(unit: str, today: date, count: int) -> Days:
    """They end today, but for quarters, which are whole."""
    if unit == "quarter":
        return whole_unit(unit, today, count)[0], whole_unit(unit, today, 1)[1]
    if unit in ("day", "week"):
        return today - (count * (7 if unit == "week" else 1) - 1) * _DAY, today
    _, end = months(_month_of(today) - count * MONTHS_IN[unit], 1)
    return end.replace(day=min(today.day, end.day)) + _DAY, today


def _month_of(day: date) -> int:
    return day.year * 12 + day.month - 1


def months(first: int, count: int) -> Days:
    """`first` counts months from the year 0."""
    year, month = divmod(first + count - 1, 12)
    last = date(year, month + 1, calendar.monthrange(year, month + 1)[1])
    return date(first // 12, first % 12 + 1, 1), last
