"""The content-addressed store that all processes share: sources as read, and published files."""

import time
from collections.abc import Mapping

from sqlalchemy import Connection, select
from sqlmodel import Field, SQLModel

from reachnet.contracts.base import sha256
from reachnet.store.database import Database
from reachnet.store.tables import insert_new, table_of, upsert


class ContentRow(SQLModel, table=True):
    __tablename__ = "content"
    hash: str = Field(primary_key=True)
    content: bytes


class SourceRow(SQLModel, table=True):
    """Says that this content was read under this name, so a quote cannot borrow another name."""

    __tablename__ = "source"
    collection: str = Field(primary_key=True)
    name: str = Field(primary_key=True)
    hash: str = Field(primary_key=True, index=True)
    stored: float = Field(sa_column_kwargs={"server_default": "0"})
    """When it was last put. Retention counts its age from then."""


CONTENT = table_of(ContentRow)
SOURCES = table_of(SourceRow)
_PUT_CONTENT = insert_new(CONTENT)
_PUT_SOURCES = upsert(SOURCES)


class SourceStore:
    def __init__(self, database: Database) -> None:
        database.create([CONTENT, SOURCES])
        self._database = database

    async def put(self, collection: str, contents: Mapping[str, bytes]) -> dict[str, str]:
        """Store contents by name, in one transaction, and return each name's hash."""
        hashes = {name: sha256(content) for name, content in contents.items()}
        blobs = [{"hash": hashes[name], "content": content} for name, content in contents.items()]
        names = [{"collection": collection, "name": name, "hash": hashes[name]} for name in hashes]

        def write(connection: Connection) -> None:
            connection.execute(_PUT_CONTENT, blobs)
            connection.execute(_PUT_SOURCES.values(stored=time.time()), names)

        if contents:
            await self._database.run(write)
        return hashes

    async def versions(self, collection: str, name: str) -> list[bytes]:
        """Every content that was stored under this name."""
        query = (
            select(CONTENT.c.content)
            .join(SOURCES, SOURCES.c.hash == CONTENT.c.hash)
            .where(SOURCES.c.collection == collection, SOURCES.c.name == name)
        )
        return await self._database.run(lambda db: list(db.scalars(query)))

    async def get(self, collection: str, name: str, content_hash: str) -> bytes | None:
        """The content, if it was stored under this name and still has this hash."""
        query = (
            select(CONTENT.c.content)
            .join(SOURCES, SOURCES.c.hash == CONTENT.c.hash)
            .where(SOURCES.c.collection == collection, SOURCES.c.name == name)
            .where(SOURCES.c.hash == content_hash)
        )
        content: bytes | None = await self._database.run(lambda db: db.scalar(query))
        return content if content is not None and sha256(content) == content_hash else None
