"""Goals that a restore took back in time. Their effects may have happened since the backup."""

import json
from collections.abc import Mapping, Set
from dataclasses import dataclass

from sqlalchemy import Connection, delete, func, insert, select
from sqlmodel import Field, SQLModel

from reachnet.contracts.asking import ApprovalRequest
from reachnet.store.tables import table_of

# More than a call can have had, since each attempt takes one of a task's limited answers.
_ATTEMPTS_A_RESTORE = 1_000


class DoubtRow(SQLModel, table=True):
    __tablename__ = "doubted_goal"
    goal: str = Field(primary_key=True)
    attempts: int
    undecided: str


DOUBTS = table_of(DoubtRow)


@dataclass(frozen=True)
class Doubt:
    attempts: int = 0
    """Added to an approval's number, so that no receipt in the backup fits it."""
    undecided: Set[str] = frozenset()
    """Hashes of the requests that were waiting for a person, and so are put to one as they are."""

    def applied_to(self, request: ApprovalRequest) -> ApprovalRequest:
        if not self.attempts or request.hash in self.undecided:
            return request
        return request.model_copy(update={"attempt": request.attempt + self.attempts})


def doubt_about(db: Connection, goal: str) -> Doubt:
    row = db.execute(select(DOUBTS.c.attempts, DOUBTS.c.undecided).filter_by(goal=goal)).first()
    return Doubt(row.attempts, frozenset(json.loads(row.undecided))) if row else Doubt()


def cast_doubt(db: Connection, undecided: Mapping[str, Set[str]]) -> None:
    """On these goals and no others."""
    attempts = (db.scalar(select(func.max(DOUBTS.c.attempts))) or 0) + _ATTEMPTS_A_RESTORE
    db.execute(delete(DOUBTS))
    rows = [
        {"goal": goal, "attempts": attempts, "undecided": json.dumps(sorted(hashes))}
        for goal, hashes in undecided.items()
    ]
    if rows:
        db.execute(insert(DOUBTS), rows)
