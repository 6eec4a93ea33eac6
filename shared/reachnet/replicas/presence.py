"""Tells an agent that has died, and may soon be back, from one that was stopped on purpose."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from reachnet.home import Home

Presence = Literal["running", "died", "stopped"]

_LOOK_SECONDS = 0.25


@contextmanager
def serving(home: Home, name: str) -> Iterator[None]:
    """Leaves a mark that only a clean stop removes."""
    _mark(home, name).touch()
    yield
    _mark(home, name).unlink(missing_ok=True)


def presence_of(home: Home, name: str) -> Presence:
    if home.address(name):
        return "running"
    members = directory.members if (directory := home.directory) else []
    is_silent = any(each.name == name and each.state == "silent" for each in members)
    return "died" if is_silent or _mark(home, name).exists() else "stopped"


async def await_return(home: Home, name: str, seconds: float) -> None:
    give_up_at = time.monotonic() + seconds
    while presence_of(home, name) == "died" and time.monotonic() < give_up_at:  # noqa: ASYNC110
        await asyncio.sleep(_LOOK_SECONDS)


def _mark(home: Home, name: str) -> Path:
    return home.folder("locks") / f"serving-{name}"
