"""Limits on one caller, and on the process as a whole. Past them the answer is HTTP 429.

The operator and the coordinator's dispatches meet only the limits of the whole process.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from time import monotonic

from reachnet.a2a.serving.run import Run
from reachnet.errors import RunError
from reachnet.identity.caller import Caller
from reachnet.settings import Limits

SMALL_BYTES = 64 * 2**10
"""Up to this size only their number is limited, so that a full agent still answers and cancels."""


class Overloaded(RunError):
    def __init__(self, message: str, retry_after: int = 1) -> None:
        super().__init__(message)
        self.retry_after = retry_after


refusals: ContextVar[list[Overloaded]] = ContextVar("refusals")
"""Those of the request in hand. A2A has no such error, so the gate answers in the SDK's place."""


class RequestLimits:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._open: Counter[str] = Counter()
        self._allowances: dict[tuple[str, int], tuple[float, float]] = {}

    @contextmanager
    def place(self, caller: Caller) -> Iterator[None]:
        """Held while a named token's request is open."""
        user = caller.user
        # Each running task may be followed by a stream, and must still be open to a cancellation.
        most = max(self._limits.caller_connections, 2 * (caller.tasks or self._limits.caller_tasks))
        if self._open[user] >= most:
            raise Overloaded(f"{user} has {most} requests open, the limit. Try again shortly.")
        self._spend(user, caller.requests_per_minute or self._limits.caller_requests_per_minute)
        self._open[user] += 1
        try:
            yield
        finally:
            self._open[user] -= 1

    def _spend(self, user: str, per_minute: int) -> None:
        """A token bucket that holds one minute's requests."""
        now, per_second = monotonic(), per_minute / 60
        left, then = self._allowances.get((user, per_minute), (per_minute, now))
        left = min(per_minute, left + (now - then) * per_second)
        if left < 1:
            wait = math.ceil((1 - left) / per_second)
            limit = f"{user} is over the limit of {per_minute:,} requests a minute."
            raise Overloaded(f"{limit} Try again in {wait} s.", wait)
        self._allowances[user, per_minute] = left - 1, now


class TaskLimits:
    """A place is held while a task is being stored, after which it is one of the `runs`."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._starting: dict[str, tuple[Caller, int]] = {}

    @contextmanager
    def place(
        self, task_id: str, caller: Caller, size: int, runs: Mapping[str, Run]
    ) -> Iterator[None]:
        if reason := self._why_not(caller, size, runs):
            refusal = Overloaded(f"{reason} Try again shortly.")
            refusals.get([]).append(refusal)
            raise refusal
        self._starting[task_id] = caller, size
        try:
            yield
        finally:
            del self._starting[task_id]

    def has_room(self, caller: Caller, size: int, runs: Mapping[str, Run]) -> bool:
        return not self._why_not(caller, size, runs)

    def _why_not(self, caller: Caller, size: int, runs: Mapping[str, Run]) -> str:
        starting = [each for task_id, each in self._starting.items() if task_id not in runs]
        if len(runs) + len(starting) >= self._limits.active_tasks:
            return f"The agent is running its limit of {self._limits.active_tasks:,} tasks."
        if size <= SMALL_BYTES and not caller.token_id:
            return ""
        held = [*starting, *((run.stored.caller, run.stored.size) for run in runs.values())]
        large = sum(each for _, each in held if each > SMALL_BYTES)
        if size > SMALL_BYTES and large and large + size > self._limits.held_bytes:
            return no_room(self._limits.held_bytes)
        most = caller.tasks or self._limits.caller_tasks
        own = sum(bool(each.token_id) and each.user == caller.user for each, _ in held)
        if caller.token_id and own >= most:
            return f"{caller.user} has reached the limit of running tasks, which is {most:,}."
        return ""


def no_room(limit: int) -> str:
    return f"The agent has no room for this request within limits.held_bytes, which is {limit:,}."
