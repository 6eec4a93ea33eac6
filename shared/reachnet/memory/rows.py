"""The tables of memories, and a memory as a row of them."""

from sqlalchemy import BigInteger, Index
from sqlmodel import Field, SQLModel

from reachnet.contracts.memory import Memory
from reachnet.text.terms import terms_of


class MemoryRow(SQLModel, table=True):
    __tablename__ = "memory"
    __table_args__ = (
        Index("memory_by_tier", "user", "tier", "created"),
        Index("memory_by_rules", "user", "has_rules", "created"),
        Index("memory_by_revision", "user", "revision"),
        Index("memory_by_goal", "user", "goal"),
    )
    user: str = Field(primary_key=True)
    id: str = Field(primary_key=True)
    tier: str
    status: str
    has_rules: bool
    agents: str
    """Each between line feeds."""
    goal: str
    conversation: str
    created: int = Field(sa_type=BigInteger)
    revision: int = Field(sa_type=BigInteger)
    body: str
    terms: str
    vector: bytes | None


class VersionRow(SQLModel, table=True):
    """Tells each replica's index whether it is behind, and whether it must start again."""

    __tablename__ = "memory_version"
    user: str = Field(primary_key=True)
    revision: int = Field(sa_type=BigInteger)
    deletions: int


def row_of(user: str, memory: Memory) -> dict[str, object]:
    return {
        **memory.model_dump(include={"id", "tier", "status", "goal", "conversation"}),
        "user": user,
        "has_rules": bool(memory.footprint and memory.footprint.rules),
        "agents": "\n".join(["", *memory.agents, ""]),
        "created": round(memory.created.timestamp() * 1e6),
        "body": memory.model_dump_json(),
        "terms": " ".join(dict.fromkeys(terms_of(memory.text))),
    }
