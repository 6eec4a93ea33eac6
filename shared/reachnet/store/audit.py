"""The audit tables: for each agent, a chain of records in which each hashes the one before."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, insert, select, update
from sqlmodel import Field, SQLModel

from reachnet.contracts.base import sha256
from reachnet.store.tables import table_of

_PAGE = 2_000


class AuditRow(SQLModel, table=True):
    __tablename__ = "audit"
    agent: str = Field(primary_key=True)
    position: int = Field(primary_key=True)
    goal: str = Field(index=True)
    record: str
    hash: str


class HeadRow(SQLModel, table=True):
    """A chain cannot show that its own end was cut off, so where it ends is kept apart."""

    __tablename__ = "audit_head"
    agent: str = Field(primary_key=True)
    position: int
    hash: str
    streamed: int
    pruned: int
    pruned_hash: str


class ExhibitRow(SQLModel, table=True):
    """What many records refer to by hash: the candidates of a routing choice."""

    __tablename__ = "audit_exhibit"
    hash: str = Field(primary_key=True)
    content: str


AUDIT, HEADS, EXHIBITS = table_of(AuditRow), table_of(HeadRow), table_of(ExhibitRow)
TABLES = [AUDIT, HEADS, EXHIBITS]

_OF_GOAL = AUDIT.c.goal == bindparam("goal")
_MARKED = select(AUDIT.c.agent).where(_OF_GOAL, AUDIT.c.record.contains(bindparam("mark")))
_ANY = select(AUDIT.c.record).where(_OF_GOAL).limit(1)
_APPEND = insert(AUDIT)
_ADVANCE = update(HEADS).where(
    HEADS.c.agent == bindparam("chain"), HEADS.c.hash == bindparam("previous")
)


class Head(NamedTuple):
    position: int = 0
    hash: str = ""
    streamed: int = 0
    """The last position that is known to be in the files."""
    pruned: int = 0
    """The last position that was pruned. The chain now starts from its hash."""
    pruned_hash: str = ""


class Link(NamedTuple):
    position: int
    goal: str
    record: str
    hash: str

    @property
    def line(self) -> str:
        """As a file holds it. Less its last two fields, it is the text that was hashed."""
        return f'{self.record[:-1]},"position":{self.position},"hash":"{self.hash}"}}'


_LINKS = select(*(AUDIT.c[name] for name in Link._fields))


def read_head(connection: Connection, agent: str) -> Head | None:
    query = select(*(HEADS.c[name] for name in Head._fields)).where(HEADS.c.agent == agent)
    row = connection.execute(query).first()
    return Head(*row) if row else None


def open_chain(connection: Connection, agent: str) -> Head:
    """Its head. A chain that is new, or older than heads are, is given one."""
    # An update comes first, so that of two writers one waits here for the other.
    connection.execute(update(HEADS).where(HEADS.c.agent == agent).values(agent=agent))
    if head := read_head(connection, agent):
        return head
    last = latest_links(connection, agent, 1)
    head = Head(last[0].position, last[0].hash) if last else Head()
    connection.execute(insert(HEADS), {"agent": agent, **head._asdict()})
    return head


def append(
    connection: Connection, agent: str, records: Sequence[tuple[str, str]], guess: Head | None
) -> Head:
    """Append (goal, record) pairs. `guess` saves a read, unless another writer has been first."""
    head = guess or open_chain(connection, agent)
    position, last = head.position, head.hash
    rows = []
    for goal, record in records:
        position, last = position + 1, sha256(last + record)
        rows.append(
            {"agent": agent, "position": position, "goal": goal, "record": record, "hash": last}
        )
    moved = {"chain": agent, "previous": head.hash, "position": position, "hash": last}
    if not connection.execute(_ADVANCE, moved).rowcount:
        return append(connection, agent, records, None)
    connection.execute(_APPEND, rows)
    return head._replace(position=position, hash=last)


def page_after(connection: Connection, agent: str, position: int | None) -> list[Link]:
    query = _LINKS.where(AUDIT.c.agent == agent).order_by(AUDIT.c.position).limit(_PAGE)
    if position is not None:
        query = query.where(AUDIT.c.position > position)
    return [Link(*row) for row in connection.execute(query)]


def links_after(connection: Connection, agent: str, position: int) -> Iterator[Link]:
    while page := page_after(connection, agent, position):
        yield from page
        position = page[-1].position


def latest_links(connection: Connection, agent: str, count: int) -> list[Link]:
    query = _LINKS.where(AUDIT.c.agent == agent).order_by(AUDIT.c.position.desc()).limit(count)
    return [Link(*row) for row in connection.execute(query)][::-1]


def links_of_goal(connection: Connection, goal: str) -> list[Link]:
    query = _LINKS.where(AUDIT.c.goal == goal).order_by(AUDIT.c.position)
    return [Link(*row) for row in connection.execute(query)]


def chains_in(connection: Connection) -> list[str]:
    return sorted(connection.scalars(select(AUDIT.c.agent).union(select(HEADS.c.agent))))


def has_record(connection: Connection, agent: str, goal: str, mark: str) -> bool:
    """`mark` holds none of LIKE's wildcards."""
    # Filtered here by agent, or SQLite would walk the agent's whole chain instead of the goal's.
    return agent in connection.scalars(_MARKED, {"goal": goal, "mark": mark}).all()


def any_record(connection: Connection, goal: str) -> str:
    return connection.scalar(_ANY, {"goal": goal}) or ""


def read_exhibit(connection: Connection, name: str) -> str | None:
    content: str | None = connection.scalar(
        select(EXHIBITS.c.content).where(EXHIBITS.c.hash == name)
    )
    return content


def keep_exhibit(connection: Connection, content: str) -> None:
    if read_exhibit(connection, sha256(content)) is None:
        connection.execute(insert(EXHIBITS), {"hash": sha256(content), "content": content})
