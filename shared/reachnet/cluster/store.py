"""The store `network`. Its calls block, since they come before any event loop or beside it."""

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from typing import TypeVar

from sqlalchemy import (
    Connection,
    Double,
    MetaData,
    bindparam,
    case,
    cast,
    delete,
    extract,
    func,
    select,
    true,
)
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.exc import SQLAlchemyError
from sqlmodel import Field, SQLModel

from reachnet.cluster.member import Member, home_label
from reachnet.home import Home
from reachnet.store.database import Database
from reachnet.store.place import place_of, store_error
from reachnet.store.tables import insert_new, table_of, upsert
from reachnet.store.writer import Patience

NAME = "network"
OPERATOR_HASH = "operator_hash"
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
# By their full names, since a heartbeat's connection is to its agent's own store.
_MEMBERS, _VALUES = (t.to_metadata(MetaData(schema=f"reach_{NAME}")) for t in (MEMBERS, VALUES))
_FIELDS = [each.name for each in fields(Member)]
_WRITE = upsert(_MEMBERS).values(seen=_NOW, **{name: bindparam(f"own_{name}") for name in _FIELDS})
_STATE = case(
    (_MEMBERS.c.state == "left", "left"),
    (_MEMBERS.c.seen > _NOW - SILENCE_SECONDS, "live"),
    else_="silent",
)
_HASH = select(
    select(_VALUES.c.value).filter_by(name=OPERATOR_HASH).scalar_subquery().label("value")
).subquery()
_READ = (
    select(_HASH.c.value, *(_STATE if name == "state" else _MEMBERS.c[name] for name in _FIELDS))
    .outerjoin_from(_HASH, _MEMBERS, true())
    .order_by(_MEMBERS.c.edition)
)
_WRITE_AND_READ = _READ.add_cte(_WRITE.cte())


class NetworkStore:
    def __init__(self, home: Home) -> None:
        Database(home, NAME, [MEMBERS, VALUES]).close()
        self._place = place_of(home, NAME)
        self._label = home_label(home.root)
        self._engine = self._place.engine()

    def run(self, work: Callable[[Connection], T]) -> T:
        """On a connection of its own, so that a process which forks hands none on."""

        def attempt() -> T:
            with self._engine.connect() as connection:
                return work(connection)

        try:
            return Patience(self._place).run(attempt)
        except SQLAlchemyError as error:
            raise store_error(self._place, error) from error

    def read(self, name: str) -> bytes:
        query = select(VALUES.c.value).where(VALUES.c.name == name)
        return self.run(lambda db: db.scalar(query)) or b""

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


def write_member(connection: Connection, member: Member) -> None:
    connection.execute(_WRITE, _as_own(member))


def read_network(connection: Connection, own: Member | None = None) -> tuple[str, list[Member]]:
    """The operator's hash, and the members in the order in which they started.

    It writes `own` in the same round trip, since an idle process does little else.
    """
    found = connection.execute(_WRITE_AND_READ, _as_own(own)) if own else connection.execute(_READ)
    rows = found.all()
    return (rows[0].value or b"").decode(), [Member(*row[1:]) for row in rows if row.name]


def forget_old_members(connection: Connection) -> None:
    connection.execute(delete(MEMBERS).where(MEMBERS.c.seen < _NOW - _REMEMBERED_SECONDS))


def _as_own(member: Member) -> dict[str, object]:
    return {f"own_{name}": value for name, value in vars(member).items()}
