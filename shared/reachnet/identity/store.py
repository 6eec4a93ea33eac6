"""Named tokens, by hash, in a table that every process of the network reads."""

import secrets
from datetime import UTC, datetime, timedelta

from sqlalchemy import ColumnElement, insert, select, true, update
from sqlmodel import Field, SQLModel

from reachnet.home import Home
from reachnet.identity.terms import IssuedToken, TokenEntry, TokenRequest
from reachnet.identity.tokens import hash_token, new_named_token
from reachnet.store.database import Database
from reachnet.store.tables import table_of


class TokenRow(SQLModel, table=True):
    __tablename__ = "token"
    id: str = Field(primary_key=True)
    hash: str = Field(unique=True)
    entry: str


_TOKENS = table_of(TokenRow)


class TokenStore:
    def __init__(self, database: Database, home: Home) -> None:
        database.create([_TOKENS])
        self._database = database
        self._home = home

    async def issue(self, request: TokenRequest) -> IssuedToken:
        now, life = datetime.now(UTC), request.expires_in
        entry = TokenEntry(
            id=secrets.token_hex(6),
            created=now,
            expires=now + timedelta(seconds=life) if life else None,
            **request.model_dump(exclude={"expires_in"}),
        )
        token = new_named_token(self._home, entry.id)
        row = {"id": entry.id, "hash": hash_token(token), "entry": entry.model_dump_json()}
        await self._database.run(lambda db: db.execute(insert(_TOKENS), row).rowcount)
        return IssuedToken(token=token, **dict(entry))

    async def find(self, token_hash: str) -> TokenEntry | None:
        return next(iter(await self._where(_TOKENS.c.hash == token_hash)), None)

    async def entries(self) -> list[TokenEntry]:
        return sorted(await self._where(true()), key=lambda entry: entry.created)

    async def revoke(self, entry: TokenEntry) -> TokenEntry:
        """The row stays, so that the audit log's ids can still be looked up."""
        entry = entry.model_copy(update={"revoked": entry.revoked or datetime.now(UTC)})
        statement = update(_TOKENS).where(_TOKENS.c.id == entry.id)
        statement = statement.values(entry=entry.model_dump_json())
        await self._database.run(lambda db: db.execute(statement).rowcount)
        return entry

    async def _where(self, condition: ColumnElement[bool]) -> list[TokenEntry]:
        query = select(_TOKENS.c.entry).where(condition)
        rows = await self._database.run(lambda db: db.scalars(query).all())
        return [TokenEntry.model_validate_json(row) for row in rows]
