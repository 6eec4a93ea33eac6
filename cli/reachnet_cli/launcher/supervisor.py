"""Runs the five built-in processes, and restarts any that dies.

Children are forked after the shared libraries are imported, so that those load only once.
"""

import gc
import multiprocessing
import os
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from setproctitle import setproctitle

from reachnet.a2a.agent import Service
from reachnet.a2a.serving.process import run_service
from reachnet.errors import ReachError, RunError
from reachnet.exposure import ServerSettings
from reachnet.files import Lock
from reachnet.home import COORDINATOR, Home
from reachnet.listening import listen
from reachnet.settings import Settings
from reachnet_cli.launcher.leasing import announce, leases_path
from reachnet_cli.launcher.services import BUILT_IN, find_service
from reachnet_cli.signing_in import invitation
from reachnet_cli.terminal import tell

_TICK_SECONDS = 0.2
_START_SECONDS = 60
_STOP_SECONDS = 8
"""Beyond `limits.drain_seconds`."""
_MAX_RESTART_PAUSE = 10
_FORK = multiprocessing.get_context("fork")


@dataclass
class _Child:
    service: Service
    port: int
    process: BaseProcess | None = None
    started_at: float = 0.0
    pause: float = 0.0
    advertised: str = ""


class Supervisor:
    def __init__(
        self,
        home: Home,
        settings: Settings,
        network: Lock,
        port: int | None,
        workers: Sequence[Service] = (),
    ) -> None:
        """With no port the network is temporary, and takes free ports."""
        self._home = home
        # Only this home's commands call a temporary network.
        server = ServerSettings() if port is None else settings.server.with_variables(COORDINATOR)
        server.require_distinct_peers()
        self._settings = settings.model_copy(update={"server": server})
        self._server = server
        self._network = network
        self._leases = Lock(leases_path(home))
        self._temporary = port is None
        self._children = [
            _Child(find_service(name), port + offset if port else 0)
            for offset, name in enumerate(BUILT_IN)
        ] + [_Child(worker, 0) for worker in workers]
        self._lifeline, self._lifeline_end = os.pipe()
        self._stopping = False

    def run(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, self._ask_to_stop)
        gc.freeze()
        try:
            self._start_all()
            while not self._stopping and not (self._temporary and self._leases.own()):
                wait([c.process.sentinel for c in self._children if c.process], _TICK_SECONDS)
                for child in self._children:
                    self._keep_running(child)
        finally:
            # The coordinator goes first, so that it never sees the others' exit as a failure.
            seconds = self._settings.limits.drain_seconds + _STOP_SECONDS
            _stop(self._children[:1], seconds)
            _stop(self._children[1:], seconds)

    def _ask_to_stop(self, *_: object) -> None:
        self._stopping = True

    def _start_all(self) -> None:
        # An agent that already runs on this home under a built-in name stands in for ours.
        vacant = [c for c in self._children if not self._home.own_address(c.service.name)]
        for child in vacant:
            listen(child.port, child.service.name, self._server.host).close()
        # The coordinator goes last, so that the goals it resumes find every address.
        reports = [(child, self._start(child)) for child in reversed(vacant)]
        for child, report in reports:
            with report:
                if error := _first_report(child, report):
                    raise error
        announce(self._network, self._temporary)
        for name in BUILT_IN:
            tell(f"{name:<12}{self._home.own_address(name)}")
        for caution in self._server.cautions(COORDINATOR):
            tell(caution)
        if not self._temporary and (url := self._children[0].advertised):
            tell(invitation(self._home, url))
        tell("Ready. Press Ctrl-C to stop.")

    def _keep_running(self, child: _Child) -> None:
        name = child.service.name
        if self._stopping or (child.process and child.process.is_alive()):
            return
        if child.process:
            tell(f"{name} stopped; restarting it. See {self._home.folder('logs') / name}.log.")
            child.process = None
        since_start = time.monotonic() - child.started_at
        if since_start < child.pause or self._home.own_address(name):
            return
        stable = since_start > 2 * _MAX_RESTART_PAUSE
        child.pause = 0 if stable else min(2 * child.pause + 0.2, _MAX_RESTART_PAUSE)
        try:
            self._start(child).close()
        except ReachError as error:
            tell(f"Error: {error}")

    def _start(self, child: _Child) -> Connection:
        name = child.service.name
        child.started_at = time.monotonic()
        report, reporter = _FORK.Pipe(duplex=False)

        def started(error: ReachError | None) -> None:
            try:
                reporter.send(error)
            except OSError:  # Only the first start is waited for.
                if error:
                    tell(f"Error: {error}")

        def serve() -> None:
            for descriptor in (self._lifeline_end, self._network.descriptor):
                os.close(descriptor)
            self._leases.close()
            report.close()
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            setproctitle(f"reach serve {name} --port {child.port}")
            lifeline, is_seen = self._lifeline, not self._temporary
            run_service(
                child.service, self._home, self._settings, socket, started, lifeline, is_seen
            )

        with reporter, listen(child.port, name, self._server.host) as socket:
            child.port = socket.getsockname()[1]
            child.advertised = self._server.advertised(name, socket)
            claim = self._server.claim(self._home, name, socket)
            child.process = _FORK.Process(target=serve, name=name)
            child.process.start()
            claim.close()
        return report


def _first_report(child: _Child, report: Connection) -> ReachError | None:
    with suppress(EOFError):
        if report.poll(_START_SECONDS):
            error: ReachError | None = report.recv()
            return error
    name = child.service.name
    return RunError(f"{name} did not start. See logs/{name}.log in REACH_HOME.")


def _stop(children: list[_Child], seconds: float) -> None:
    processes = [child.process for child in children if child.process]
    for process in processes:
        process.terminate()
    for process in processes:
        process.join(seconds)
        process.kill()
        process.join()
