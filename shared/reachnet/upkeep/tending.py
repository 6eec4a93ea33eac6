"""What every serving process does for the network's upkeep."""

import asyncio
import os
import sys
from typing import NoReturn

from reachnet.home import Home
from reachnet.runtime import Runtime
from reachnet.upkeep.gate import LEFT_FOR_RESTORE, PAUSED, serve_until_restore
from reachnet.upkeep.retention.schedule import keep_pruning

_running: set[asyncio.Task[None]] = set()


def make_way_for_restores(home: Home, is_supervised: bool) -> None:
    """Call it before any store is opened. It blocks while a restore is under way."""

    def leave() -> NoReturn:
        # At once, as in a crash: in a drain, goals would fail because other agents had left.
        if is_supervised:
            os._exit(LEFT_FOR_RESTORE)
        print(PAUSED, file=sys.stderr, flush=True)
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])

    serve_until_restore(home, leave)


def start_pruning(runtime: Runtime) -> None:
    _running.add(asyncio.create_task(keep_pruning(runtime)))
