"""How each agent's subtasks have gone. It is stored, since a network may live for one command."""

import asyncio
import statistics
import time
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import uuid4

from sqlalchemy import Connection, bindparam, delete, insert, select
from sqlmodel import Field, SQLModel

from reachnet.contracts.operating import TrackRecord
from reachnet.store.database import Database
from reachnet.store.tables import table_of

KEPT_CALLS = 50
# What is older steers nothing, or an agent that is avoided could never recover.
RECENT_SECONDS = 300
_JUST_NOW_SECONDS = 60
_LONGEST_ERROR = 300


class OutcomeRow(SQLModel, table=True):
    __tablename__ = "agent_outcome"
    id: str = Field(primary_key=True)
    agent: str = Field(index=True)
    at: float
    seconds: float
    error: str


@dataclass(frozen=True)
class CallOutcome:
    at: float
    seconds: float
    error: str = ""


@dataclass(frozen=True)
class Form:
    """An agent's recent record. One that has none is given the benefit of the doubt."""

    success_rate: float = 1.0
    median_seconds: float | None = None
    just_failed: bool = False


_ROWS = table_of(OutcomeRow)
_COLUMNS = (_ROWS.c.at, _ROWS.c.seconds, _ROWS.c.error)
_ADD = insert(_ROWS)
_OF_AGENT = _ROWS.c.agent == bindparam("name")
_OLDEST_KEPT = select(_ROWS.c.at).where(_OF_AGENT).order_by(_ROWS.c.at.desc())
_PRUNE = delete(_ROWS).where(
    _OF_AGENT, _ROWS.c.at < _OLDEST_KEPT.offset(KEPT_CALLS - 1).limit(1).scalar_subquery()
)
_RECENT = (
    select(_ROWS.c.agent, *_COLUMNS).where(_ROWS.c.at > bindparam("since")).order_by(_ROWS.c.at)
)


class TrackRecords:
    def __init__(self, database: Database) -> None:
        database.create([_ROWS])
        self._database = database
        self._recent: defaultdict[str, deque[CallOutcome]] = defaultdict(_latest)
        self._noted: Counter[str] = Counter()
        self._is_read = False

    def note(self, agent: str, seconds: float, error: str = "") -> asyncio.Future[None]:
        outcome = CallOutcome(time.time(), seconds, error[:_LONGEST_ERROR])
        row = {"id": uuid4().hex, "agent": agent, **vars(outcome)}

        is_pruning = self._noted[agent] % KEPT_CALLS == 0
        self._noted[agent] += 1

        def write(db: Connection) -> None:
            db.execute(_ADD, row)
            if is_pruning:
                db.execute(_PRUNE, {"name": agent})

        self._recent[agent].append(outcome)
        return self._database.run_soon(write)

    async def of(self, agent: str) -> TrackRecord:
        query = select(*_COLUMNS).where(_ROWS.c.agent == agent).order_by(_ROWS.c.at)
        rows = await self._database.run(lambda db: db.execute(query).all())
        return summed_up([CallOutcome(*row) for row in rows[-KEPT_CALLS:]])

    async def forget(self, agent: str) -> None:
        statement = delete(_ROWS).where(_ROWS.c.agent == agent)
        await self._database.run(lambda db: db.execute(statement).rowcount)
        self._recent.pop(agent, None)

    async def refresh(self) -> None:
        """Reads what `form_of` gives, at first and whenever other replicas may have noted some."""
        if self._is_read and not self._database.shared:
            return
        since = {"since": time.time() - RECENT_SECONDS}
        rows = await self._database.run(lambda db: db.execute(_RECENT, since).all())
        self._recent.clear()
        for agent, *fields in rows:
            self._recent[agent].append(CallOutcome(*fields))
        self._is_read = True

    def form_of(self, agent: str) -> Form:
        now = time.time()
        outcomes = [each for each in self._recent[agent] if each.at > now - RECENT_SECONDS]
        return _form(outcomes, now) if outcomes else Form()


def _latest() -> deque[CallOutcome]:
    return deque(maxlen=KEPT_CALLS)


def summed_up(outcomes: Sequence[CallOutcome]) -> TrackRecord:
    seconds = [each.seconds for each in outcomes if not each.error]
    return TrackRecord(
        calls=len(outcomes),
        success_rate=round(len(seconds) / len(outcomes), 3) if outcomes else None,
        median_seconds=round(statistics.median(seconds), 3) if seconds else None,
        last_error=next((each.error for each in reversed(outcomes) if each.error), ""),
    )


def _form(outcomes: Sequence[CallOutcome], now: float) -> Form:
    record, last = summed_up(outcomes), outcomes[-1]
    just_failed = bool(last.error) and last.at > now - _JUST_NOW_SECONDS
    return Form(record.success_rate or 0.0, record.median_seconds, just_failed)
