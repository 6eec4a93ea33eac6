"""Who a task is for."""

from typing import Literal

from reachnet.contracts.base import Contract
from reachnet.contracts.budget import Budget
from reachnet.contracts.collection import DEFAULT_COLLECTION, is_configured

OPERATOR = "operator"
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

    @property
    def is_operator(self) -> bool:
        return self.user == OPERATOR and self.grant is None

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
        return self.is_operator or scope in self.scopes

    def fetched_from(self, collection: str) -> str:
        """The collection that holds what another's URLs and skills have given this user."""
        return f"{collection}/{self.user}"

    def may_read(self, collection: str) -> bool:
        if self.is_operator or collection in (self.attachments, self.linked_files, self.web_pages):
            return True
        origin = origin_of(collection)
        if collection not in (origin, self.fetched_from(origin)):
            return False
        granted = self.grant.collections if self.grant else []
        return origin in granted or (DEFAULT_COLLECTION in granted and is_configured(origin))


def origin_of(collection: str) -> str:
    """The collection that this one was fetched from, or else itself."""
    return collection.partition("/")[0]
