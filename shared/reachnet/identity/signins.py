"""The console's one-time links and sign-ins, by hash, in a table that every replica reads.

Each stands for a token, and is worth no more than that token is when it is used.
"""

import secrets
import time
from datetime import UTC, datetime
from typing import Literal

from sqlalchemy import ColumnElement, Connection, and_, delete, insert, select
from sqlmodel import Field, SQLModel

from reachnet.contracts.base import Contract
from reachnet.identity.tokens import hash_token
from reachnet.store.database import Database
from reachnet.store.tables import table_of

CONSOLE_PATH = "/console"
LINKS_PATH = "/sign-in-links"
LINK_SECONDS = 30 * 60
SESSION_SECONDS = 12 * 3600

Kind = Literal["link", "session"]


class SignInRow(SQLModel, table=True):
    __tablename__ = "sign_in"
    hash: str = Field(primary_key=True)
    kind: str
    token_hash: str
    expires: float = Field(index=True)


class SignInLink(Contract):
    url: str
    expires: datetime


_ROWS = table_of(SignInRow)


class SignIns:
    def __init__(self, database: Database) -> None:
        database.create([_ROWS])
        self._database = database

    async def link(self, token_hash: str, coordinator_url: str) -> SignInLink:
        code = await self._add("link", token_hash, LINK_SECONDS)
        return SignInLink(
            url=f"{coordinator_url.rstrip('/')}{CONSOLE_PATH}/sign-in?code={code}",
            expires=datetime.fromtimestamp(int(time.time()) + LINK_SECONDS, UTC),
        )

    async def redeem(self, code: str) -> str | None:
        """The hash of a link's token, for the first who asks and for nobody after."""
        taking = delete(_ROWS).where(_is("link", code)).returning(_ROWS.c.token_hash)
        token_hash: str | None = await self._database.run(lambda db: db.scalar(taking))
        return token_hash

    async def begin(self, token_hash: str) -> str:
        """The secret of a new sign-in."""
        return await self._add("session", token_hash, SESSION_SECONDS)

    async def token_of(self, session: str) -> str | None:
        query = select(_ROWS.c.token_hash).where(_is("session", session))
        token_hash: str | None = await self._database.run(lambda db: db.scalar(query))
        return token_hash

    async def end(self, session: str) -> None:
        ending = delete(_ROWS).where(_is("session", session))
        await self._database.run(lambda db: db.execute(ending).rowcount)

    async def _add(self, kind: Kind, token_hash: str, seconds: float) -> str:
        secret, now = secrets.token_hex(24), time.time()
        row = {"hash": hash_token(secret), "kind": kind, "token_hash": token_hash}

        def write(db: Connection) -> None:
            db.execute(delete(_ROWS).where(_ROWS.c.expires <= now))
            db.execute(insert(_ROWS), row | {"expires": now + seconds})

        await self._database.run(write)
        return secret


def _is(kind: Kind, secret: str) -> ColumnElement[bool]:
    is_current = _ROWS.c.expires > time.time()
    return and_(_ROWS.c.hash == hash_token(secret), _ROWS.c.kind == kind, is_current)
