"""Makes this process one agent's server, until it is told to stop."""

import asyncio
import logging
import os
import signal
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext
from pathlib import Path
from typing import NoReturn

import uvloop

from reachnet.a2a.agent import Service
from reachnet.a2a.serving.server import serve
from reachnet.errors import ReachError, RunError
from reachnet.home import Home
from reachnet.listening import listen
from reachnet.runtime import Runtime
from reachnet.settings import Settings, load_settings
from reachnet.telemetry.logs import log_to
from reachnet.telemetry.tracing import tracing
from reachnet.upkeep.tending import make_way_for_restores, start_pruning

STDERR_VARIABLE = "REACH_LOG_STDERR"

_log = logging.getLogger(__name__)

Started = Callable[[ReachError | None], None]


def run_alone(service: Service, port: int = 0, docs: Sequence[Path] = ()) -> NoReturn:
    """Serve an agent on this home until Ctrl-C. The home's coordinator finds it by itself."""
    home, settings = Home.locate(), load_settings(docs)
    server = settings.server.with_variables(service.name)
    settings = settings.model_copy(update={"server": server})
    listener = listen(port, service.name, server.host)
    server.claim(home, service.name, listener)
    url = home.own_address(service.name)
    for caution in server.cautions(service.name):
        print(caution, file=sys.stderr)

    def started(error: ReachError | None) -> None:
        ready = f"{service.name} is ready at {url}. Press Ctrl-C to stop."
        print(f"Error: {error}" if error else ready, file=sys.stderr, flush=True)

    run_service(service, home, settings, listener, started)


def run_service(
    service: Service,
    home: Home,
    settings: Settings,
    listener: socket.socket,
    started: Started,
    lifeline: int | None = None,
    is_seen: bool = True,
) -> NoReturn:
    """`started` hears that it serves, or why not. It dies when the `lifeline` pipe closes.

    `is_seen` says whether the processes of other homes on its database may call it.
    """

    def presence(
        runtime: Runtime, stop: asyncio.Event
    ) -> AbstractAsyncContextManager[Callable[[], None]]:
        if not home.database_url:
            return nullcontext(lambda: None)
        from reachnet.cluster.presence import present

        url = settings.server.for_peers(service.name, listener, home) if is_seen else None
        return present(runtime, url, stop)

    async def main() -> NoReturn:
        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        loop.add_signal_handler(signal.SIGTERM, stop.set)
        if lifeline is None:
            loop.add_signal_handler(signal.SIGINT, stop.set)
        else:
            loop.add_reader(lifeline, os._exit, 1)
        try:
            make_way_for_restores(home, is_supervised=lifeline is not None)
            runtime = Runtime(service.name, home, settings)
            await runtime.audit.flush()
            async with presence(runtime, stop) as join:

                def ready() -> None:
                    join()
                    start_pruning(runtime)
                    started(None)

                with tracing(service.name, settings.telemetry):
                    await serve(service.create(runtime), listener, stop, ready)
            runtime.close()
        except ReachError as error:
            _fail(started, error)
        except Exception:  # noqa: BLE001 (the traceback belongs in the log, not the terminal)
            _log.exception("%s stopped", service.name)
            _fail(started, RunError(f"{service.name} stopped. See {log_path}."))
        # All state is committed. Unwinding further would only disturb work that is to be resumed.
        os._exit(0)

    log_path = home.folder("logs") / f"{service.name}.log"
    log_to(log_path, service.name, settings.telemetry)
    if os.environ.get(STDERR_VARIABLE) == "1":
        root, stream = logging.getLogger(), logging.StreamHandler()
        stream.setFormatter(root.handlers[0].formatter)
        root.addHandler(stream)
    uvloop.run(main())


def _fail(started: Started, error: ReachError) -> NoReturn:
    started(error)
    os._exit(error.exit_code)
