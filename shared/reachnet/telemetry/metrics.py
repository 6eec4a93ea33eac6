"""One process's counts. Every label is a name from code or configuration, never anyone's text."""

from bisect import bisect_left
from collections import Counter, defaultdict

from reachnet.contracts.base import JsonObject

BUCKETS = (0.005, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0, 30.0, 120.0)

COUNTERS: dict[str, tuple[str, tuple[str, ...]]] = {
    "tasks": ("Runs of tasks, by the state in which they ended.", ("state",)),
    "node_calls": ("Calls of nodes.", ("node", "outcome")),
    "tokens": ("Tokens spent. An agent node's are those that the agent reported.", ("node",)),
    "cost_usd": ("Money spent, counted as tokens are.", ("node",)),
    "routes": ("Routing choices, by what settled them.", ("by",)),
    "rulings": ("Rulings.", ("kind", "decision")),
    "decisions": ("Decisions on approvals.", ("result",)),
}
HISTOGRAMS: dict[str, tuple[str, tuple[str, ...]]] = {
    "task_seconds": ("The length of one run of a task.", ()),
    "node_seconds": ("The length of a call.", ("node",)),
}

_COUNTED_EVENTS = {"route": "routes", "ruling": "rulings", "decision": "decisions"}

Series = tuple[str, ...]
"""A metric's name, then the values of its labels."""


class Metrics:
    """Plain numbers, so that the client library is imported only when they are scraped."""

    def __init__(self) -> None:
        self.sums: defaultdict[Series, float] = defaultdict(float)
        self.buckets: defaultdict[Series, Counter[int]] = defaultdict(Counter)

    def note_task(self, state: str, seconds: float) -> None:
        self.sums["tasks", state] += 1
        self._observe(("task_seconds",), seconds)

    def note_call(self, node: str, outcome: str, seconds: float, tokens: int, usd: float) -> None:
        self.sums["node_calls", node, outcome] += 1
        self._observe(("node_seconds", node), seconds)
        if tokens or usd:
            self.sums["tokens", node] += tokens
            self.sums["cost_usd", node] += usd

    def note(self, event: str, fields: JsonObject) -> None:
        if name := _COUNTED_EVENTS.get(event):
            self.sums[(name, *(str(fields.get(label)) for label in COUNTERS[name][1]))] += 1

    def _observe(self, series: Series, value: float) -> None:
        self.sums[series] += value
        self.buckets[series][bisect_left(BUCKETS, value)] += 1
