"""The content-addressed store that all processes share: sources as read, and published files."""

from collections.abc import Mapping

from sqlalchemy import Connection, select
from sqlmodel import Field, SQLModel

from reachnet.contracts.base import sha256
from reachnet.store.database import Database
from reachnet.store.tables import insert_new, table_of


class ContentRow(SQLModel, table=True):
    __tablename__ = "content"
    hash: str = Field(primary_key=True)
    content: bytes


class SourceRow(SQLModel, table=True):
    """Says that this content was read under this name, so a quote cannot borrow another name."""

    __tablename__ = "source"
    collection: str = Field(primary_key=True)
    name: str = Field(primary_key=True)
    hash: str = Field(primary_key=True)


_CONTENT = table_of(ContentRow)
_SOURCES = table_of(SourceRow)
_PUT_CONTENT = insert_new(_CONTENT)
_PUT_SOURCES = insert_new(_SOURCES)


class SourceStore:
    def __init__(self, database: Database) -> None:
        database.create([_CONTENT, _SOURCES])
        self._database = database

    async def put(self, collection: str, contents: Mapping[str, bytes]) -> dict[str, str]:
        """Store contents by name, in one transaction, and return each name's hash."""
        hashes = {name: sha256(content) for name, content in contents.items()}
        blobs = [{"hash": hashes[name], "content": content} for name, content in contents.items()]
        names = [{"collection": collection, "name": name, "hash": hashes[name]} for name in hashes]

        def write(connection: Connection) -> None:
            connection.execute(_PUT_CONTENT, blobs)
            connection.execute(_PUT_SOURCES, names)

        if contents:
            await self._database.run(write)
        return hashes

    async def versions(self, collection: str, name: str) -> list[bytes]:
        """Every content that was stored under this name."""
        query = (
            select(_CONTENT.c.content)
            .join(_SOURCES, _SOURCES.c.hash == _CONTENT.c.hash)
            .where(_SOURCES.c.collection == collection, _SOURCES.c.name == name)
        )
        return await self._database.run(lambda db: list(db.scalars(query)))

    async def get(self, collection: str, name: str, content_hash: str) -> bytes | None:
        """The content, if it was stored under this name and still has this hash."""
        query = (
            select(_CONTENT.c.content)
            .join(_SOURCES, _SOURCES.c.hash == _CONTENT.c.hash)
            .where(_SOURCES.c.collection == collection, _SOURCES.c.name == name)
            .where(_SOURCES.c.hash == content_hash)
        )
        content: bytes | None = await self._database.run(lambda db: db.scalar(query))
        return content if content is not None and sha256(content) == content_hash else None
