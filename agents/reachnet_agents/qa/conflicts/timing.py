"""How a statement stands to the time that a goal asks about."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

from reachnet.contracts.conflict import Timing
from reachnet.text.patterns import lazy_regex
from reachnet.text.periods import periods
from reachnet_agents.qa.conflicts.assertions import Assertion
from reachnet_agents.qa.support.dates import dates_in
from reachnet_agents.qa.support.lexicon import normal

_AS_OF = lazy_regex(
    r"(?i)\b(?:as (?:of|at)|(?:at )?the end of|until|up to)\b|截[至止]到?|(?<=年)[底末]"
)
_BEFORE = lazy_regex(r"(?i)\b(?:before|prior to)\b(?= (?:\w+ ){0,2}\d{4})|(?<=[年月日])[之以]?前")
# A month with no year may be that of any year, as in "the price in July".
_FIXED = lazy_regex(
    r"(?i)\d{4}|\b(?:last|previous|prior|this|current|today|yesterday)\b|[今去前昨本上]"
)
_COUNTED = lazy_regex(
    r" (?!(?:was|has|does)\b)[a-z]{2,}[^\Wsui]s\b| (?:people|staff)\b| ?[人名个件台次]"
)
_OF_TIME = lazy_regex(r"(?i)\b(?:in|during|the) $")
_BEFORE_A_YEAR = lazy_regex(r"(?i)(?:^|\b(?:in|during|for|of|the|our|year|and|or|vs|with|to) |  )$")
_OF_THE_PRESENT = lazy_regex(
    r"(?i)\b(?:still|now|any ?more)\b|现在|目前|如今|仍|还(?:有效|适用|能|可以)"
)
_ASKED_IN_THE_PAST = lazy_regex(
    r"(?i)(?:(?:wh\w+|how) (?:(?!(?:i|we|if|who)\b)\w+ ){0,3})?(?:was|were|did|had)\b"
)
_EVENT_BEFORE = lazy_regex(
    r"(?i)\b(?:hired|joined|started|born|bought|purchased|built|made|signed|enrolled|retired)"
    r"(?: \w+){0,3} $"
)
_EVENT_AFTER = lazy_regex(r"(?i) ?(?:入[职学]|加入|出生|购[买入]|买|生产|签[订约]|退休|款)")


@dataclass(frozen=True)
class AskedTime:
    first: date
    last: date
    is_ongoing: bool
    """It is one span that has not ended, of which the latest word is wanted."""


def time_asked(goal: str, today: date) -> AskedTime | None:
    text, turns = _BEFORE.subn(" ", _AS_OF.sub(" ", normal(goal)))
    spans = [
        [date.fromisoformat(day) for day in days.split("/")]
        for start, end, days in periods(text, today, _days_in(text))
        if _FIXED.search(text[start:end]) and _is_asked_about(text, start, end)
    ]
    if not spans or _OF_THE_PRESENT.search(text):
        return None
    first, last = min(span[0] for span in spans), max(span[1] for span in spans)
    if turns and len(spans) == 1:
        first = last = first - timedelta(days=1)
    return AskedTime(first, last, is_ongoing=len(spans) == 1 and last >= today)


def timing_of(assertion: Assertion, dated: str | None, asked: AskedTime | None) -> Timing | None:
    """`dated` is as `stated_date` gives it."""
    if asked is None:
        return None
    # A report of 2025 on the year 2024 is evidence on 2024.
    named = {dict(each.readings).get("year") for each in assertion.in_role("period")}
    years = [str(year) for year in range(asked.first.year, asked.last.year + 1)]
    is_headed = dated and any(y in h and y != dated[:4] for h in assertion.headings for y in years)
    if named.intersection(years) or is_headed:
        return "in_force"
    if dated is None:
        return None
    start = f"{dated}-01-01"[:10]
    if start > asked.last.isoformat():
        return "later"
    return "meanwhile" if start > asked.first.isoformat() and not asked.is_ongoing else "in_force"


def _days_in(text: str) -> list[tuple[int, int, date]]:
    days = []
    for each in dates_in(text):
        parts = dict(each.parts)
        with suppress(KeyError, ValueError):
            days.append((each.start, each.end, date(parts["year"], parts["month"], parts["day"])))
    return days


def _is_asked_about(text: str, start: int, end: int) -> bool:
    """Not so in "Office 2019", "the price for 2000 users" or "staff hired in 2020"."""
    before = text[:start]
    is_event = _EVENT_BEFORE.search(before) and not _ASKED_IN_THE_PAST.match(text)
    if is_event or _EVENT_AFTER.match(text, end):
        return False
    if not text[start:end].strip().isdigit() or _OF_TIME.search(before):
        return True
    return bool(_BEFORE_A_YEAR.search(before)) and not _COUNTED.match(text, start + 4)
