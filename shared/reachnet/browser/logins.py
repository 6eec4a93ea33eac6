"""Whose account a call uses, and where its session is kept between calls."""

import asyncio
import hashlib
import json
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cryptography.fernet import Fernet, InvalidToken
from sqlalchemy import Connection, delete, insert, select
from sqlmodel import Field, SQLModel

from reachnet.browser.steps import Login
from reachnet.contracts.base import canonical_json, sha256
from reachnet.home import Home
from reachnet.identity.caller import OPERATOR, Caller
from reachnet.skills.access import read_secrets
from reachnet.store.database import Database
from reachnet.store.tables import table_of

KEPT_SECONDS = 30 * 24 * 3600

T = TypeVar("T")


class LoginRow(SQLModel, table=True):
    __tablename__ = "browser_login"
    id: str = Field(primary_key=True)
    sealed: str
    used: float


_LOGINS = table_of(LoginRow)
_turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


@dataclass(frozen=True)
class Account:
    id: str
    """Stands for the site, the operator's configuration of it, and the user."""
    secrets: Mapping[str, str] = field(repr=False)
    """By the names that the login's steps use."""
    variables: Collection[str]

    @cached_property
    def seal(self) -> Fernet:
        """Only the account's own secrets open its session, so a new password ends it."""
        password = canonical_json(dict(self.secrets)).encode()
        key = hashlib.scrypt(password, salt=self.id.encode(), n=2**14, r=8, p=1, dklen=32)
        return Fernet(urlsafe_b64encode(key))


def account_of(login: Login, site: str, caller: Caller) -> Account | None:
    variables = login.accounts.get(caller.user)
    if variables is None and (login.shared or caller.user == OPERATOR):
        variables = {name: name for name in login.secrets}
    if variables is None:
        return None
    values = read_secrets(sorted(variables.values()))
    steps = [step.model_dump(exclude_defaults=True) for step in login.steps]
    owner = None if login.shared else caller.user
    identity = sha256(json.dumps([site, steps, variables, owner], sort_keys=True))
    secrets = {name: values[variable] for name, variable in variables.items()}
    return Account(identity, secrets, list(values))


def turn_of(account: Account | None) -> asyncio.Lock:
    """Old sites keep a page's state in the session, and end it at a second sign-in."""
    return _turns.setdefault(account.id, asyncio.Lock()) if account else asyncio.Lock()


class Sessions:
    def __init__(self, home: Home) -> None:
        self._home = home

    async def load(self, account: Account) -> Any:
        """Its cookies and local storage, as Playwright takes them, or None."""
        query = select(_LOGINS.c.sealed).where(_LOGINS.c.id == account.id)
        sealed = await self._run(lambda db: db.scalar(query))
        seal = await asyncio.to_thread(lambda: account.seal)
        try:
            return json.loads(seal.decrypt(sealed, KEPT_SECONDS)) if sealed else None
        except InvalidToken:
            return None

    async def keep(self, account: Account, state: object) -> None:
        sealed, now = account.seal.encrypt(json.dumps(state).encode()).decode(), time.time()

        def replace(db: Connection) -> None:
            is_stale = _LOGINS.c.used < now - KEPT_SECONDS
            db.execute(delete(_LOGINS).where((_LOGINS.c.id == account.id) | is_stale))
            db.execute(insert(_LOGINS).values(id=account.id, sealed=sealed, used=now))

        await self._run(replace)

    async def _run(self, work: Callable[[Connection], T]) -> T:
        # Opened for each use, which costs little beside a browser, so that nothing stays open.
        database = await asyncio.to_thread(
            Database, self._home, "browser", [_LOGINS], busy_seconds=20
        )
        try:
            return await database.run(work)
        finally:
            await asyncio.to_thread(database.close)
