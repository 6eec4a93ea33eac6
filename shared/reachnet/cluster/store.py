"""The store `network`. Its calls block, since they come before any event loop or beside it."""

from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from typing import TypeVar

from sqlalchemy import Connection, Double, cast, delete, extract, func, select
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import Field, SQLModel

from reachnet.cluster.member import Member, State, home_label
from reachnet.home import Home
from reachnet.store.database import Database
from reachnet.store.place import place_of, store_error
from reachnet.store.tables import insert_new, table_of, upsert
from reachnet.store.writer import Patience

NAME = "network"
SILENCE_SECONDS = 10.0

_REMEMBERED_SECONDS = 3600

T = TypeVar("T")


class MemberRow(SQLModel, table=True):
    __tablename__ = "network_member"
    machine: str = Field(primary_key=True)
    home: str = Field(primary_key=True)
    name: str = Field(primary_key=True)
    url: str
    certificate: bytes
    host: str
    release: str
    edition: int
    state: str
    seen: float


class ValueRow(SQLModel, table=True):
    __tablename__ = "network_value"
    name: str = Field(primary_key=True)
    value: bytes
    set_by: str


MEMBERS = table_of(MemberRow)
VALUES = table_of(ValueRow)
# The server's clock, since those of the machines may disagree.
_NOW = cast(extract("epoch", func.now()), Double)


class NetworkStore:
    def __init__(self, home: Home) -> None:
        Database(home, NAME, [MEMBERS, VALUES]).close()
        self._place = place_of(home, NAME)
        self._label = home_label(home.root)
        self.engine = self._place.engine()

    def run(self, work: Callable[[Connection], T]) -> T:
        """On a connection of its own, so that a process which forks hands none on."""

        def attempt() -> T:
            with self.engine.connect() as connection:
                return work(connection)

        try:
            return Patience(self._place).run(attempt)
        except SQLAlchemyError as error:
            raise store_error(self._place, error) from error

    def read(self, name: str) -> bytes:
        return self.run(lambda db: read_value(db, name))

    def settle(self, name: str, value: bytes) -> bytes:
        """The value that was proposed first."""
        self.run(lambda db: db.execute(insert_new(VALUES), self._row(name, value)))
        return self.read(name)

    def replace(self, name: str, value: bytes) -> None:
        self.run(lambda db: db.execute(upsert(VALUES), self._row(name, value)))

    def renew(self, name: str, value: bytes) -> None:
        """Sets it, unless another home has."""
        statement = insert(VALUES).on_conflict_do_update(
            index_elements=["name"], set_={"value": value}, where=VALUES.c.set_by == self._label
        )
        self.run(lambda db: db.execute(statement, self._row(name, value)))

    def is_anothers(self, name: str) -> bool:
        """Whether another home has set it."""
        query = select(VALUES.c.set_by).where(VALUES.c.name == name)
        return self.run(lambda db: db.scalar(query)) not in (None, self._label)

    def withdraw(self, name: str) -> None:
        """Deletes it, if this home has set it."""
        own = (VALUES.c.name == name, VALUES.c.set_by == self._label)
        self.run(lambda db: db.execute(delete(VALUES).where(*own)))

    def _row(self, name: str, value: bytes) -> dict[str, object]:
        return {"name": name, "value": value, "set_by": self._label}


network_store = cache(NetworkStore)


def read_value(connection: Connection, name: str) -> bytes:
    return connection.scalar(select(VALUES.c.value).where(VALUES.c.name == name)) or b""


def write_member(connection: Connection, member: Member) -> None:
    connection.execute(upsert(MEMBERS).values(**asdict(member), seen=_NOW))


def read_members(connection: Connection) -> list[Member]:
    """In the order in which they started."""
    is_recent = MEMBERS.c.seen > _NOW - SILENCE_SECONDS
    query = select(MEMBERS, is_recent.label("is_recent")).order_by(MEMBERS.c.edition)
    members = []
    for row in connection.execute(query).mappings():
        state: State = (
            "left" if row["state"] == "left" else "live" if row["is_recent"] else "silent"
        )
        fields = {key: row[key] for key in row if key not in ("seen", "is_recent", "state")}
        members.append(Member(**fields, state=state))
    return members


def forget_old_members(connection: Connection) -> None:
    connection.execute(delete(MEMBERS).where(MEMBERS.c.seen < _NOW - _REMEMBERED_SECONDS))
