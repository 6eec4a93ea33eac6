"""A table's row as a statement that stands alone."""

import re

from reachnet.text.markup import CELL_SEPARATOR
from reachnet.text.patterns import lazy_regex

_LONGEST_CAPTION = 200
_SCALE = r"(?:thousands|millions|billions|[$€£¥]?['’]?000s|[$€£¥'’]000|[$€£¥] ?(?:k|m|mn|bn))"
_CURRENCY = r"(?:(?-i:[kKM]?(?:USD|EUR|GBP|CNY|RMB|JPY|CHF|CAD|AUD|HKD|SGD|INR))|[$€£¥%])"
_MEASURE = r"(?:(?:US )?dollars|euros|pounds|yuan|yen|per ?cent|kg|km|tonnes|hours|days|minutes)"
_UNIT = lazy_regex(
    rf"(?:\bin |[(\[]|, |^)(?:{_CURRENCY} ?)?{_SCALE}(?!\w)"
    rf"(?! of (?!{_CURRENCY}|{_MEASURE}|units))"
    rf"|(?:\bin |[(\[]|, ){_CURRENCY}(?: ?(?:k|m|mn|bn|million|thousand))?(?! ?\w)"
    rf"|[(\[](?:in )?{_MEASURE}[)\]]|^\W*(?:units?|currency) ?:"
    r"|\b(?:figures|amounts|values|prices|numbers|costs)(?: are)?(?: shown| given| stated)? in "
    rf"(?:{_CURRENCY}|{_MEASURE})"
    r"|(?:^|[\s（(，]|金额|货币|计量)(?:单位|币种) ?[:：]"
    r"|[（(](?:人民币)?[千百万亿]*[美欧港日]?元[）)]"
    r"|以.{1,6}为单位|单位均?为",
    re.IGNORECASE,
)


def states_unit(text: str) -> bool:
    """Whether it says what a table's figures count, as "in thousands" and 单位：万元 do."""
    return len(text) <= _LONGEST_CAPTION and bool(_UNIT.search(" ".join(text.split())))


def with_column_names(row: str, header: str | None) -> str:
    """Each cell after the name of its column, if that has one."""
    cells, names = row.split(CELL_SEPARATOR), header.split(CELL_SEPARATOR) if header else []
    named = [f"{name}: {cell}" for name, cell in zip(names, cells, strict=False)]
    return "; ".join(named + cells[len(names) :])
