"""Ids of tasks that are gone, and that an idempotency key would otherwise open a second time."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, select
from sqlmodel import Field, SQLModel

from reachnet.errors import UsageError
from reachnet.store.tables import insert_new, table_of


class RetiredRow(SQLModel, table=True):
    __tablename__ = "retired_task"
    id: str = Field(primary_key=True)


RETIRED = table_of(RetiredRow)
_FIND = select(RETIRED.c.id).where(RETIRED.c.id == bindparam("id"))


def retire(db: Connection, tasks: Collection[str]) -> None:
    if tasks:
        db.execute(insert_new(RETIRED), [{"id": task} for task in tasks])


def refuse_if_retired(db: Connection, task: str) -> None:
    if db.scalar(_FIND, {"id": task}):
        raise UsageError(
            "That idempotency key was used before, and its task is no longer kept. "
            "Nothing was run. To do the work again, send a new key."
        )
