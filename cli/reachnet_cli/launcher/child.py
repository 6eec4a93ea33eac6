"""A supervised process, as its supervisor sees it."""

import os
import select
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from reachnet.errors import ConfigurationError, ReachError, RunError

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

Report = Callable[[ReachError | str], None]
"""Says once why the process cannot serve, or else that it does, with any line for the operator."""


@dataclass
class Child:
    name: str
    port: int
    pid: int = 0
    """Zero unless it runs."""
    pipe: int = -1
    """Carries its report, and closes when it dies."""
    started_at: float = 0.0
    pause: float = 0.0
    exit_code: int = 0
    """Of the last time that it ran."""

    def fork(self, serve: Callable[[Report], object]) -> None:
        self.pipe, reporter = os.pipe()

        def report(outcome: ReachError | str) -> None:
            code = 0 if isinstance(outcome, str) else outcome.exit_code
            os.write(reporter, f"{code} {outcome}".encode(errors="replace"))

        with stop_signals_held():
            self.pid = os.fork()
            if not self.pid:
                signal.signal(signal.SIGINT, signal.SIG_IGN)
                signal.signal(signal.SIGTERM, signal.SIG_DFL)
        if self.pid:
            return os.close(reporter)
        try:
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            serve(report)
        except BaseException as error:  # noqa: BLE001 (nothing may unwind into the supervisor's code)
            sys.excepthook(type(error), error, error.__traceback__)
        finally:
            os._exit(1)

    def hear(self, seconds: float = 0) -> ReachError | str | None:
        """Its report, if that comes in time. This is also where its death is noticed."""
        if not (self.pid and select.select([self.pipe], [], [], seconds)[0]):
            return None
        code, _, text = os.read(self.pipe, 2**16).decode(errors="replace").partition(" ")
        if not code:
            self._bury()
            return None
        return text if code == "0" else failure(int(code), text)

    def send(self, number: signal.Signals) -> None:
        if self.pid:
            os.kill(self.pid, number)

    def wait_or_kill(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self.pid and (left := deadline - time.monotonic()) > 0:
            self.hear(left)
        if self.pid:
            self._bury()

    def _bury(self) -> None:
        self.send(signal.SIGKILL)
        self.exit_code = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        os.close(self.pipe)
        self.pid = 0


def failure(exit_code: int, message: str) -> ReachError:
    """The error of another process."""
    return (ConfigurationError if exit_code == ConfigurationError.exit_code else RunError)(message)


@contextmanager
def stop_signals_held() -> Iterator[None]:
    """Across a fork or an exec, after which they need other handlers."""
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
