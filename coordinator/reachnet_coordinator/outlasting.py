"""Waits out trouble that passes: an agent of ours that restarts or is full, or an outage."""

import asyncio
import math
import random
from collections.abc import Awaitable, Callable
from typing import TypeVar

from reachnet.errors import NodeError, StoreUnavailable
from reachnet.nodes.context import Meter
from reachnet.replicas.presence import Presence

PAUSE_SECONDS = 0.3

T = TypeVar("T")


async def outlasting_restarts(
    attempt: Callable[[], Awaitable[T]], presence: Callable[[], Presence], seconds: float
) -> T:
    """Waits up to `seconds` for each return. One that was stopped on purpose is not waited for.

    An agent that is full, or that keeps dying, is tried until the caller's own deadline.
    """
    waited, before = 0.0, "running"
    while True:
        try:
            return await attempt()
        except NodeError as error:
            if error.code == "rate_limited":
                await asyncio.sleep(_spread(error.retry_after or 1))
                continue
            if error.code != "unavailable" or presence() == "stopped":
                raise
            if waited >= seconds:
                raise NodeError(error.code, str(error), retry_after=math.inf) from error
        await asyncio.sleep(pause := _spread(PAUSE_SECONDS))
        now = presence()
        waited = 0 if (before, now) == ("died", "running") else waited + pause
        before = now


async def outlasting_outages(attempt: Callable[[], Awaitable[T]], meter: Meter) -> T:
    while True:
        try:
            return await attempt()
        except StoreUnavailable:
            if meter.seconds_left <= 0:
                raise
        await asyncio.sleep(min(_spread(3 * PAUSE_SECONDS), meter.seconds_left))


def _spread(seconds: float) -> float:
    """So that the goals which waited together do not all return together."""
    return seconds * random.uniform(1, 1.5)
