"""Finds a claim that gives one step of a scale what its evidence says of another.

"Over 30 minutes" and "within 30 minutes" have all their words in common, and so do the rules that
they open. The entailment model accepts either with the other's consequence.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from reachnet.text.patterns import lazy_regex
from reachnet_agents.qa.support.distortions import Distortion
from reachnet_agents.qa.support.limits import are_equal, figures_in
from reachnet_agents.qa.support.quantities import Quantity
from reachnet_agents.qa.support.statements import Statement
from reachnet_agents.qa.support.tokens import positions

_BEFORE = lazy_regex(
    r"(?i)(?P<turned>\b(?:not?|never) |[不未没]有?)?"
    r"(?:(?P<above>\b(?:over|above|(?:more|longer|later|greater|older) than|exceed(?:s|ing)?"
    r"|at least|after|beyond)|超[过出]|满|[高大多]于|至少|达到?|到(?<=[不未]到)|足(?<=不足))"
    r"|\b(?:under|below|(?:less|fewer|shorter|younger) than|within|up to|at most)"
    r"|[低少小]于|[最至]多) ?$"
)
_AFTER = lazy_regex(
    r"(?i) ?(?:(?P<above>(?:or|and) (?:more|over|above|longer|older)\b|[及或]?以上)"
    r"|(?:or|and) (?:less|fewer|under|below)\b|[及或]?以[下内]|之?内)"
)
_ENDING = lazy_regex(r"(?i)(?: late| later| old| of (?:\w+ )?\w+)?\W*")
_TIER_END = lazy_regex(r";|, (?:and|but|while|whereas) ")
_CLAUSE_END = lazy_regex(r",(?!\d{3})| (?:and|but) ")
_MOSTLY = 2 / 3
_LONGEST_RULE = 600
_MOST_RULES = 40


class _Bound(NamedTuple):
    amount: Quantity
    is_above: bool
    start: int
    end: int


@dataclass(frozen=True)
class _Tier:
    text: str

    @cached_property
    def bounds(self) -> list[_Bound]:
        return list(_bounds_in(self.text))

    @cached_property
    def figures(self) -> list[Quantity]:
        bounded = [each.amount for each in self.bounds]
        return [each for each in figures_in(self.text) if each.units and each not in bounded]

    @cached_property
    def outcome(self) -> Statement:
        """What follows the bound, unless the sentence ends there."""
        after = self.text[self.bounds[-1].end :]
        return Statement(self.text[: self.bounds[0].start] if _ENDING.fullmatch(after) else after)

    @property
    def spelled(self) -> str:
        return self.text[self.bounds[0].start : self.bounds[-1].end][:80]

    def has(self, bound: _Bound, is_above: bool) -> bool:
        return any(
            b.is_above == is_above and are_equal(b.amount, bound.amount) for b in self.bounds
        )

    def gives(self, figure: Quantity) -> bool:
        return any(figure.amounts & each.amounts for each in self.figures)


def crossed_tier(claim: Statement, statements: Sequence[Statement]) -> Distortion | None:
    if len(claim.text) > _LONGEST_RULE:
        return None
    stated = [each for each in _tiers_in(claim.text) if each.bounds]
    if not stated:
        return None
    closest = nlargest(_MOST_RULES, statements, key=lambda each: len(each.terms & claim.terms))
    held = list(islice((tier for each in closest for tier in _tiers_in(each.text)), _MOST_RULES))
    for said in stated:
        own = [t for t in held if all(t.has(each, each.is_above) for each in said.bounds)]
        for rival in (t for t in held if t not in own and _is_rival(said, t, bool(own))):
            if _takes_a_figure(said, rival, own, held) or _takes_an_outcome(said, rival, own):
                reason = f"Its evidence says that of “{rival.spelled}”, not “{said.spelled}”."
                return Distortion("fact", reason)
    return None


def _is_rival(said: _Tier, rival: _Tier, has_own: bool) -> bool:
    """The far side of the claim's bound, or another step of a scale that has the claim's too."""
    units = [{unit for b in tier.bounds for unit, _ in b.amount.units} for tier in (said, rival)]
    is_opposite = any(rival.has(each, not each.is_above) for each in said.bounds)
    if not (is_opposite or (has_own and units[0] & units[1])):
        return False
    # "Those under 18 may not" is "those over 18 may".
    mine, theirs = (positions(each.outcome.tokens, "negation") for each in (said, rival))
    return mine == theirs


def _takes_a_figure(said: _Tier, rival: _Tier, own: Sequence[_Tier], held: Sequence[_Tier]) -> bool:
    applying = [*own, *(each for each in held if not each.bounds)]
    taken = (each for each in said.figures if rival.gives(each))
    return any(not any(tier.gives(figure) for tier in applying) for figure in taken)


def _takes_an_outcome(said: _Tier, rival: _Tier, own: Sequence[_Tier]) -> bool:
    terms = said.outcome.terms
    theirs = rival.outcome.terms.difference(*(Statement(each.text).terms for each in own))
    mine = {term for each in own for term in each.outcome.terms} - Statement(rival.text).terms
    return bool(mine) and not mine & terms and len(theirs & terms) >= _MOSTLY * len(theirs) > 0


def _tiers_in(text: str) -> Iterator[_Tier]:
    for part in _TIER_END.split(text):
        start = 0
        for cut in _CLAUSE_END.finditer(part) if len(list(_bounds_in(part))) > 1 else ():
            sides = _Tier(part[start : cut.start()]), _Tier(part[cut.end() :])
            if all(each.bounds and each.figures for each in sides):
                yield sides[0]
                start = cut.end()
        yield _Tier(part[start:])


def _bounds_in(text: str) -> Iterator[_Bound]:
    for amount in figures_in(text):
        if before := _BEFORE.search(text, max(0, amount.start - 24), amount.start):
            is_above = bool(before["above"]) != bool(before["turned"])
            yield _Bound(amount, is_above, before.start(), amount.end)
        elif after := _AFTER.match(text, amount.end):
            yield _Bound(amount, bool(after["above"]), amount.start, after.end())
