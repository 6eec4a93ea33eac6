"""Where in a trace the running code is. Ids follow W3C Trace Context, collector or none."""

import random
import re
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Literal, Self

from reachnet.contracts.base import sha256

TRACEPARENT = "traceparent"
"""The HTTP header, and the key in a message's metadata under which its task keeps it."""

Kind = Literal["server", "client", "internal"]

_TRACEPARENT = re.compile(r"00-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-([0-9a-f]{2})")
_TRACE_ID = re.compile(r"[0-9a-f]{32}")

_current: ContextVar["Span | None"] = ContextVar("span", default=None)
exporters: list[Callable[["Span"], None]] = []


class Span:
    """Its name and attributes may leave the machine, so they hold no text of a user or a model."""

    def __init__(
        self, name: str, goal: str, kind: Kind = "internal", parent: str = "", request: str = ""
    ) -> None:
        """`parent` is a traceparent. Without a sound one, the goal's current span is the parent."""
        self.name = name
        self.goal = goal
        self.kind = kind
        self.id = f"{random.getrandbits(64) or 1:016x}"
        self.attributes: dict[str, str | int | float] = {}
        self.failure: str | None = None
        self.request = request
        """What was asked, for audit records alone."""
        self.trace: str
        self.parent: str | None
        self.flags: str
        if parent and (remote := _TRACEPARENT.fullmatch(parent)):
            self.trace, self.parent, self.flags = remote.groups()
        elif outer := span_of(goal):
            self.trace, self.parent, self.flags = outer.trace, outer.id, outer.flags
            self.request = request or outer.request
        else:
            self.trace, self.parent, self.flags = trace_of(goal), None, "01"

    @property
    def traceparent(self) -> str:
        return f"00-{self.trace}-{self.id}-{self.flags}"

    @property
    def seconds(self) -> float:
        return (time.time_ns() - self.started) / 1e9

    def __enter__(self) -> Self:
        self.started = time.time_ns()
        self._token = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)
        for export in exporters:
            export(self)


def current_span() -> Span | None:
    return _current.get()


def span_of(goal: str) -> Span | None:
    span = _current.get()
    return span if span and span.goal == goal else None


def trace_of(goal: str) -> str:
    """The trace of a goal whose caller named none. It is the same after a restart."""
    return goal if _TRACE_ID.fullmatch(goal) else sha256(goal)[:32]


def is_traceparent(text: str) -> bool:
    return bool(_TRACEPARENT.fullmatch(text))


def trace_headers() -> dict[str, str]:
    span = _current.get()
    return {TRACEPARENT: span.traceparent} if span else {}
