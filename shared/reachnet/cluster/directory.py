"""The processes of other homes, as the database last listed them."""

import time
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import replace
from functools import cache

from sqlalchemy import Connection

from reachnet.a2a.addresses import is_loopback
from reachnet.cluster import store
from reachnet.cluster.member import Member, this_machine
from reachnet.home import Home
from reachnet.replicas.heartbeat import SLOWEST_SECONDS, Heartbeat

_PATIENCE_SECONDS = 1.0
_FRESH_SECONDS = 0.25
_GRACE_SECONDS = 5.0
_SHUNNED_SECONDS = 5.0


class Directory:
    """A server's is kept current by its heartbeat, so that no request waits for it.

    Anyone else reads the database when asked.
    """

    def __init__(self, home: Home) -> None:
        self._home = home
        self._store = store.network_store(home)
        self._members: list[Member] = []
        self._frozen: set[str] = set()
        self._operator_hash = ""
        self._read_at = self._beaten_at = self._lenient_until = float("-inf")
        self._own: Callable[[], Member] | None = None
        self._shunned: dict[str, float] = {}
        self._heartbeat: Heartbeat | None = None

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

    def watch(self, heartbeat: Heartbeat) -> None:
        self._store.run(store.forget_old_members)
        self._store.run(self._read)
        self._heartbeat, self._beaten_at = heartbeat, time.monotonic()
        heartbeat.carry(self._beat)

    def close(self) -> None:
        """With no word to the others."""
        self._heartbeat = self._own = None

    def join(self, own: Callable[[], Member]) -> None:
        """`own` is asked at each beat."""
        self._own = own
        self._store.run(self._write)

    def leave(self) -> None:
        """It blocks."""
        if own := self._own:
            self._own = lambda: replace(own(), state="left")
            self._between_beats(self._write)

    def announce(self) -> None:
        """Tells of a change to this process without waiting for the next beat."""
        if self._heartbeat:
            self._heartbeat.between_beats(self._write)

    def look_again(self) -> None:
        """It blocks."""
        self._between_beats(self._read)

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

    @property
    def _is_out_of_touch(self) -> bool:
        return bool(self._heartbeat) and time.monotonic() - self._beaten_at > 2 * SLOWEST_SECONDS

    def _require_current(self) -> None:
        if self.is_stale and not self._heartbeat:
            self._store.run(self._read)

    def _between_beats(self, work: Callable[[Connection], None]) -> None:
        if self._heartbeat and not self._is_out_of_touch:
            wait([self._heartbeat.between_beats(work)], _PATIENCE_SECONDS)

    def _beat(self, connection: Connection) -> None:
        self._read(connection, own() if (own := self._own) else None)
        self._beaten_at = time.monotonic()

    def _write(self, connection: Connection) -> None:
        if own := self._own:
            store.write_member(connection, own())

    def _read(self, connection: Connection, itself: Member | None = None) -> None:
        began = time.monotonic()
        self._operator_hash, listed = store.read_network(connection, itself)
        if self._is_out_of_touch:
            self._lenient_until = time.monotonic() + _GRACE_SECONDS
        members = [each for each in listed if self._is_another(each)]
        # One of this home's holds its lock even when frozen. It is given up if it has a stand-in.
        served = {each.name for each in members if each.state == "live"}
        own = (each for each in listed if self._is_own(each) and each.name in served)
        frozen = {each.url for each in own if each.state == "silent"}
        if time.monotonic() < self._lenient_until:
            # The database was away, so the others could not be heard either.
            frozen = set()
            heard = {(m.machine, m.home, m.name) for m in self._members if m.state == "live"}
            members = [
                replace(m, state="live")
                if m.state == "silent" and (m.machine, m.home, m.name) in heard
                else m
                for m in members
            ]
        self._members, self._frozen, self._read_at = members, frozen, began

    def _is_another(self, member: Member) -> bool:
        """This home's own are known by their locks. Another machine's loopback is out of reach."""
        is_within_reach = member.machine == this_machine() or not is_loopback(member.url)
        return is_within_reach and not self._is_own(member)

    def _is_own(self, member: Member) -> bool:
        return (member.machine, member.home) == (this_machine(), str(self._home.root))


directory_of = cache(Directory)
