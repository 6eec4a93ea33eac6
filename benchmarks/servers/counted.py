"""The launcher of `reach up` and `reach serve`, whose processes answer SIGUSR2 with a census."""

import asyncio
import functools
import gc
import json
import os
import runpy
import signal
from collections import Counter
from pathlib import Path

from sqlalchemy import Engine, event

from reachnet.files import write_atomically

statements = 0


@event.listens_for(Engine, "before_cursor_execute")
def count_statement(*_: object) -> None:
    global statements
    statements += 1


_CACHED = type(functools.lru_cache(abs))


def take_census(*_: object) -> None:
    # What a bounded cache holds is no leak, though it grows at first.
    for each in gc.get_objects():
        if type(each) is _CACHED and each.cache_info().maxsize:
            each.cache_clear()
    gc.collect()
    objects = gc.get_objects()
    census = {
        "statements": statements,
        "tasks": sum(type(each) is asyncio.Task and not each.done() for each in objects),
        "objects": Counter(type(each).__qualname__ for each in objects),
    }
    path = Path(os.environ["REACH_HOME"]) / f"census-{os.getpid()}"
    write_atomically(path, json.dumps(census).encode())


signal.signal(signal.SIGUSR2, take_census)
runpy.run_module("reachnet_cli.launcher", run_name="__main__")
