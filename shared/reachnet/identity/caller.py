"""Who a task is for."""

from typing import Literal

from reachnet.contracts.base import Contract
from reachnet.contracts.budget import Budget
from reachnet.contracts.collection import DEFAULT_COLLECTION, is_configured, sender_of, stated_trust

OPERATOR = "operator"
EVERYONE = "*"
WEB_PREFIX = "web:"

Scope = Literal["submit", "approve", "register", "admin"]


class Grant(Contract):
    """What the coordinator allows for one goal."""

    goal: str
    collections: list[str] = []
    """The default collection stands for all that the network was configured with."""
    budget: Budget


class Caller(Contract):
    user: str = OPERATOR
    scopes: list[Scope] = []
    grant: Grant | None = None
    """Set when the coordinator calls on the user's behalf."""
    token_id: str = ""
    """Set for a named token, whose terms the fields below repeat."""
    collections: list[str] = []
    approves_for: list[str] = []
    requests_per_minute: int | None = None
    tasks: int | None = None

    @property
    def is_operator(self) -> bool:
        return self.user == OPERATOR and self.grant is None and not self.token_id

    @property
    def default_collections(self) -> list[str]:
        """What serves a request of this caller's that names no collection."""
        own = self.grant.collections if self.grant else self.collections
        return own if own and not self.may_read(DEFAULT_COLLECTION) else [DEFAULT_COLLECTION]

    @property
    def attachments(self) -> str:
        """The collection that holds the files that this user has attached."""
        return f"attached:{self.user}"

    @property
    def linked_files(self) -> str:
        """The collection that holds the files that this user has attached by URL."""
        return f"linked:{self.user}"

    @property
    def web_pages(self) -> str:
        """The collection that holds the pages that this user's searches have found."""
        return f"{WEB_PREFIX}{self.user}"

    def may(self, scope: Scope) -> bool:
        is_granted = scope == "submit" and self.grant is not None
        return self.is_operator or is_granted or scope in self.scopes or "admin" in self.scopes

    def may_decide_for(self, user: str) -> bool:
        """Whether this caller sees and decides that user's approvals."""
        is_named = user in (self.user, *self.approves_for) or EVERYONE in self.approves_for
        return self.may("admin") or (self.may("approve") and is_named)

    def fetched_from(self, collection: str) -> str:
        """The collection that holds what another's URLs and skills have given this user."""
        return f"{collection}/{self.user}"

    def may_read(self, collection: str) -> bool:
        if self.is_operator or collection in (self.attachments, self.linked_files, self.web_pages):
            return True
        origin = origin_of(collection)
        if collection not in (origin, self.fetched_from(origin)):
            return False
        if self.grant is None:
            whole = origin.removeprefix(f"{DEFAULT_COLLECTION}.")
            is_recorded = is_configured(origin) or stated_trust(origin) is not None
            is_listed = origin in self.collections or whole in self.collections
            is_own = sender_of(origin) == self.user
            return is_listed or is_own or (is_recorded and self.may("admin"))
        granted = self.grant.collections
        return origin in granted or (DEFAULT_COLLECTION in granted and is_configured(origin))


def origin_of(collection: str) -> str:
    """The collection that this one was fetched from, or else itself."""
    return collection.partition("/")[0]
