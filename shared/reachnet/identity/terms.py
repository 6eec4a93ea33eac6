"""What a named token allows, as the `/tokens` routes take and give it."""

import re
import unicodedata
from datetime import UTC, datetime
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, ConfigDict, Field, computed_field, model_validator

from reachnet.contracts.base import Contract
from reachnet.contracts.collection import DEFAULT_COLLECTION
from reachnet.identity.caller import EVERYONE, Caller, Scope

MAX_LIFE_SECONDS = 3650 * 86400


def _checked_user(name: str) -> str:
    # A user's name is part of collection ids, whose separators it must not hold.
    name = unicodedata.normalize("NFKC", name)
    if not re.fullmatch(r"\w[\w.@-]{0,63}", name):
        raise ValueError("a user's name has up to 64 letters, digits and . _ - @, and no space")
    return name


User = Annotated[str, AfterValidator(_checked_user)]
Approved = Annotated[str, AfterValidator(lambda it: it if it == EVERYONE else _checked_user(it))]


class Terms(Contract):
    user: User
    scopes: list[Scope] = Field(["submit"], min_length=1)
    collections: list[str] = [DEFAULT_COLLECTION]
    approves_for: list[Approved] = []
    """Other users whose approvals it sees and decides."""
    requests_per_minute: int | None = Field(None, ge=1, le=10**9)
    tasks: int | None = Field(None, ge=1, le=10**9)
    """Both stand in for the network's limits on one caller."""
    note: str = Field("", max_length=200)

    @model_validator(mode="after")
    def _can_approve_for_others(self) -> Self:
        if self.approves_for and "approve" not in self.scopes:
            raise ValueError("approving for others needs the scope approve")
        return self


class TokenRequest(Terms):
    # A misspelled restriction would otherwise give a wider token than was meant.
    model_config = ConfigDict(extra="forbid")

    expires_in: float | None = Field(None, gt=0, le=MAX_LIFE_SECONDS)
    """Seconds."""


class TokenEntry(Terms):
    id: str
    created: datetime
    expires: datetime | None = None
    revoked: datetime | None = None

    @computed_field  # type: ignore[prop-decorator]
    @property
    def state(self) -> Literal["active", "expired", "revoked"]:
        if self.revoked:
            return "revoked"
        return "expired" if self.expires and self.expires <= datetime.now(UTC) else "active"

    @property
    def caller(self) -> Caller:
        return Caller(token_id=self.id, **self.model_dump(include=set(Caller.model_fields)))


class IssuedToken(TokenEntry):
    token: str = Field(repr=False)
    """Given once. Only its hash is stored."""
