"""One store, used by one thread that commits concurrent work together."""

import asyncio
import logging
import queue
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import Connection, Table
from sqlalchemy.exc import SQLAlchemyError

from reachnet.errors import ReachError, StoreUnavailable
from reachnet.home import Home
from reachnet.store.place import place_of, store_error
from reachnet.store.schema import Versions
from reachnet.store.writer import InDoubt, Patience, Work, Writer

_MAX_BATCH = 256
_HOLD_SECONDS = 0.02
_log = logging.getLogger(__name__)

T = TypeVar("T")


@dataclass
class _Job:
    work: Work
    done: asyncio.Future[Any]


@dataclass
class _Failure:
    error: ReachError


class Database:
    def __init__(
        self, home: Home, name: str, tables: Sequence[Table] = (), busy_seconds: float = 2
    ) -> None:
        """`busy_seconds` is how long a write waits for another program's, on SQLite."""
        self.place = place_of(home, name, busy_seconds)
        self.shared = bool(home.database_url)
        """Whether replicas on other machines may use it too."""
        self._engine = self.place.engine()
        self._versions = Versions(self.place, self._engine)
        self.create([*self.place.own_tables, *tables])
        self._writer = Writer(self.place, self._engine)
        self._jobs: queue.SimpleQueue[list[_Job] | None] = queue.SimpleQueue()
        self._held: list[_Job] = []
        self._last_work: list[Work] = []
        self._thread = threading.Thread(target=self._write, name=name, daemon=True)
        self._thread.start()

    def create(self, tables: Sequence[Table]) -> None:
        """Create or migrate these tables, unless a newer release has written to the store."""
        try:
            Patience(self.place).run(lambda: self._versions.require(tables))
        except SQLAlchemyError as error:
            self._engine.dispose()
            if not self.place.explain(error):
                _log.exception("The store %s could not be opened", self.place.label)
            raise store_error(self.place, error) from error
        except ReachError:
            self._engine.dispose()
            raise

    def run(self, work: Callable[[Connection], T]) -> asyncio.Future[T]:
        """Run `work` in a transaction, in submission order. The future resolves after commit.

        No other process or replica writes between its reads and its writes. It may run more than
        once, and is committed only once, so it must touch only the database.
        """
        done = self._hold(work)
        self.hurry()
        return done

    def run_soon(self, work: Callable[[Connection], T]) -> asyncio.Future[T]:
        """As `run`, for work that nobody waits for. It joins the next transaction, if one comes."""
        if not self._held:
            asyncio.get_running_loop().call_later(_HOLD_SECONDS, self._hurry_if_held, self._held)
        return self._hold(work)

    def hurry(self) -> None:
        """Start on the work that is being held."""
        held, self._held = self._held, []
        if held:
            self._jobs.put(held)

    def _hold(self, work: Callable[[Connection], T]) -> asyncio.Future[T]:
        done: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._held.append(_Job(work, done))
        return done

    def _hurry_if_held(self, held: list[_Job]) -> None:
        if held is self._held:
            self.hurry()

    def before_close(self, work: Callable[[Connection], object]) -> None:
        """Have `close` run `work`, in a transaction of its own, once all else is committed."""
        self._last_work.append(work)

    def close(self) -> None:
        self.hurry()
        self._jobs.put(None)
        self._thread.join()
        while self._last_work:
            self._outcomes([self._last_work.pop()])
        self._writer.close()
        self._engine.dispose()

    def _write(self) -> None:
        while True:
            batch = [self._jobs.get()]
            while len(batch) < _MAX_BATCH and not self._jobs.empty():
                batch.append(self._jobs.get())
            if jobs := [job for together in batch for job in together or ()]:
                outcomes = self._outcomes([job.work for job in jobs])
                with suppress(RuntimeError):  # The loop has closed, so nobody waits.
                    jobs[0].done.get_loop().call_soon_threadsafe(_settle, jobs, outcomes)
            if None in batch:
                return

    def _outcomes(self, batch: list[Work]) -> list[Any]:
        try:
            return self._writer.commit(batch)
        except InDoubt as error:
            _log.error("%s %s", error, error.__cause__)
            return [_Failure(StoreUnavailable(str(error))) for _ in batch]
        except Exception as error:  # noqa: BLE001 (the writer outlives any one job)
            if explained := self.place.explain(error):
                _log.error("%s %s", explained, getattr(error, "orig", error))
            elif len(batch) > 1:
                # One job is at fault, not the database, and must not take the others with it.
                return [self._outcomes([work])[0] for work in batch]
            elif isinstance(error, ReachError):
                return [_Failure(error)]
            else:
                _log.exception("A transaction on %s failed", self.place.label)
            return [_Failure(store_error(self.place, error)) for _ in batch]


def _settle(jobs: list[_Job], outcomes: list[Any]) -> None:
    for job, outcome in zip(jobs, outcomes, strict=True):
        if job.done.cancelled():
            continue
        if isinstance(outcome, _Failure):
            job.done.set_exception(outcome.error)
        else:
            job.done.set_result(outcome)
