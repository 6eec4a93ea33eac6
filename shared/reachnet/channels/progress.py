"""The parts of each delivery that are known to have arrived, so that none is sent twice."""

import time
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import select
from sqlmodel import Field, SQLModel

from reachnet.store.database import Database
from reachnet.store.tables import insert_new, table_of


class DeliveryPartRow(SQLModel, table=True):
    __tablename__ = "delivery_part"
    delivery: str = Field(primary_key=True)
    part: int = Field(primary_key=True)
    task: str
    reference: str
    sent: float


@dataclass(frozen=True)
class Arrived:
    parts: int = 0
    reference: str = ""
    at: datetime | None = None
    doubt: str = ""
    """Why an attempt was not confirmed."""


_PARTS = table_of(DeliveryPartRow)
_DOUBT = -1
"""In place of a part's number: the row's `reference` is the cause of the first doubt."""


class Progress:
    def __init__(self, database: Database) -> None:
        database.create([_PARTS])
        self._database = database

    async def of(self, delivery: str) -> Arrived:
        query = select(_PARTS).where(_PARTS.c.delivery == delivery).order_by(_PARTS.c.part)
        found = await self._database.run(lambda db: db.execute(query).all())
        doubt = next((row.reference for row in found if row.part == _DOUBT), "")
        if not (rows := [row for row in found if row.part != _DOUBT]):
            return Arrived(doubt=doubt)
        at = datetime.fromtimestamp(int(rows[-1].sent), UTC)
        return Arrived(len(rows), rows[-1].reference, at, doubt)

    async def note_doubt(self, task: str, delivery: str, cause: str) -> None:
        await self.note(task, delivery, _DOUBT, cause)

    async def note(self, task: str, delivery: str, part: int, reference: str) -> None:
        row = {"delivery": delivery, "part": part, "task": task, "reference": reference}
        statement = insert_new(_PARTS).values(**row, sent=time.time())
        await self._database.run(lambda db: db.execute(statement).rowcount)
