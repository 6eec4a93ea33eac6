"""The one definition that every kind of node has."""

from abc import ABC, abstractmethod
from typing import Literal, Self

from pydantic import JsonValue, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from reachnet.contracts.base import Contract, JsonObject
from reachnet.nodes.context import Call

NodeType = Literal["function", "command", "http", "mcp", "browser", "chat_model", "agent"]
Visibility = Literal["public", "internal"]
TimeoutTier = Literal["fast", "normal", "slow"]

TIMEOUT_TIERS: dict[TimeoutTier, float] = {"fast": 2, "normal": 10, "slow": 30}


class NodeDefinition(Contract):
    id: str
    type: NodeType
    protocol: Literal["python", "stdio", "http", "chat", "a2a"]
    endpoint: str = ""
    """Where it runs, for people to read. It never holds a secret."""
    visibility: Visibility = "public"
    """An internal node is on no card, and is offered to no router and no model."""
    auth_scopes: list[str] = []
    """Scopes that the calling agent must hold."""

    description: str
    cannot: str = ""
    avoid_when: str = ""
    examples: list[str] = []
    """Requests that it serves, for the router."""
    triggers: list[str] = []
    """Phrases that send a request straight to it."""
    parameters: JsonObject = {"type": "object"}
    returns: JsonObject | None = None

    timeout_seconds: PositiveFloat = TIMEOUT_TIERS["normal"]
    idempotent: bool = False
    """Only an idempotent node is retried, or run again after a crash without asking."""
    dangerous: bool = False
    """Each call waits for a person's approval."""
    calls_per_second: PositiveFloat | None = None
    cache_seconds: NonNegativeFloat = 0
    invalidates: list[str] = []
    """Nodes whose cached results a call of this one makes stale."""
    max_result_bytes: PositiveInt = 4 * 2**20
    private: bool = False
    """Its arguments and result stay out of the audit log, pockets and the cache."""

    @property
    def has_effects(self) -> bool:
        """Whether a call is recorded before it runs, and never repeated without asking."""
        return self.dangerous or not self.idempotent

    @model_validator(mode="after")
    def _private_is_repeatable(self) -> Self:
        # With no pocket it runs again when its task resumes, and an approval stores arguments.
        if self.private and (self.has_effects or self.cache_seconds):
            raise ValueError("a private node must be idempotent, not dangerous and not cached")
        return self


class Confinement(Contract):
    """What a node can touch, as the audit log states it."""

    isolation: Literal["none", "allow-list", "bubblewrap"]
    read: list[str] = []
    write: list[str] = []
    hosts: list[str] = []
    variables: list[str] = []
    """The names of the secrets that it holds. Their values are masked in every record."""
    limits: dict[str, int] = {}


class Node(ABC):
    definition: NodeDefinition
    confinement: Confinement | None = None
    """None for code that runs in the agent's own process."""

    async def seal(self, arguments: JsonObject, call: Call) -> JsonObject:
        """What a person approves and `run` gets, for a dangerous call's validated arguments.

        It has no effect, and gives the same each time unless what the call would do has changed.
        """
        return arguments

    @abstractmethod
    async def run(self, arguments: JsonObject, call: Call) -> JsonValue:
        """Make one attempt, on validated arguments. A time-out cancels it.

        Raises `NodeError` on failure, and `PermissionNeeded` when it did nothing for want of a
        credential. `InDoubt` has a person asked whether to make another attempt.
        """

    async def close(self) -> None:  # noqa: B027
        """Release what calls have left open."""
