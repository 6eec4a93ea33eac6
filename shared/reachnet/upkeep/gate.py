"""Keeps a restore and the network's processes apart.

Whoever uses the stores shares the lock `serving`. A restore owns the lock `restore`, which tells
them to leave, and goes ahead once it owns `serving` too. Locks end with their holder. A mark that
outlasts it says that a restore was cut short.
"""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import Literal, Protocol

from reachnet.errors import ConfigurationError, RunError, StoreError
from reachnet.files import Lock, write_atomically
from reachnet.home import Home

Name = Literal["serving", "restore"]

CUT_SHORT = "restore-unfinished"
LEFT_FOR_RESTORE = os.EX_TEMPFAIL
"""The exit code by which a supervisor knows that its process did not crash."""
PAUSED = "Paused for a restore. It starts again when that is done."

_WATCH_SECONDS = 2.0
_LEAVING_SECONDS = 60
_log = logging.getLogger(__name__)


class Locks(Protocol):
    def share(self, name: Name) -> bool: ...

    def own(self, name: Name) -> bool: ...

    def is_owned(self, name: Name) -> bool: ...

    def await_news(self) -> None:
        """Returns once a lock may have been taken."""

    def is_cut_short(self) -> bool: ...

    def mark(self, cut_short: bool) -> None: ...

    def close(self) -> None: ...


class _FileLocks:
    def __init__(self, home: Home) -> None:
        self._locks = {name: Lock(home.folder("locks") / name) for name in ("serving", "restore")}
        self._mark = home.folder("data") / CUT_SHORT

    def share(self, name: Name) -> bool:
        return self._locks[name].share()

    def own(self, name: Name) -> bool:
        return self._locks[name].own()

    def is_owned(self, name: Name) -> bool:
        if is_free := self.share(name):
            self._locks[name].release()
        return not is_free

    def await_news(self) -> None:
        time.sleep(_WATCH_SECONDS)

    def is_cut_short(self) -> bool:
        return self._mark.exists()

    def mark(self, cut_short: bool) -> None:
        if cut_short:
            write_atomically(self._mark, b"")
        else:
            self._mark.unlink(missing_ok=True)

    def close(self) -> None:
        for lock in self._locks.values():
            lock.close()


def locks_of(home: Home) -> Locks:
    if not home.database_url:
        return _FileLocks(home)
    from reachnet.store.place import place_of

    place_of(home, "gate")  # Says what to install if the driver is missing.
    from reachnet.upkeep.server_locks import ServerLocks

    return ServerLocks(home.database_url)


def require_whole(locks: Locks) -> None:
    if locks.is_cut_short():
        raise ConfigurationError(
            "A restore was cut short, so the stores may not agree. Run `reach restore` again."
        )


@contextmanager
def using_stores(home: Home) -> Iterator[None]:
    with closing(locks_of(home)) as locks:
        _enter(locks)
        yield


def serve_until_restore(home: Home, leave: Callable[[], object]) -> None:
    """Waits for a restore under way. At the next, `leave` must end this process's image."""
    locks = locks_of(home)
    _enter(locks)

    def watch() -> None:
        while True:
            try:
                if locks.is_owned("restore"):
                    _log.warning("Stopping for a restore")
                    leave()
                locks.await_news()
            except StoreError:
                time.sleep(_WATCH_SECONDS)  # The stores' own users report an outage.

    threading.Thread(target=watch, name="restore", daemon=True).start()


@contextmanager
def alone(home: Home, tell: Callable[[str], None]) -> Iterator[Locks]:
    with closing(locks_of(home)) as locks:
        # A watcher shares it for an instant, so one refusal proves nothing.
        if not _within(2, lambda: locks.own("restore")):
            raise RunError("Another restore is under way. Wait for it to end.")
        if not locks.own("serving"):
            tell("Stopping the network's processes. They start again when this is done.")
            if not _within(_LEAVING_SECONDS, lambda: locks.own("serving")):
                raise RunError(
                    "A process, a backup or `reach prune` still uses the stores, so nothing was "
                    "restored. Let it end or stop it, then try again."
                )
        yield locks


def _enter(locks: Locks) -> None:
    while locks.is_owned("restore") or not locks.share("serving"):
        time.sleep(0.1)
    require_whole(locks)


def _within(seconds: float, attempt: Callable[[], bool]) -> bool:
    deadline = time.monotonic() + seconds
    while not attempt():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True
