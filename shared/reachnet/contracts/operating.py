"""What the coordinator's operator routes take and give."""

from datetime import datetime
from typing import Literal, Self

from pydantic import SerializerFunctionWrapHandler, model_serializer, model_validator

from reachnet.contracts.asking import Decision
from reachnet.contracts.base import Contract, JsonObject
from reachnet.contracts.credential import Credential

Way = Literal["home", "url", "file", "folder", "posted"]
"""How an agent came to be known."""


class Registration(Contract):
    url: str = ""
    """Of the agent, or of its card."""
    card: JsonObject | None = None
    file: str = ""
    """Where the command read `card`. The coordinator only remembers it."""
    name: str = ""
    """In place of the card's. A clash is then refused, where the card's name would be numbered."""
    at: str = ""
    """Where the agent is called, whatever its card says."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if bool(self.url) == (self.card is not None):
            raise ValueError('give either "url" or "card"')
        return self


class HeldCard(Contract):
    """A changed card that is not used until the operator accepts it."""

    id: str
    changes: list[str]


class Acceptance(Contract):
    id: str


class CredentialChoice(Contract):
    credential: Credential | None


class SkippedCard(Contract):
    source: str
    reason: str


GrantedRole = Literal["research", "writing", "qa"]
ATTACHMENTS = "attachments"

Grants = dict[GrantedRole, list[str]]
"""By role, the sources of the goals in which a third party may take it.

Each is `collection:NAME`, an absolute path, a URL or `attachments`.
"""


class GrantChange(Contract):
    roles: list[GrantedRole] = []
    """To revoke, none means all."""
    collections: list[str] = []
    """Names of collections, `default`, absolute paths or URLs."""
    attachments: bool = False


class TrackRecord(Contract):
    """Of an agent's latest subtasks."""

    calls: int = 0
    success_rate: float | None = None
    median_seconds: float | None = None
    """Of those that succeeded."""
    last_error: str = ""


class Replica(Contract):
    url: str
    host: str
    release: str
    healthy: bool


class AgentEntry(TrackRecord):
    name: str
    url: str
    description: str
    skills: list[str]
    healthy: bool
    local: bool
    """It runs on this home, and so takes this home's token and grants."""
    way: Way = "home"
    source: str = ""
    """The URL or file that its card is read from."""
    problem: str = ""
    signed_by: str | None = None
    credential: Credential | None = None
    held: HeldCard | None = None
    grants: Grants = {}
    replicas: list[Replica] = []
    """On a shared database, each process that serves it."""
    withheld: list[str] = []
    """The fields that this caller may not read. They are left out, lest they pass for empty."""

    @model_serializer(mode="wrap")
    def _less_withheld(self, serialize: SerializerFunctionWrapHandler) -> JsonObject:
        return {name: value for name, value in serialize(self).items() if name not in self.withheld}


class AgentDetails(AgentEntry):
    card: JsonObject
    """The card in use, as A2A 1.0, with its addresses corrected."""
    barred: bool = False
    """It may not be called. `problem` says why."""


class Approval(Contract):
    id: str
    agent: str
    node: str
    arguments: str
    """JSON text, exactly as the node will get it."""
    in_doubt: bool
    """An earlier attempt was cut short and may have taken effect."""
    recalled: list[str] = []
    """The names of the arguments that came from an earlier request."""
    unheeded: list[str] = []
    """The parts of the request that no call carries out."""
    user: str = "operator"
    """Whose task asks."""
    holder: str
    """The agent whose task waits: the coordinator for a goal."""
    task: str
    expires: datetime
    state: Literal["pending", "withdrawn"] | Decision


class Choice(Contract):
    decision: Literal["approved", "rejected"]
