"""Goals that a restore took back in time. Their effects may have happened since the backup."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, delete, insert
from sqlmodel import Field, SQLModel

from reachnet.contracts.asking import RESTORED_ATTEMPTS, ApprovalRequest
from reachnet.store.tables import table_of

_LARGEST_INTEGER = 2**31 - 1


class DoubtRow(SQLModel, table=True):
    __tablename__ = "doubted_goal"
    goal: str = Field(primary_key=True)
    attempts: int


DOUBTS = table_of(DoubtRow)


@dataclass(frozen=True)
class Doubt:
    attempts: int = 0
    """Added to an approval's number, so that no id or receipt from before the restore fits it."""

    @classmethod
    def fresh(cls) -> "Doubt":
        """Drawn, since a backup cannot count the times that it has been restored."""
        restore = 1 + secrets.randbelow(_LARGEST_INTEGER // RESTORED_ATTEMPTS)
        return cls(restore * RESTORED_ATTEMPTS)

    def applied_to(self, request: ApprovalRequest) -> ApprovalRequest:
        """In place of the doubt of any earlier restore."""
        if not self.attempts:
            return request
        attempt = request.attempt % RESTORED_ATTEMPTS + self.attempts
        return request.model_copy(update={"attempt": attempt})


def cast_doubt(db: Connection, goals: Collection[str], doubt: Doubt) -> None:
    """On these goals and no others."""
    db.execute(delete(DOUBTS))
    if rows := [{"goal": goal, "attempts": doubt.attempts} for goal in goals]:
        db.execute(insert(DOUBTS), rows)
