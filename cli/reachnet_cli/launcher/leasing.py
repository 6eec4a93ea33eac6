"""One network for each home, shared by leases."""

import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from reachnet.errors import ConfigurationError, RunError
from reachnet.files import Lock, is_owned
from reachnet.home import COORDINATOR, Home
from reachnet_cli.launcher.child import failure
from reachnet_cli.launcher.locks import leases_path, network_path, own_network, running_network
from reachnet_cli.launcher.spawning import LAUNCHER, spawn_temporary, startup_log
from reachnet_cli.terminal import tell

_START_SECONDS = 90
_STOP_SECONDS = 30
_DRAIN_SECONDS = 3600


class Lease:
    def __init__(self, home: Home, program: Sequence[str] = LAUNCHER) -> None:
        self._program = program
        self._home = home
        self._lock = Lock(leases_path(home))
        self._spawned: subprocess.Popen[bytes] | None = None

    def take(self) -> None:
        """Begin to start a network if there is none, without waiting for it."""
        _wait(self._lock.share, _STOP_SECONDS, "the previous network to stop")
        self._is_ready()

    def wait_until_ready(self) -> None:
        _wait(self._is_ready, _START_SECONDS, "the network to start")

    def release(self) -> None:
        """The last to leave a temporary network waits until it has stopped."""
        try:
            self._lock.release()
            if self._lock.own():
                self._stop_if_temporary()
            else:
                # Instant if other commands remain. Otherwise the supervisor holds it as it stops.
                _wait(self._lock.share, _STOP_SECONDS, "the network to stop")
        finally:
            self._lock.close()

    def _is_ready(self) -> bool:
        if self._spawned and (code := self._spawned.poll()) is not None:
            lines = startup_log(self._home).read_text(errors="replace").splitlines()
            cause = lines[-1].removeprefix("Error: ") if lines else "The network did not start."
            raise failure(code, cause)
        if is_owned(network_path(self._home)):
            return bool(running_network(self._home) and self._home.own_address(COORDINATOR))
        if self._home.address(COORDINATOR):  # Started with `reach serve`, or on another home.
            return True
        if network := own_network(self._home):
            self._spawned = spawn_temporary(self._home, network, self._program)
            network.close()
        return False

    def _stop_if_temporary(self) -> None:
        if self._spawned:
            self._spawned.terminate()
            with suppress(subprocess.TimeoutExpired):
                self._spawned.wait(_STOP_SECONDS)
        _stop_temporary(self._home)


@contextmanager
def leased(home: Home, program: Sequence[str] = LAUNCHER) -> Iterator[Lease]:
    lease = Lease(home, program)
    try:
        lease.take()
        yield lease
    finally:
        lease.release()


def take_over(home: Home) -> Lock:
    """The network lock, for a standing network, once any temporary one has drained."""
    leases = Lock(leases_path(home))
    told = False

    def drained() -> bool:
        nonlocal told
        if (running := running_network(home)) and not running.temporary:
            raise ConfigurationError(
                f"A network already runs on this home, at {home.own_address(COORDINATOR)}. "
                "Use it, stop it, or set REACH_HOME to another folder."
            )
        # Commands may outlive their network, and are then waiting for this one.
        if not is_owned(network_path(home)):
            return True
        if leases.own():
            _stop_temporary(home)
            return True
        if not told:
            tell("Waiting for the commands that use the temporary network to finish.")
        told = True
        return False

    try:
        for _ in range(100):
            _wait(drained, _DRAIN_SECONDS, "other commands to finish")
            if network := own_network(home):
                return network
            time.sleep(0.05)
        raise ConfigurationError("Another network is starting on this home. Use that one.")
    finally:
        leases.close()


def _stop_temporary(home: Home) -> None:
    if (running := running_network(home)) and running.temporary:
        with suppress(ProcessLookupError):
            os.kill(running.pid, signal.SIGTERM)
        _wait(lambda: running_network(home) != running, _STOP_SECONDS, "the network to stop")


def _wait(condition: Callable[[], bool], seconds: float, awaited: str) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise RunError(f"Gave up waiting for {awaited}. See the logs folder in REACH_HOME.")
        time.sleep(0.01)
