"""The date that a source states for itself. A date that it merely mentions is not one."""

import datetime
import re
from collections.abc import Iterable, Mapping
from itertools import islice

from reachnet.text.named_days import MONTHS
from reachnet.text.patterns import lazy_regex

_LINES_NEAR_TOP = 15
_LINES_FOR_A_BARE_DATE = 6
_LONGEST_LINE = 400

_MONTH = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_ANY_YEAR = lazy_regex(_YEAR)
_SPELLINGS = [
    lazy_regex(rf"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?{spelling}(?!\d)", re.IGNORECASE)
    for spelling in (
        rf"{_YEAR} ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?)(?: ?[日号])?",
        rf"{_DAY}[ -](?:of )?{_MONTH},?[ -]{_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.]{_YEAR}",
        rf"{_MONTH},? {_YEAR}",
        rf"{_YEAR} ?年 ?(?P<month>\d\d?) ?月",
    )
]
_OPENING = r"(?:^|[|·•(（,，;；—–] ?|[.。] ?| - |\d )"
_FILLER = r"(?: (?:date|on|from|as of|as from|since|at))*(?:日期|时间|于)?[ :：|]*"
# In order of precedence: when a rule applies matters more than when its file was touched.
_LABELS = [
    lazy_regex(label, re.IGNORECASE)
    for label in (
        rf"{_OPENING}(?:effective|valid from|in (?:force|effect)|生效|施行|实施|执行){_FILLER}",
        r"^this (?:\w+ ){1,3}(?:(?:is|becomes|became) effective|(?:takes|took) effect"
        rf"|(?:comes|came) into (?:force|effect)|applies from|was last updated){_FILLER}",
        rf"(?:{_OPENING}(?:本[^，。]{{1,8}}?)?)[自于从] ?"
        r"(?=[\d 年月日-]+起?(?:正式)?(?:生效|施行|实施|执行))",
        rf"{_OPENING}(?:(?:last )?(?:updated?|revised|modified|reviewed|amended|edited)|revision"
        rf"|(?:最后|最近|上次)?(?:更新|修订|修改)){_FILLER}",
        rf"{_OPENING}(?:published|posted|issued?|released?|dated?|date of issue|report date"
        rf"|publication|发布|发表|印发|颁布|日期){_FILLER}",
    )
]
_METADATA_KEYS = [
    lazy_regex(key)
    for key in (
        r"effective(?:date|from)?|validfrom|生效日期",
        r"(?:date|last)?(?:mod|modified|updated?|revised|reviewed)(?:at|on|time|date)?|更新(?:日期|时间)",
        r"(?:date)?(?:published|publish|pub|issued)(?:at|on|time|date)?|date|(?:发布)?日期",
    )
]


def date_in_metadata(fields: Mapping[str, str]) -> datetime.date | None:
    """From front matter, a page's `meta` elements or a JSON object's own fields."""
    named = [(re.sub(r"^\w+[:.]|[-_ ]", "", key.lower()), text) for key, text in fields.items()]
    texts = (text for wanted in _METADATA_KEYS for key, text in named if wanted.fullmatch(key))
    return next(filter(None, (_date_at(text.strip("\"' "))[0] for text in texts)), None)


def date_near_top(lines: Iterable[str]) -> datetime.date | None:
    """From a line such as "Effective 1 March 2026", or one that holds nothing but a date."""
    top = [
        " ".join(re.sub(r"[*_`#>]", "", line[:_LONGEST_LINE]).split()).strip("-|:– ")
        if _ANY_YEAR.search(line, 0, _LONGEST_LINE)
        else ""
        for line in islice(filter(str.strip, lines), _LINES_NEAR_TOP)
    ]
    for label in _LABELS:
        for found in (found for line in filter(None, top) for found in label.finditer(line)):
            if date := _date_at(found.string[found.end() :])[0]:
                return date
    alone = [_date_at(line) for line in top[:_LINES_FOR_A_BARE_DATE] if line]
    dates = [date for date, rest in alone if date and not rest]
    # Several are the entries of a log.
    return dates[0] if len(dates) == 1 else None


def _date_at(text: str) -> tuple[datetime.date | None, str]:
    """The date that the text starts with, and what follows it."""
    found = next(filter(None, (spelling.match(text) for spelling in _SPELLINGS)), None)
    if found is None:
        return None, text
    parts = found.groupdict()
    if "first" in parts:
        month, day = sorted((int(parts["first"]), int(parts["second"])))
        if month != day <= len(MONTHS):
            return None, text
    else:
        month = (
            MONTHS.index(parts["name"][:3].lower()) + 1 if "name" in parts else int(parts["month"])
        )
        day = int(parts.get("day", 1))
    try:
        return datetime.date(int(parts["year"]), month, day), text[found.end() :]
    except ValueError:
        return None, text
