"""What the router chooses among, and what it answers."""

from collections.abc import Sequence
from typing import Literal, Protocol

from pydantic import Field

from reachnet.contracts.base import Contract
from reachnet.nodes.context import CallContext
from reachnet.nodes.definition import NodeDefinition
from reachnet.routing.traits import acts, dated_by, patterns_of, values_of


class Candidate(Contract):
    name: str
    description: str
    cannot: str = ""
    avoid_when: str = ""
    examples: list[str] = []
    triggers: list[str] = []
    parts: list["Candidate"] = []
    """The skills that it runs, if it is a chain of them. It cannot do what they cannot."""
    success_rate: float = Field(1.0, ge=0, le=1)
    dangerous: bool = False
    acts: bool = False
    """It changes something, and so is no answer to a question."""
    patterns: dict[str, str] = {}
    """What its identifiers look like, by parameter."""
    values: list[str] = []
    """The choices of its required parameters, and their aliases."""
    dated: list[str] = []
    """The kinds of thing that it identifies, if it also requires a date."""

    @property
    def has_effects(self) -> bool:
        return any(each.dangerous for each in (self, *self.parts))

    @property
    def answers(self) -> bool:
        return not any(each.acts for each in (self, *self.parts))

    @classmethod
    def of(cls, definition: NodeDefinition, success_rate: float = 1.0) -> "Candidate":
        return cls(
            name=definition.id,
            description=definition.description,
            cannot=definition.cannot,
            avoid_when=definition.avoid_when,
            examples=definition.examples,
            triggers=definition.triggers,
            success_rate=success_rate,
            dangerous=definition.dangerous,
            acts=acts(definition),
            patterns=patterns_of(definition),
            values=values_of(definition),
            dated=dated_by(definition),
        )


class Route(Contract):
    node: str | None
    """None when nothing fits."""
    confidence: float
    """From 0 to 1: in the node, or in nothing fitting when there is no node."""
    by: Literal["rule", "classifier", "model"]
    rivals: list[str] = []
    """The names of the few other candidates that were close, best first."""


class Picker(Protocol):
    async def pick(
        self, request: str, candidates: Sequence[Candidate], context: CallContext, call_id: str
    ) -> str | None:
        """The name of the candidate that serves the request, or None when none does."""
