"""Decides what each value becomes in a cell. What Excel would alter stays text."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

EXCEL_DIGITS = 15
# Excel counts a 29 February 1900, so other programs disagree with it on the days before.
FIRST_DAY = datetime(1900, 3, 1)
NUMBER_FORMATS = {
    "text": "@",
    "number": "General",
    "integer": "0",
    "money": "#,##0.00",
    "percent": "0.0%",
    "date": "yyyy-mm-dd",
    "datetime": "yyyy-mm-dd hh:mm:ss",
}

_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?")
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,3})?)?)?", re.ASCII)

Value = str | int | float | bool | None
Cell = str | int | float | bool | date | None


def type_of(values: Sequence[Value]) -> str:
    """Digits in a string are never taken for a number: they may be a code."""
    given = [value for value in values if value not in (None, "")]
    if given and all(_moment(value) for value in given):
        return "datetime"
    return "number" if any(not isinstance(value, str) for value in given) else "text"


def cell_of(value: Value, kind: str, is_stated: bool) -> tuple[Cell, str]:
    """The cell's value, and its key in NUMBER_FORMATS."""
    if value in (None, ""):
        return None, "number"
    if isinstance(value, bool):
        return value, "number"
    if kind in ("date", "datetime") and (moment := _moment(value)):
        is_day = kind == "date" or len(str(value)) == len("2026-01-31")
        return moment, "date" if is_day else "datetime"
    is_numeric = not isinstance(value, str) or (is_stated and _DECIMAL.fullmatch(value))
    if kind not in ("number", "money", "percent") or not is_numeric or _is_too_long(value):
        return str(value), "text"
    number = float(value)
    # The general format would show a long whole number with an exponent.
    return number, "integer" if kind == "number" and number.is_integer() else kind


def width_of(cell: Cell, kind: str) -> int:
    """In digits, of which a Chinese character takes two."""
    if isinstance(cell, date):
        return len(NUMBER_FORMATS[kind])
    if isinstance(cell, float):
        layouts = {"money": ",.2f", "percent": ".1%", "integer": ".0f"}
        return len(format(cell, layouts.get(kind, ".10g")))
    lines = ("" if cell is None else str(cell)).split("\n")
    return max(sum(map(_character_width, line)) for line in lines)


def _character_width(character: str) -> int:
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _is_too_long(value: str | float) -> bool:
    if isinstance(value, float):
        return False
    number = Decimal(value)
    return max(len(str(value).replace(".", "").strip("-0")), number.adjusted() + 1) > EXCEL_DIGITS


def _moment(value: Value) -> datetime | None:
    """None for a time with a zone too, since a cell would lose the zone."""
    if isinstance(value, str) and _MOMENT.fullmatch(value):
        with suppress(ValueError):
            moment = datetime.fromisoformat(value)
            return moment if moment >= FIRST_DAY else None
    return None
