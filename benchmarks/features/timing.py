"""Runs the cases, an input at a time: its cases on its usual size, then on ten times that."""

import sys
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from dataclasses import dataclass

from benchmarks.features.cases import Case, filled
from benchmarks.features.inputs import INPUTS, Input
from benchmarks.features.interfaces import Interfaces
from benchmarks.features.network import SCALES, Network

# The second round may be the first to need an encoder, and so look no faster than the first.
_FEWEST_ROUNDS, _MOST_ROUNDS = 3, 5
_ENOUGH_SECONDS = 0.4


@dataclass(frozen=True)
class Row:
    case: Case
    usual_input: str
    usual: float
    tenfold: float

    @property
    def ratio(self) -> float:
        return self.tenfold / self.usual


class WrongReply(Exception):
    pass


async def measure(cases: Sequence[Case], network: Network) -> tuple[list[Row], list[str]]:
    """The rows, and a line for each case that failed."""
    rows, failures = [], []
    async with AsyncExitStack() as stack:
        interfaces = await Interfaces.opened(network, stack)
        for name, kind in INPUTS.items():
            given = kind(network, interfaces)
            times: dict[str, list[float]] = {c.name: [] for c in cases if c.input == name}
            own = [case for case in cases if case.name in times]
            for scale in SCALES if own else ():
                await given.grow(kind.usual * scale)
                for case in own:
                    subject = f"{case.name} on {given.size:,} {kind.unit}"
                    try:
                        times[case.name].append(seconds := await _best(case, given, interfaces))
                        print(f"{subject}: {1000 * seconds:,.0f} ms", file=sys.stderr)
                    except WrongReply as error:
                        failures.append(f"{subject}: {error}")
            whole = (case for case in own if len(times[case.name]) == len(SCALES))
            rows += [Row(c, f"{kind.usual:,} {kind.unit}", *times[c.name]) for c in whole]
    return rows, failures


async def _best(case: Case, given: Input, interfaces: Interfaces) -> float:
    times: list[float] = []
    while _needs_another(times):
        values = await given.values()
        call = filled(case.call, values)
        started = time.perf_counter()
        reply = await getattr(interfaces, case.interface)(call, case.approve)
        times.append(time.perf_counter() - started)
        if (expected := str(filled(case.expect, values))) not in reply:
            raise WrongReply(f"{expected!r} is not in {reply[:300]!r}")
    return min(times)


def _needs_another(times: Sequence[float]) -> bool:
    if len(times) < _FEWEST_ROUNDS:
        return True
    is_warming_up = times[-1] < times[-2] / 1.5
    return len(times) < _MOST_ROUNDS and (is_warming_up or sum(times) < _ENOUGH_SECONDS)
