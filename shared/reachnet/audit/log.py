"""One agent's audit log. Records are committed to its table, and then streamed to its files."""

import asyncio
import logging
import re
import threading
from collections.abc import Awaitable, Generator, Mapping
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple, TypeVar

from pydantic import JsonValue
from pydantic_core import to_json
from sqlalchemy import Connection

from reachnet.audit.cleaning import Cleaner
from reachnet.audit.files import Stream
from reachnet.audit.settings import AuditSettings
from reachnet.contracts.base import JsonObject, sha256
from reachnet.errors import ConfigurationError
from reachnet.home import Home
from reachnet.store import audit as chain
from reachnet.store.database import Database
from reachnet.telemetry.metrics import Metrics
from reachnet.telemetry.spans import span_of, trace_of

_STREAM_SECONDS = 0.2
_TRACE = re.compile(r'"trace":"[0-9a-f]{32}"')
# JSON allows these raw, but some readers end a line at them.
_LINE_BREAKS = "\x85\u2028\u2029"

_log = logging.getLogger(__name__)

T = TypeVar("T")


class _Entry(NamedTuple):
    goal: str
    record: str
    once: str | None
    in_span: bool


class _Batch:
    """Records that are appended together. It takes more until the writer comes to it."""

    written: asyncio.Future[int]

    def __init__(self, database: Database) -> None:
        self.entries: list[_Entry] = []
        self._database = database

    def __await__(self) -> Generator[object, None, None]:
        self._database.hurry()
        # Shielded, since one waiter's cancellation is not that of the others.
        yield from asyncio.shield(self.written).__await__()


class AuditLog:
    def __init__(self, database: Database, agent: str, home: Home, settings: AuditSettings) -> None:
        database.create(chain.TABLES)
        self.cleaner = Cleaner()
        self.metrics = Metrics()
        self._database = database
        self._agent = agent
        # Replicas have no disk in common, so each one's files would hold scraps of the chain.
        has_files = settings.files and not database.shared
        self._stream = Stream(home, agent, settings.file_bytes) if has_files else None
        self._open: _Batch | None = None
        self._sealing = threading.Lock()
        self._head: chain.Head | None = None
        self._committed = 0
        self._timer: asyncio.TimerHandle | None = None
        self._exhibits: set[str] = set()
        database.before_close(self._stream_out)

    def record(
        self, event: str, goal: str, /, *, once: JsonValue = None, **fields: JsonValue
    ) -> Awaitable[None]:
        """Append a record. Await it before an effect; else it commits before the task's reply.

        A record with the same `once` as an earlier one of this agent and goal is dropped.
        """
        return self.write(event, goal, fields, None if once is None else str(once))

    def write(
        self,
        event: str,
        goal: str,
        fields: JsonObject,
        once: str | None = None,
        withheld: Mapping[str, str] | None = None,
    ) -> Awaitable[None]:
        span = span_of(goal)
        if span and span.request:
            fields = {"request": span.request, **fields}
        fields = self.cleaner.fields(fields, withheld or {})
        stamp: JsonObject = {"trace": span.trace if span else trace_of(goal)}
        if once:
            stamp["once"] = once = sha256(f"{event}:{once}")[:16]
        entry = _Entry(
            goal, record_text(self._agent, event, goal, fields | stamp), once, bool(span)
        )
        self.metrics.note(event, fields)
        with self._sealing:
            if (batch := self._open) is None:
                batch = self._open = _Batch(self._database)
                batch.written = self._database.run_soon(partial(self._append, batch))
                batch.written.add_done_callback(partial(self._after, batch))
            batch.entries.append(entry)
        return batch

    def exhibit(self, content: str) -> str:
        """Keep a text that many records share. They name it by the hash that this returns."""
        name = sha256(content)
        if name not in self._exhibits:
            self._exhibits.add(name)
            kept = self._database.run(lambda db: chain.keep_exhibit(db, content))
            kept.add_done_callback(partial(self._forget_unless_kept, name))
        return name

    async def read(self, goal: str) -> list[str]:
        """This agent's records of one goal, oldest first, as JSON lines."""
        links = await self._database.run(lambda db: chain.links_of_goal(db, goal))
        return [link.line for link in links]

    async def flush(self) -> None:
        """Bring the files up to date, with what an earlier process left unstreamed too."""
        if head := await self._database.run(lambda db: chain.read_head(db, self._agent)):
            await self._database.run(partial(self._stream_out, committed=head.position))

    def _forget_unless_kept(self, exhibit: str, kept: asyncio.Future[None]) -> None:
        if not _succeeded(kept):
            self._exhibits.discard(exhibit)

    def _append(self, batch: _Batch, connection: Connection) -> int:
        self._seal(batch)
        new, seen = [], set()
        for goal, record, once, in_span in batch.entries:
            if once:
                mark = f'"once":"{once}"'
                if (goal, once) in seen or chain.has_record(connection, self._agent, goal, mark):
                    continue
                seen.add((goal, once))
            new.append((goal, record if in_span else _in_its_trace(connection, goal, record)))
        if not new:
            return 0
        self._head = chain.append(connection, self._agent, new, self._head)
        return self._head.position

    def _seal(self, batch: _Batch) -> None:
        with self._sealing:
            if self._open is batch:
                self._open = None

    def _after(self, batch: _Batch, written: asyncio.Future[int]) -> None:
        self._seal(batch)  # The transaction may have failed before it came to the batch.
        if _succeeded(written) and written.result() and self._stream:
            self._committed = written.result()
            loop = written.get_loop()
            self._timer = self._timer or loop.call_later(_STREAM_SECONDS, self._stream_soon)

    def _stream_soon(self) -> None:
        self._timer = None
        streaming = self._database.run_soon(partial(self._stream_out, committed=self._committed))
        streaming.add_done_callback(_succeeded)

    def _stream_out(self, connection: Connection, committed: int | None = None) -> None:
        try:
            if self._stream:
                self._stream.catch_up(connection, committed)
        except (OSError, ConfigurationError) as error:
            # The table has the records, so work goes on and the next round tries again.
            _log.warning("The audit files of %s are behind: %s", self._agent, error)


def record_text(agent: str, event: str, goal: str, fields: JsonObject) -> str:
    facts = {"time": datetime.now(UTC).isoformat(), "agent": agent, "event": event, "goal": goal}
    record = {**facts, "node": event, "arguments": {}, "result": None, **fields, **facts}
    text = to_json(record, inf_nan_mode="null").decode()
    if not text.isascii():
        for character in _LINE_BREAKS:
            text = text.replace(character, f"\\u{ord(character):04x}")
    return text


def _in_its_trace(connection: Connection, goal: str, record: str) -> str:
    """A decision comes from outside its goal's task, which may be in a caller's trace."""
    earlier = _TRACE.findall(chain.any_record(connection, goal))
    return record.replace(f'"trace":"{trace_of(goal)}"', earlier[-1]) if earlier else record


def _succeeded(future: asyncio.Future[T]) -> bool:
    """The database logs a failure, so one that nobody awaits needs no second report."""
    return not future.cancelled() and future.exception() is None
