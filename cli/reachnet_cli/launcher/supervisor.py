"""Runs the five built-in processes, and restarts any that dies.

They are forked after the libraries that they share are imported, so that those load only once.
The supervisor has no further use for these, and `resume` takes it up in a program without them.
"""

import os
import pickle
import select
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING

from reachnet.errors import ReachError, RunError
from reachnet.files import Lock
from reachnet.home import BUILT_IN_NAMES, COORDINATOR, Home
from reachnet.listening import claim_address, listen
from reachnet_cli.imports import importing_for_good
from reachnet_cli.launcher.child import STOP_SIGNALS, Child, Report, stop_signals_held
from reachnet_cli.launcher.locks import announce, leases_path
from reachnet_cli.launcher.news import News
from reachnet_cli.terminal import tell

if TYPE_CHECKING:
    from reachnet.a2a.agent import Service
    from reachnet.settings import Settings
    from reachnet_cli.launcher.serving import Servers

_TICK_SECONDS = 0.2
_START_SECONDS = 60
_STOP_SECONDS = 8
"""Beyond `limits.drain_seconds`."""
_MAX_RESTART_PAUSE = 10


class Supervisor:
    def __init__(
        self,
        home: Home,
        settings: "Settings",
        network: Lock,
        port: int | None,
        workers: Sequence["Service"] = (),
    ) -> None:
        """With no port the network is temporary, and takes free ports."""
        from reachnet.exposure import ServerSettings

        with importing_for_good():
            from reachnet_cli.launcher.serving import Servers, import_shared

            import_shared(is_temporary=port is None)

        # Only this home's commands call a temporary network.
        server = ServerSettings() if port is None else settings.server.with_variables(COORDINATOR)
        server.require_distinct_peers()
        settings = settings.model_copy(update={"server": server})
        self._home = home
        self._temporary = port is None
        self._servers: Servers | bytes = Servers(home, settings, self._temporary, workers)
        self._host, self._certificate = server.host, server.tls_cert
        self._cautions = server.cautions(COORDINATOR)
        self._stop_seconds = settings.limits.drain_seconds + _STOP_SECONDS
        self._network = network
        self._leases = Lock(leases_path(home))
        self._children = [
            Child(name, port + offset if port else 0) for offset, name in enumerate(BUILT_IN_NAMES)
        ] + [Child(worker.name, 0) for worker in workers]
        self._lifeline, self._lifeline_end = os.pipe()
        self._stopping = False
        self._news = News(home)

    def run(self, resume_flag: str = "") -> None:
        """With a flag, this program runs again with that and a descriptor for `resume`."""
        self._listen_for_stop()
        try:
            self._start_all()
            if resume_flag:
                with suppress(OSError):  # On a full disk it goes on as it is.
                    self._hand_over(resume_flag)
            self._watch()
        finally:
            self._stop_all()

    @staticmethod
    def resume(descriptor: int) -> None:
        with os.fdopen(descriptor, "rb") as state:
            supervisor: Supervisor = pickle.load(state)
        with stop_signals_held():
            supervisor._listen_for_stop()
        try:
            supervisor._watch()
        finally:
            supervisor._stop_all()

    def _listen_for_stop(self) -> None:
        for number in STOP_SIGNALS:
            signal.signal(number, lambda *_: setattr(self, "_stopping", True))

    def _start_all(self) -> None:
        # An agent that already runs on this home under a built-in name stands in for ours.
        vacant = [each for each in self._children if not self._home.own_address(each.name)]
        for child in vacant:
            listen(child.port, child.name, self._host).close()
        # The coordinator goes last, so that the goals it resumes find every address.
        for child in reversed(vacant):
            self._start(child, is_first=True)

    def _hand_over(self, flag: str) -> None:
        from tempfile import TemporaryFile

        # Only a restarted process reads these, since that takes the libraries.
        self._servers = pickle.dumps(self._servers)
        with stop_signals_held(), TemporaryFile(dir=self._home.folder("locks")) as state:
            pickle.dump(self, state)
            state.seek(0)
            for descriptor in (state.fileno(), self._lifeline, *self._private(), *self._pipes()):
                os.set_inheritable(descriptor, True)
            os.execv(
                sys.executable, [sys.executable, *sys.orig_argv[1:], flag, str(state.fileno())]
            )

    def _watch(self) -> None:
        lines = [_first_report(child) for child in reversed(self._children) if child.pid]
        announce(self._network, self._temporary)
        addresses = [f"{name:<12}{self._home.own_address(name)}" for name in BUILT_IN_NAMES]
        for line in filter(None, [*addresses, *self._cautions, *lines]):
            tell(line)
        tell("Ready. Press Ctrl-C to stop.")
        # A signal's byte ends the wait at once.
        woken, waker = os.pipe()
        os.set_blocking(waker, False)
        signal.set_wakeup_fd(waker)
        while not self._stopping and not (self._temporary and self._leases.own()):
            must_look = self._temporary or not all(child.pid for child in self._children)
            seconds = _TICK_SECONDS if must_look else None
            if woken in select.select([woken, *self._pipes()], [], [], seconds)[0]:
                os.read(woken, 64)
            for child in self._children:
                self._keep_running(child)

    def _keep_running(self, child: Child) -> None:
        if child.pid:
            self._news.of_report(child.name, child.hear())
            if child.pid or self._stopping:
                return
            self._news.of_exit(child.name, child.exit_code)
        since_start = time.monotonic() - child.started_at
        if self._stopping or since_start < child.pause or self._home.own_address(child.name):
            return
        stable = since_start > 2 * _MAX_RESTART_PAUSE
        child.pause = 0 if stable else min(2 * child.pause + 0.2, _MAX_RESTART_PAUSE)
        try:
            self._start(child)
        except ReachError as error:
            tell(f"Error: {error}")

    def _start(self, child: Child, is_first: bool = False) -> None:
        def serve(report: Report) -> None:
            signal.set_wakeup_fd(-1)
            for descriptor in self._private():
                os.close(descriptor)
            kept = self._servers
            servers: Servers = pickle.loads(kept) if isinstance(kept, bytes) else kept
            servers.serve(child.name, listener, self._lifeline, report, is_first)

        child.started_at = time.monotonic()
        with listen(child.port, child.name, self._host) as listener:
            child.port = listener.getsockname()[1]
            with closing(claim_address(self._home, child.name, listener, self._certificate)):
                child.fork(serve)

    def _stop_all(self) -> None:
        # The coordinator goes first, so that it never sees the others' exit as a failure.
        for children in (self._children[:1], self._children[1:]):
            for child in children:
                child.send(signal.SIGTERM)
            for child in children:
                child.wait_or_kill(self._stop_seconds)

    def _private(self) -> list[int]:
        """The descriptors whose closing tells others that the supervisor has gone."""
        return [self._lifeline_end, self._network.descriptor, self._leases.descriptor]

    def _pipes(self) -> list[int]:
        return [child.pipe for child in self._children if child.pid]


def _first_report(child: Child) -> str:
    report = child.hear(_START_SECONDS)
    if isinstance(report, str):
        return report
    raise report or RunError(
        f"{child.name} did not start. See logs/{child.name}.log in REACH_HOME."
    )
