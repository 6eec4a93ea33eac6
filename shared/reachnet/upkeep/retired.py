"""Ids of tasks that are gone, and that an idempotency key would otherwise open a second time."""

from collections.abc import Collection

from sqlalchemy import Connection
from sqlmodel import Field, SQLModel

from reachnet.store.tables import insert_new, table_of


class RetiredRow(SQLModel, table=True):
    __tablename__ = "retired_task"
    id: str = Field(primary_key=True)


RETIRED = table_of(RetiredRow)


def retire(db: Connection, tasks: Collection[str]) -> None:
    if tasks:
        db.execute(insert_new(RETIRED), [{"id": task} for task in tasks])
