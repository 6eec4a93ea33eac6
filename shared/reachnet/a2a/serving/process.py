"""Makes this process one agent's server, until it is told to stop."""

import asyncio
import logging
import os
import signal
import socket
import sys
from collections.abc import Callable, Sequence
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

_log = logging.getLogger(__name__)

Started = Callable[[ReachError | None], None]


def run_alone(service: Service, port: int = 0, docs: Sequence[Path] = ()) -> NoReturn:
    """Serve an agent on this home until Ctrl-C. The home's coordinator finds it by itself."""
    home, settings = Home.locate(), load_settings(docs)
    server = settings.server.with_variables(service.name)
    settings = settings.model_copy(update={"server": server})
    listener = listen(port, service.name, server.host)
    server.claim(home, service.name, listener)
    url = home.address(service.name)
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
) -> NoReturn:
    """`started` hears that it serves, or why not. It dies when the `lifeline` pipe closes."""

    async def main() -> NoReturn:
        loop, stop = asyncio.get_running_loop(), asyncio.Event()
        loop.add_signal_handler(signal.SIGTERM, stop.set)
        if lifeline is None:
            loop.add_signal_handler(signal.SIGINT, stop.set)
        else:
            loop.add_reader(lifeline, os._exit, 1)
        try:
            runtime = Runtime(service.name, home, settings)
            await runtime.audit.flush()
            with tracing(service.name, settings.telemetry):
                await serve(service.create(runtime), listener, stop, lambda: started(None))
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
    uvloop.run(main())


def _fail(started: Started, error: ReachError) -> NoReturn:
    started(error)
    os._exit(error.exit_code)
