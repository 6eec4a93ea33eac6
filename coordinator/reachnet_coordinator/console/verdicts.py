"""How a goal fared by each standard."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from reachnet.contracts.goal import GoalResult

Outcome = Literal["failed", "warning", "mended", "passed"]

_ORDER: list[Outcome] = ["failed", "warning", "mended", "passed"]


@dataclass(frozen=True)
class Standing:
    standard: str
    outcome: Outcome
    reasons: list[str]


def standings(result: GoalResult, checked: Sequence[str]) -> list[Standing]:
    """The worst first. `checked` are the standards of the verdict that it was published under."""
    fatal = [(r.standard, r.reason) for r in result.rulings if r.decision == "fail"]
    warned = [(each.standard, each.reason) for each in result.warnings]
    mended = {r.standard for r in result.rulings if r.kind == "draft"}
    found = []
    for standard in dict.fromkeys([*checked, *(name for name, _ in fatal + warned)]):
        if reasons := [reason for name, reason in fatal if name == standard]:
            found.append(Standing(standard, "failed", reasons))
        elif reasons := [reason for name, reason in warned if name == standard]:
            found.append(Standing(standard, "warning", reasons))
        else:
            found.append(Standing(standard, "mended" if standard in mended else "passed", []))
    return sorted(found, key=lambda each: _ORDER.index(each.outcome))
