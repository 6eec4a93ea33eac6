"""This process's right to work on its agent's tasks, for as long as its heartbeat goes on.

It is enforced twice. The process stops its own work when the lease runs out, which is before any
other replica strikes it off. And a write through `run` commits only while it is on the roll.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import compress
from time import monotonic
from typing import TypeVar
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection

from reachnet.errors import StoreError, StoreUnavailable
from reachnet.replicas import roll
from reachnet.replicas.heartbeat import SLOWEST_SECONDS, Heartbeat
from reachnet.store.database import Database

BEATS_IN_A_LEASE = 5

_ALONE = "alone"
_LAPSED = "This replica lost touch with the database, and its work is being resumed. Try again."
_log = logging.getLogger(__name__)

T = TypeVar("T")


class Lease:
    """Until `take`, and always on a store that is not shared, it is held and costs nothing."""

    def __init__(self, database: Database, seconds: float, has_replicas: bool) -> None:
        database.create([roll.REPLICAS])
        self.process = uuid4().hex
        self.id = _ALONE
        """Empty while it is lapsed."""
        self.heartbeat = Heartbeat(database.place)
        self._beat_seconds = min(seconds / BEATS_IN_A_LEASE, SLOWEST_SECONDS)
        self._database = database
        self._seconds = seconds
        self._has_replicas = has_replicas
        self._until = 0.0
        self._sightings: roll.Sightings = {}
        self._when_lapsed: list[Callable[[], None]] = []
        self._when_work: list[Callable[[], None]] = []
        self._renewal = roll.Renewal()
        self._roll_is_wrong = asyncio.Event()
        self._lapsing: asyncio.TimerHandle | None = None
        self._beating: asyncio.Task[None] | None = None

    @property
    def is_shared(self) -> bool:
        return self.id != _ALONE

    @property
    def is_held(self) -> bool:
        return not self.is_shared or bool(self.id and monotonic() < self._until)

    @property
    def is_senior(self) -> bool:
        """True of one replica at a time, which does the chores that must not be done twice."""
        senior = next((replica.id for replica in self._sightings), _ALONE)
        return self.is_held and senior == self.id

    def when_lapsed(self, stop_work: Callable[[], None]) -> None:
        self._when_lapsed.append(stop_work)

    def when_there_is(self, sign: ColumnElement[bool], look_for_work: Callable[[], None]) -> None:
        """Calls it at each beat that finds `sign` true of the store, and after a strike-off."""
        self._when_work.append(look_for_work)
        self._renewal = self._renewal.noting(sign)

    def require(self) -> None:
        if not self.is_held:
            raise StoreUnavailable(_LAPSED)

    def run(self, work: Callable[[Connection], T]) -> asyncio.Future[T]:
        """As `Database.run`, for a write that only a live replica may make."""
        if not self.is_shared:
            return self._database.run(work)
        holder = self.id if self.is_held else ""

        def fenced(db: Connection) -> T:
            if not roll.is_enrolled(db, holder):
                raise StoreUnavailable(_LAPSED)
            return work(db)

        return self._database.run(fenced)

    async def live_processes(self) -> set[str]:
        return {replica.process for replica in await self._database.run(roll.read)}

    async def take(self) -> None:
        if self._has_replicas:
            self.id = ""
            while not self.is_held:
                await self._correct_roll()
            self._beating = asyncio.create_task(self._keep())

    async def give_up(self, seconds: float) -> None:
        """The others adopt what is left at once, or after the lease if the database is away."""
        if self._beating:
            self._beating.cancel()
            self._lapse()
            with suppress(StoreError, TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._database.run(lambda db: roll.leave(db, self.process))
                    await asyncio.wrap_future(self.heartbeat.close())

    async def _keep(self) -> None:
        await asyncio.gather(self._keep_beating(), self._keep_roll_correct())

    async def _keep_beating(self) -> None:
        pause = self._beat_seconds
        while True:
            await asyncio.sleep(pause)
            try:
                await self._beat()
                pause = self._beat_seconds
            except StoreError:  # It is logged, and the lease runs out by itself.
                pause = self._beat_seconds / 4

    async def _beat(self) -> None:
        asked_at, held = monotonic(), self.id
        replicas, signs = await self.heartbeat.beat(partial(self._renewal, held))
        if held and held == self.id and self._extend(held, asked_at, replicas):
            if self._dead():
                self._roll_is_wrong.set()
            for look_for_work in compress(self._when_work, signs):
                look_for_work()

    async def _keep_roll_correct(self) -> None:
        """Apart from the beats, since it waits for the store's lock."""
        while True:
            await self._roll_is_wrong.wait()
            self._roll_is_wrong.clear()
            with suppress(StoreError):
                await self._correct_roll()
            if not self.id:
                await asyncio.sleep(self._beat_seconds / 10)
                self._roll_is_wrong.set()

    async def _correct_roll(self) -> None:
        """Strikes off the dead, and enrols this process if it is lapsed."""
        asked_at, dead = monotonic(), self._dead()
        new = None if self.id else roll.Replica(uuid4().hex, self.process, 0, self._seconds)

        def correct(db: Connection) -> list[roll.Replica]:
            if new:
                roll.enrol(db, new)
            roll.strike_off(db, dead)
            return roll.read(db)

        replicas = await self._database.run(correct)
        if new:
            self._extend(new.id, asked_at, replicas)
        if self.id:
            self._sightings = roll.sighted(self._sightings, replicas, monotonic())
            for look_for_work in self._when_work:
                look_for_work()

    def _dead(self) -> list[roll.Replica]:
        return [each for each in roll.silent(self._sightings, monotonic()) if each.id != self.id]

    def _extend(self, lease_id: str, asked_at: float, replicas: list[roll.Replica]) -> bool:
        # Counted from before the write, and by the others from after it, so ours ends first.
        left = asked_at + self._seconds - monotonic()
        if left <= 0 or lease_id not in (each.id for each in replicas):
            self._expire()
            return False
        self.id, self._until = lease_id, asked_at + self._seconds
        self._sightings = roll.sighted(self._sightings, replicas, monotonic())
        if self._lapsing:
            self._lapsing.cancel()
        self._lapsing = asyncio.get_running_loop().call_later(left, self._expire)
        return True

    def _expire(self) -> None:
        if self.id:
            _log.warning("The lease ran out, so this replica's work stops, to be adopted.")
            self._lapse()
            self._roll_is_wrong.set()

    def _lapse(self) -> None:
        # If the database was away, the others were silent too, and get a whole lease to return.
        self.id, self._sightings = "", {}
        for stop_work in self._when_lapsed:
            stop_work()
