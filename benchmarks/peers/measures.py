"""Each row of the table. Systems take turns, and a figure is the median of its rounds."""

import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.indexed_question import time_questions
from benchmarks.peers import systems
from benchmarks.peers.load import Load, apply_load
from benchmarks.peers.systems import REACH, Recipe, Running, running

OURS = "Agent-Reach"
GOAL = "How many days of annual leave do staff get?"

_ADK = {
    "ADK, SQLite": partial(systems.adk_pipeline, durable=True),
    "ADK, in memory": partial(systems.adk_pipeline, durable=False),
}
_SDK = {
    "a2a-sdk, SQLite": partial(systems.sdk_echo, durable=True),
    "a2a-sdk, in memory": partial(systems.sdk_echo, durable=False),
}
_COMMANDS = ("goals list", "agents list", "approvals list", "memory list", "call writing Hello")


@dataclass(frozen=True)
class Row:
    measure: str
    ours: float
    target: float | None
    """The least ratio to the peer or, with no peer, the most that ours may be."""
    peer: str = ""
    theirs: float = 0
    less_is_better: bool = True

    @property
    def ratio(self) -> float:
        """How many times better ours is."""
        return self.theirs / self.ours if self.less_is_better else self.ours / self.theirs

    @property
    def is_met(self) -> bool:
        if self.target is None:
            return True
        return self.ratio >= self.target if self.peer else self.ours <= self.target


def tasks(rounds: int, seconds: float) -> Iterator[Row]:
    def measure(server: Running) -> dict[str, float]:
        load = partial(apply_load, server.port, expected="Hello")
        return {
            "small": load(32, seconds, "Hello").per_second,
            "large": load(32, seconds / 2, "Hello " * 10_000).per_second,
        }

    found = _side_by_side({OURS: systems.our_echo, **_SDK}, measure, rounds)
    yield from _against(found, "small", "A2A tasks/s, 32 callers", (10, 1), less_is_better=False)
    yield from _against(found, "large", "The same, 60 kB each", (None, None), less_is_better=False)


def goals(rounds: int, seconds: float) -> Iterator[Row]:
    def measure(pipeline: Running) -> dict[str, float]:
        def load(callers: int, seconds: float) -> Load:
            return apply_load(pipeline.port, callers, seconds, GOAL, "Done by publishing")

        return {
            "latency": 1000 * load(1, seconds).median_seconds,
            "rate": load(32, 2 * seconds).per_second,
        }

    found = _side_by_side({OURS: systems.our_pipeline, **_ADK}, measure, rounds)
    yield from _against(found, "rate", "Four-stage goals/s, 32 callers", (4, 1), False)
    yield from _against(found, "latency", "The same, ms for one caller", (4, None))


def starting(rounds: int, _: float) -> Iterator[Row]:
    def measure(network: Running) -> dict[str, float]:
        time.sleep(1)
        return {"ready": network.ready_seconds, "memory": network.megabytes}

    found = _in_turns({OURS: systems.our_network, **_ADK}, measure, rounds)
    yield from _against(found, "ready", "Five processes ready, s", (2, 2))
    yield from _against(found, "memory", "Idle memory, MB resident", (1.5, 1.5))


def commands(rounds: int, _: float) -> Iterator[Row]:
    with running(systems.our_network) as network:
        for words, target in [("--help", 0.2), *((each, 0.5) for each in _COMMANDS)]:
            times = [seconds_of(network, *words.split()) for _ in range(2 * rounds + 1)]
            yield Row(f"reach {words}, s", statistics.median(times), target)


def questions(docs: Path) -> Iterator[Row]:
    first, *rest = (each.seconds for each in time_questions(docs))
    yield Row("A question, median s", statistics.median(rest), 1)
    yield Row(f"The slowest of {len(rest)}", max(rest), None)
    yield Row("The first after `reach up`", first, None)


def seconds_of(network: Running, *arguments: object) -> float:
    command, started = [REACH, *map(str, arguments)], time.perf_counter()
    subprocess.run(
        command, cwd=network.folder, env=network.environment, check=True, capture_output=True
    )
    return time.perf_counter() - started


Figures = dict[str, dict[str, float]]
"""By system, and then by measure."""


def _in_turns(
    recipes: Mapping[str, Recipe], measure: Callable[[Running], dict[str, float]], rounds: int
) -> Figures:
    """Each is started anew for each round."""
    taken: dict[str, list[dict[str, float]]] = {name: [] for name in recipes}
    for _ in range(rounds):
        for name, recipe in recipes.items():
            with running(recipe) as system:
                taken[name].append(measure(system))
    return _medians(taken)


def _side_by_side(
    recipes: Mapping[str, Recipe], measure: Callable[[Running], dict[str, float]], rounds: int
) -> Figures:
    """All stay up and one works at a time, so that a slow spell of the machine falls on each."""
    taken: dict[str, list[dict[str, float]]] = {name: [] for name in recipes}
    with ExitStack() as stack:
        started = {name: stack.enter_context(running(each)) for name, each in recipes.items()}
        for system in started.values():
            # One caller first: the SDK makes its table at the first request, and two would race.
            for callers in (1, 4):
                apply_load(system.port, callers, 0.5, GOAL, "")
        for _ in range(rounds):
            for name, system in started.items():
                taken[name].append(measure(system))
    return _medians(taken)


def _medians(taken: Mapping[str, list[dict[str, float]]]) -> Figures:
    return {
        name: {key: statistics.median(each[key] for each in all_) for key in all_[0]}
        for name, all_ in taken.items()
    }


def _against(
    found: Figures,
    key: str,
    measure: str,
    targets: tuple[float | None, ...],
    less_is_better: bool = True,
) -> Iterator[Row]:
    peers = [name for name in found if name != OURS]
    for peer, target in zip(peers, targets, strict=True):
        yield Row(measure, found[OURS][key], target, peer, found[peer][key], less_is_better)
