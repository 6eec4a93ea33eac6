"""On what terms a subtask is handed to an agent, and how the agent can let it down."""

from dataclasses import dataclass
from typing import Literal

from reachnet.contracts.goal import Role
from reachnet.contracts.plan import Kind

ROLES: dict[Kind, Role] = {
    "research": "research",
    "write": "writing",
    "check": "qa",
    "publish": "publishing",
}
"""Each is also the name of the built-in agent for that kind of subtask."""

Fault = Literal["unsent", "broke", "canceled"]
"""How an agent let a call down: it never took it, it failed or hung after, or it cancelled it."""


@dataclass(frozen=True)
class Terms:
    kind: Kind = "act"
    has_stand_in: bool = False
    """Another agent is in reserve, so this one is not tried again and again."""
    in_doubt: bool = False
    """Another agent may have carried it out already."""

    @property
    def has_effects(self) -> bool:
        """A stage of a report can be done twice. An action cannot."""
        return self.kind == "act"
