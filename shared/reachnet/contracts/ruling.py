"""What arbitration decided, and by which standard."""

from typing import Literal

from pydantic import Field

from reachnet.contracts.base import Contract

RulingKind = Literal["draft", "source_conflict", "candidates", "reviewers", "plan"]
RulingDecision = Literal[
    "rework", "reassign", "degrade", "fail", "select", "overrule", "prefer", "unresolved"
]


class Ruling(Contract):
    kind: RulingKind
    standard: str
    decision: RulingDecision
    reason: str
    agent: str = ""
    """Whose work it is about, when it is about one agent's."""
    kept_all: bool = Field(default=False, exclude_if=lambda kept: not kept)
    """The work was sifted and nothing fell out, so the report has nothing to note."""
