"""Compares two runs, case by case."""

import math
from collections.abc import Sequence
from statistics import NormalDist

from reachnet.contracts.base import Contract
from reachnet.errors import UsageError
from reachnet_cli.evaluation.outcomes import Evaluation
from reachnet_cli.evaluation.suites import chosen

_Z = NormalDist().inv_cdf(0.975)


class Side(Contract):
    configuration: str
    passed: int
    tokens: int
    seconds: float


class Change(Contract):
    id: str
    reasons: list[str]
    """Why it failed, on the side where it did."""


class Comparison(Contract):
    baseline: Side
    candidate: Side
    cases: int
    wins: list[Change]
    losses: list[Change]
    ties: int
    win_rate: float
    """The candidate's. A tie is half a win, so 0.5 is even."""
    interval: tuple[float, float]
    unpaired: list[str]
    regressed: bool


def compare(baseline: Evaluation, candidate: Evaluation, allow_noise: bool = False) -> Comparison:
    before, after = ({case.id: case for case in run.cases} for run in (baseline, candidate))
    shared = [name for name in before if name in after]
    if not shared:
        raise UsageError("The two results have no case in common. Run the same files for both.")

    def side(run: Evaluation) -> Side:
        cases = [case for case in run.cases if case.id in before and case.id in after]
        return Side(
            configuration=run.configuration,
            passed=sum(case.passed for case in cases),
            tokens=sum(case.tokens for case in cases),
            seconds=round(sum(case.seconds for case in cases), 2),
        )

    changed = [name for name in shared if before[name].passed != after[name].passed]
    wins = [Change(id=name, reasons=before[name].reasons) for name in changed if after[name].passed]
    losses = [Change(id=n, reasons=after[n].reasons) for n in changed if before[n].passed]
    ties = len(shared) - len(changed)
    interval = win_interval(len(wins), len(losses), len(shared))
    return Comparison(
        baseline=side(baseline),
        candidate=side(candidate),
        cases=len(shared),
        wins=wins,
        losses=losses,
        ties=ties,
        win_rate=(len(wins) + ties / 2) / len(shared),
        interval=interval,
        unpaired=sorted(before.keys() ^ after.keys()),
        regressed=interval[1] < 0.5 if allow_noise else bool(losses),
    )


def narrowed(saved: Evaluation, level: str | None, words: Sequence[str]) -> Evaluation:
    """A saved result with only the cases that the other side is to run."""
    cases = chosen(saved.cases, level, words) if level or words else saved.cases
    return saved.model_copy(update={"cases": cases})


def win_interval(wins: int, losses: int, cases: int) -> tuple[float, float]:
    """95%. The win rate is a half plus half the difference of two paired proportions.

    Half a case is added to each of the four cells, so that few cases give a wide interval even
    when they all agree.
    """
    count, lead = cases + 2, wins - losses
    margin = _Z * math.sqrt(wins + losses + 1 - lead**2 / count) / count
    low, high = (0.5 + (lead / count + each) / 2 for each in (-margin, margin))
    return round(max(low, 0.0), 4), round(min(high, 1.0), 4)
