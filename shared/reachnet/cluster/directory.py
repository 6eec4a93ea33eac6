"""The processes of other homes, as the database last listed them."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from sqlalchemy import Connection
from sqlalchemy.exc import SQLAlchemyError

from reachnet.a2a.addresses import is_loopback
from reachnet.cluster import store
from reachnet.cluster.member import Member, this_machine
from reachnet.errors import ReachError
from reachnet.home import Home

OPERATOR_HASH = "operator_hash"
BEAT_SECONDS = 1.0

_FRESH_SECONDS = 0.25
_GRACE_SECONDS = 5.0
_SHUNNED_SECONDS = 5.0

_log = logging.getLogger(__name__)


class Directory:
    """A server's is kept current by a thread, so that no request waits for it.

    Anyone else reads the database when asked.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self._store = store.network_store(home)
        self._members: list[Member] = []
        self._frozen: set[str] = set()
        self._operator_hash = ""
        self._read_at = self._failed_at = float("-inf")
        self._own: Callable[[], Member] | None = None
        self._shunned: dict[str, float] = {}
        self._is_watching = False
        self._due = threading.Event()
        self._beaten = threading.Condition()

    @property
    def members(self) -> list[Member]:
        self._require_current()
        return self._members

    @property
    def operator_hash(self) -> str:
        self._require_current()
        return self._operator_hash

    @property
    def has_joined(self) -> bool:
        return self._own is not None

    @property
    def is_stale(self) -> bool:
        return time.monotonic() - self._read_at > _FRESH_SECONDS

    def watch(self) -> None:
        self._store.run(store.forget_old_members)
        self._store.run(self._read)
        self._is_watching = True
        threading.Thread(target=self._keep_beating, name="directory", daemon=True).start()

    def close(self) -> None:
        """Stops beating, with no word to the others."""
        self._is_watching = False
        self._due.set()

    def join(self, own: Callable[[], Member]) -> None:
        """`own` is asked at each beat."""
        self._store.run(lambda db: store.write_member(db, own()))
        self._own = own

    def leave(self) -> None:
        if own := self._own:
            self._own = lambda: replace(own(), state="left")
            self.look_again()

    def look_again(self) -> None:
        """Blocks until a beat that began after this call is over, or for a beat's time at most."""
        asked = time.monotonic()
        if self._failed_at > self._read_at:
            return
        with self._beaten:
            self._due.set()
            self._beaten.wait_for(
                lambda: not self._is_watching or max(self._read_at, self._failed_at) > asked,
                BEAT_SECONDS,
            )

    def shun(self, url: str) -> None:
        """A process that has just died is listed until its silence is noticed."""
        now = time.monotonic()
        self._shunned = {each: end for each, end in self._shunned.items() if end > now}
        self._shunned[url] = now + _SHUNNED_SECONDS

    def is_shunned(self, url: str) -> bool:
        return self._shunned.get(url, 0) > time.monotonic()

    def is_silent(self, url: str) -> bool:
        """Of an address that several share, only if none of them is heard from."""
        states = {member.state for member in self.members if member.url == url}
        return ("silent" in states or url in self._frozen) and "live" not in states

    def _require_current(self) -> None:
        if self.is_stale and not self._is_watching:
            self._store.run(self._read)

    def _keep_beating(self) -> None:
        while self._is_watching:
            try:
                with self._store.engine.connect() as connection:
                    while self._is_watching:
                        self._beat(connection)
            except (SQLAlchemyError, ReachError, OSError) as error:
                if self._failed_at < self._read_at:
                    _log.warning("The directory cannot be read: %s", type(error).__name__)
                self._failed_at = time.monotonic()
                time.sleep(BEAT_SECONDS / 2)

    def _beat(self, connection: Connection) -> None:
        self._due.clear()
        began = time.monotonic()
        if self._own:
            store.write_member(connection, self._own())
        self._read(connection, began)
        with self._beaten:
            self._beaten.notify_all()
        if self._is_watching:
            self._due.wait(BEAT_SECONDS)

    def _read(self, connection: Connection, began: float | None = None) -> None:
        listed = store.read_members(connection)
        members = [each for each in listed if self._is_another(each)]
        # One of this home's holds its lock even when frozen. It is given up if it has a stand-in.
        served = {each.name for each in members if each.state == "live"}
        own = (each for each in listed if self._is_own(each) and each.name in served)
        frozen = {each.url for each in own if each.state == "silent"}
        if time.monotonic() - self._failed_at < _GRACE_SECONDS:
            # The database was away, so the others could not be heard either.
            frozen = set()
            heard = {(m.machine, m.home, m.name) for m in self._members if m.state == "live"}
            members = [
                replace(m, state="live")
                if m.state == "silent" and (m.machine, m.home, m.name) in heard
                else m
                for m in members
            ]
        self._operator_hash = store.read_value(connection, OPERATOR_HASH).decode()
        self._members, self._frozen, self._read_at = members, frozen, began or time.monotonic()

    def _is_another(self, member: Member) -> bool:
        """This home's own are known by their locks. Another machine's loopback is out of reach."""
        is_within_reach = member.machine == this_machine() or not is_loopback(member.url)
        return is_within_reach and not self._is_own(member)

    def _is_own(self, member: Member) -> bool:
        return (member.machine, member.home) == (this_machine(), str(self._home.root))


directory_of = cache(Directory)
