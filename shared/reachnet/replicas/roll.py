"""The roll of an agent's live replicas, and who is to be struck off it.

No clocks are compared. Each replica counts its heartbeats, and the others time how long that
count stands still.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    bindparam,
    delete,
    exists,
    func,
    insert,
    select,
    update,
)
from sqlmodel import Field, SQLModel

from reachnet.store.tables import table_of


class ReplicaRow(SQLModel, table=True):
    __tablename__ = "replica"
    id: str = Field(primary_key=True)
    process: str
    seniority: int
    beats: int
    lease_seconds: float


REPLICAS = table_of(ReplicaRow)


class Replica(NamedTuple):
    id: str
    """Of one unbroken lease. A process that has lost its lease returns under another."""
    process: str
    beats: int
    lease_seconds: float


Sightings = Mapping[Replica, float]
"""When each was first seen with its present count."""

_ROLL = select(*(REPLICAS.c[name] for name in Replica._fields)).order_by(REPLICAS.c.seniority)
_IS_OWN = REPLICAS.c.id == bindparam("own")
_FIND = select(REPLICAS.c.id).where(_IS_OWN)
_BEAT = update(REPLICAS).where(_IS_OWN).values(beats=REPLICAS.c.beats + 1)
# The roll is read as it was before the beat, and only the beat knows of a strike-off since.
_RENEW = _ROLL.where(exists().select_from(_BEAT.returning(REPLICAS.c.id).cte()))


@dataclass(frozen=True)
class Renewal:
    """One round trip that beats, reads the roll, and says which signs are true of the store."""

    query: Select[*tuple[Any, ...]] = _RENEW

    def noting(self, sign: ColumnElement[bool]) -> "Renewal":
        return Renewal(self.query.add_columns(sign.label(None)))

    def __call__(self, replica_id: str, db: Connection) -> tuple[list[Replica], Sequence[bool]]:
        """Both are empty for a replica that has been struck off."""
        rows, width = db.execute(self.query, {"own": replica_id}).all(), len(Replica._fields)
        return [Replica(*row[:width]) for row in rows], rows[0][width:] if rows else ()


def read(db: Connection) -> list[Replica]:
    """The longest-serving first."""
    return [Replica(*row) for row in db.execute(_ROLL)]


def enrol(db: Connection, replica: Replica) -> None:
    leave(db, replica.process)
    last = db.scalar(select(func.max(REPLICAS.c.seniority))) or 0
    db.execute(insert(REPLICAS), {**replica._asdict(), "seniority": last + 1})


def is_enrolled(db: Connection, replica_id: str) -> bool:
    return db.scalar(_FIND, {"own": replica_id}) is not None


def strike_off(db: Connection, replicas: Iterable[Replica]) -> None:
    """One that has beaten since it was seen stays."""
    for replica in replicas:
        db.execute(delete(REPLICAS).filter_by(id=replica.id, beats=replica.beats))


def leave(db: Connection, process: str) -> None:
    db.execute(delete(REPLICAS).filter_by(process=process))


def sighted(earlier: Sightings, roll: Iterable[Replica], now: float) -> Sightings:
    return {replica: earlier.get(replica, now) for replica in roll}


def silent(sightings: Sightings, now: float) -> list[Replica]:
    return [each for each, since in sightings.items() if now - since > each.lease_seconds]
