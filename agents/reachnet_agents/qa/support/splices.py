"""Finds a Chinese claim that gives one date what its evidence says of another.

Every word of it is in the evidence, and the entailment model accepts it. In Chinese a date governs
what follows it, as far as the next date.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from reachnet.text.patterns import lazy_regex
from reachnet_agents.qa.support.dates import Date, dates_in
from reachnet_agents.qa.support.distortions import Distortion
from reachnet_agents.qa.support.statements import Statement
from reachnet_agents.qa.support.tokens import positions

_JOINS_DATES = lazy_regex(r" ?(?:[至到和与及或、,~-]|以及)? ?每?")


class _Said(NamedTuple):
    """A date, or a range or a list of them, and what is said of it."""

    dates: list[Date]
    spelled: str
    terms: frozenset[str]
    is_denied: bool

    def includes(self, other: "_Said") -> bool:
        return any(one.parts <= own.parts for one in other.dates for own in self.dates)


def spliced_date(claim: Statement, statements: Sequence[Statement]) -> Distortion | None:
    stated = list(_said_in(claim)) if claim.language == "zh" else []
    held = [said for each in statements for said in _said_in(each)] if stated else []
    for said in stated:
        own = [each for each in held if each.includes(said)]
        foreign = said.terms.difference(*(each.terms for each in own))
        # A clause may leave its verb to the one before, and is then wholly in the claim.
        if not (own and foreign) or any(each.terms <= said.terms for each in own):
            continue
        for rival in held:
            if foreign <= rival.terms and rival.is_denied == said.is_denied:
                reason = f"Its evidence says that of “{rival.spelled}”, not “{said.spelled}”."
                return Distortion("fact", reason)
    return None


def _said_in(statement: Statement) -> Iterator[_Said]:
    text, runs = statement.text, list[list[Date]]()
    for date in sorted(dates_in(text), key=lambda each: each.start):
        if runs and _JOINS_DATES.fullmatch(text, runs[-1][-1].end, date.start):
            runs[-1].append(date)
        else:
            runs.append([date])
    for run, following in pairwise([*runs, []]):
        start, end = run[0].start, run[-1].end
        rest = Statement(text[end : following[0].start if following else None])
        yield _Said(run, text[start:end], rest.terms, bool(positions(rest.tokens, "negation")))
