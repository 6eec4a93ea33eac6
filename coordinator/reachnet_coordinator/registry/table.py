"""The registry's rows. Each coordinator holds a copy, and changes a row only as it last saw it."""

from typing import NamedTuple

from a2a.types import AgentCard
from sqlalchemy import Connection, delete, select
from sqlmodel import Field, SQLModel
from tenacity import retry, retry_if_exception_type, stop_after_attempt

from reachnet.errors import RunError
from reachnet.store.database import Database
from reachnet.store.tables import table_of, upsert
from reachnet_coordinator.registry.known import Enrolment, KnownAgent


class AgentRow(SQLModel, table=True):
    __tablename__ = "known_agent"
    name: str = Field(primary_key=True)
    url: str
    card: bytes
    enrolment: str | None
    """A third party's."""


class RevisionRow(SQLModel, table=True):
    """One row, which rises with each change, so that a copy is checked with one small read."""

    __tablename__ = "registry_revision"
    id: str = Field(primary_key=True)
    revision: int


_AGENTS, _REVISIONS = table_of(AgentRow), table_of(RevisionRow)
_REVISION = select(_REVISIONS.c.revision)


class Overtaken(RunError):
    """Another coordinator changed the agent after this one read it."""


deciding_again = retry(
    retry=retry_if_exception_type(Overtaken), stop=stop_after_attempt(10), reraise=True
)
"""For a function that reads an agent and keeps a change of it."""


class _Stored(NamedTuple):
    url: str
    card: bytes
    enrolment: str | None

    def agent(self, name: str) -> KnownAgent:
        enrolment = Enrolment.model_validate_json(self.enrolment) if self.enrolment else None
        return KnownAgent(name, self.url, not enrolment, AgentCard.FromString(self.card), enrolment)


class AgentTable:
    """Calls of all but `is_behind` must not overlap."""

    def __init__(self, database: Database) -> None:
        database.create([_AGENTS, _REVISIONS])
        self._database = database
        self._seen: dict[str, _Stored] = {}
        self._revision: int | None = None

    async def is_behind(self) -> bool:
        if self._revision is None or not self._database.shared:
            return self._revision is None
        return await self._database.run(_revision) != self._revision

    async def changes(self) -> dict[str, KnownAgent | None]:
        """The agents that differ from when they were last seen. One that was removed is None."""

        def read(db: Connection) -> tuple[int, dict[str, _Stored]]:
            revision = _revision(db)  # First, so that the rows are at least that new.
            return revision, {name: _Stored(*row) for name, *row in db.execute(select(_AGENTS))}

        if not await self.is_behind():
            return {}
        before = self._seen
        self._revision, now = await self._database.run(read)
        self._seen = now
        changed = {name: row.agent(name) for name, row in now.items() if before.get(name) != row}
        return dict.fromkeys(before.keys() - now.keys()) | changed

    async def keep(self, agent: KnownAgent) -> None:
        name, seen = agent.name, self._seen.get(agent.name)
        enrolment = agent.enrolment.model_dump_json() if agent.enrolment else None
        row = _Stored(agent.url, agent.card.SerializeToString(), enrolment)

        def write(db: Connection) -> int:
            # A process of the network has no enrolment, and any coordinator may note its card.
            stored = db.scalar(select(_AGENTS.c.enrolment).where(_AGENTS.c.name == name))
            if stored != (seen and seen.enrolment):
                raise Overtaken(f"{name} is being changed at another coordinator. Try again.")
            db.execute(upsert(_AGENTS), {"name": name, **row._asdict()})
            return _advance(db)

        self._note(await self._database.run(write))
        self._seen[name] = row

    async def remove(self, name: str) -> None:
        def write(db: Connection) -> int:
            db.execute(delete(_AGENTS).where(_AGENTS.c.name == name))
            return _advance(db)

        self._note(await self._database.run(write))
        self._seen.pop(name, None)

    def _note(self, revision: int) -> None:
        if revision - 1 == self._revision:  # Nobody else's change came in between.
            self._revision = revision


def _revision(db: Connection) -> int:
    return db.scalar(_REVISION) or 0


def _advance(db: Connection) -> int:
    revision = _revision(db) + 1
    db.execute(upsert(_REVISIONS), {"id": "", "revision": revision})
    return revision
