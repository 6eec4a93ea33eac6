"""Which of two conflicting sources prevails, by the stated precedence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from reachnet.contracts.collection import Trust
from reachnet.contracts.conflict import Conflict, Decider, Statement, Timing
from reachnet.contracts.evidence import Evidence
from reachnet.contracts.ruling import Ruling
from reachnet.contracts.standards import Ground, Standard
from reachnet.standards.screening import conceal

Side = Sequence[Statement]


@dataclass(frozen=True)
class Dispute:
    conflicts: Sequence[Conflict]
    evidence: Mapping[str, Evidence]
    precedence: Sequence[Ground]


@dataclass(frozen=True)
class Decision:
    ground: Decider | None
    """What decided for `first`. None when nothing did."""
    first: Side
    second: Side


@dataclass(frozen=True)
class Settlement:
    decisions: list[Decision]
    rulings: list[Ruling]


def rule_on_sources(dispute: Dispute, standards: Sequence[Standard]) -> Settlement:
    decisions = _standing([_decide(each, dispute.precedence) for each in dispute.conflicts])
    rulings = [
        Ruling(
            kind="source_conflict",
            standard=decision.ground or "precedence",
            decision="prefer" if decision.ground else "unresolved",
            reason=conceal(_reason(decision, dispute), standards),
        )
        for decision in decisions
    ]
    return Settlement(decisions, rulings)


def _decide(conflict: Conflict, precedence: Sequence[Ground]) -> Decision:
    one, other = conflict.sides
    if "date" in precedence and (decision := _by_period(one, other) or _by_period(other, one)):
        return decision
    for ground in precedence:
        for first, second in ((one, other), (other, one)):
            if _BEATS[ground](first, second):
                return Decision(ground, _led_by_decider(first, second, ground), second)
    return Decision(None, one, other)


def _by_period(first: Side, second: Side) -> Decision | None:
    """However well a source stands, it says nothing of the time before it."""
    mine, theirs = _timing(first), _timing(second)
    if theirs == "later":
        held = mine in ("in_force", "meanwhile") or (mine is None and _supersedes(second, first))
        if held:
            return Decision("period", sorted(first, key=lambda s: s.timing == "later"), second)
        return Decision(None, first, second)
    if theirs == "meanwhile" and mine != "later" and _is_later(second, first):
        return Decision(None, first, second)
    return None


def _timing(side: Side) -> Timing | None:
    held = {each.timing for each in side}
    return next((each for each in get_args(Timing) if each in held), None)


def is_timed(decision: Decision) -> bool:
    """Whether the time that the goal names is why it was decided, or why it was not."""
    is_open = decision.ground in ("period", None)
    return is_open and _timing(decision.second) in ("meanwhile", "later")


def _led_by_decider(side: Side, rival: Side, ground: Ground) -> Side:
    return sorted(side, key=lambda each: not _BEATS[ground]([each], rival))


def _standing(decisions: Sequence[Decision]) -> list[Decision]:
    """With three or more sides, only one that nothing beats can overrule another."""
    beaten = {_key(each.second) for each in decisions if each.ground}
    overruling: dict[frozenset[str], Decision] = {}
    for each in decisions:
        if each.ground and _key(each.first) not in beaten:
            overruling.setdefault(_key(each.second), each)
    unresolved = [
        Decision(None, each.first, each.second)
        for each in decisions
        if not overruling.keys() & {_key(each.first), _key(each.second)}
    ]
    return [*overruling.values(), *unresolved]


def _key(side: Side) -> frozenset[str]:
    return frozenset(each.evidence for each in side)


def _trust(side: Side) -> Trust:
    return max((each.trust for each in side), key=get_args(Trust).index)


def _is_more_trusted(first: Side, second: Side) -> bool:
    return get_args(Trust).index(_trust(first)) > get_args(Trust).index(_trust(second))


def _supersedes(first: Side, second: Side) -> bool:
    def claims(side: Side, rival: Side) -> bool:
        return any(_key(rival).intersection(each.supersedes) for each in side)

    return claims(first, second) and not claims(second, first)


def date_of(side: Side) -> str | None:
    return max((each.date for each in side if each.date), default=None)


def _is_later(first: Side, second: Side) -> bool:
    """A source with no date is neither older nor newer, and nor is 2025 than March 2025."""
    mine, theirs = date_of(first), date_of(second)
    return bool(mine and theirs and mine > theirs and not mine.startswith(theirs))


def _origins(side: Side) -> int:
    return len({each.origin for each in side})


_BEATS: dict[Ground, Callable[[Side, Side], bool]] = {
    "trust": _is_more_trusted,
    "supersession": _supersedes,
    "date": _is_later,
    "corroboration": lambda first, second: _origins(first) > _origins(second),
}


def _reason(decision: Decision, dispute: Dispute) -> str:
    first, second = decision.first, decision.second
    one, other = (_cited(dispute.evidence[side[0].evidence]) for side in (first, second))
    if decision.ground is None and is_timed(decision):
        when = "within" if _timing(second) == "meanwhile" else "after"
        why_not = f"The other is dated {date_of(second)}, {when} the time that the goal names."
        return f"{one} conflicts with {other}. {why_not}"
    if decision.ground is None:
        tried = ", ".join(dispute.precedence) or "no precedence is set"
        return f"{one} conflicts with {other}. Nothing decides between them ({tried})."
    why = {
        "trust": f"Its trust is {_trust(first)}, against {_trust(second)}.",
        "supersession": "The other is explicitly superseded.",
        "date": f"It is dated {date_of(first)}, against {date_of(second)}.",
        "period": f"The other is dated {date_of(second)}, after the time that the goal names.",
        "corroboration": f"Independent sources: {_origins(first)}, against {_origins(second)}.",
    }
    return f"{one} prevails over {other}. {why[decision.ground]}"


def _cited(evidence: Evidence) -> str:
    return f"{evidence.source} ({evidence.locator})"
