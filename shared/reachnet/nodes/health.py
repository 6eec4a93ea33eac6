"""How each node has been doing lately."""

import statistics
import time
from collections import deque

from reachnet.contracts.base import Contract
from reachnet.nodes.result import NodeResult

_WINDOW_CALLS = 50
# Failures are forgotten, or a node that the router avoids could never recover.
_WINDOW_SECONDS = 300


class NodeStatistics(Contract):
    node: str
    calls: int
    tokens: int
    success_rate: float
    median_seconds: float
    recent_errors: list[str]


class Health:
    def __init__(self, node: str) -> None:
        self._node = node
        self._calls = 0
        self._tokens = 0
        self._recent: deque[tuple[float, float, str | None]] = deque(maxlen=_WINDOW_CALLS)

    def note(self, result: NodeResult, declined: bool = False) -> None:
        self._calls += 1
        self._tokens += result.usage.tokens
        error = result.failure.message if result.failure and not declined else None
        self._recent.append((time.monotonic(), result.seconds, error))

    @property
    def statistics(self) -> NodeStatistics:
        cutoff = time.monotonic() - _WINDOW_SECONDS
        recent = [(seconds, error) for when, seconds, error in self._recent if when > cutoff]
        errors = [error for _, error in recent if error]
        return NodeStatistics(
            node=self._node,
            calls=self._calls,
            tokens=self._tokens,
            success_rate=1 - len(errors) / len(recent) if recent else 1.0,
            median_seconds=statistics.median([seconds for seconds, _ in recent] or [0.0]),
            recent_errors=errors[-5:],
        )
