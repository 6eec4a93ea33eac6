"""Sources that disagree: what QA finds out about them, and what a report discloses."""

from collections.abc import Sequence
from typing import Literal

from reachnet.contracts.base import Contract
from reachnet.contracts.collection import Trust
from reachnet.contracts.evidence import Evidence, Findings
from reachnet.contracts.standards import Ground
from reachnet.text.rows import with_column_names

Timing = Literal["in_force", "meanwhile", "later"]
"""Whether a statement dates from the start of some time, from within it, or from after it."""
Decider = Ground | Literal["period"]
"""A ground, or else that only one side was in force at the time that the goal names."""


class ComparisonRequest(Contract):
    findings: Findings
    goal: str = ""


class Statement(Contract):
    """One quote's standing, from the settings and the stored source and never an agent's word."""

    evidence: str
    trust: Trust = "normal"
    date: str | None = None
    """As `2025-03-01`, `2025-03` or `2025`."""
    timing: Timing | None = None
    """Against the time that the goal names, if it names one."""
    supersedes: list[str] = []
    """Evidence whose source this one's explicitly replaces."""
    origin: int = 0
    """Shared by copies and translations of one text."""


class Conflict(Contract):
    sides: tuple[list[Statement], list[Statement]]
    """The statements of one side agree with each other."""


class Comparison(Contract):
    conflicts: list[Conflict] = []
    rejected_evidence: list[str] = []
    """Ids of evidence that its stored source does not bear out. It is in no conflict."""
    successors: dict[str, str] = {}
    """By a source's hash, the name of one that says it replaces it."""
    notices: list[str] = []
    """Ways in which the comparison fell short."""


class Disclosure(Contract):
    """A conflict as the report shows it."""

    ground: Decider | None
    """What decided for `first`, or none when the conflict is unresolved."""
    first: list[Evidence]
    second: list[Evidence]
    """Evidence that a standard bars is left out, so either side may be empty."""
    dates: tuple[str, str] = ("", "")
    """Of each side, when their dates bear on the ruling."""
    headers: list[Evidence] = []
    """Those of the tables whose rows are shown."""

    @property
    def evidence(self) -> list[Evidence]:
        return [*self.first, *self.second, *self.headers]


def header_of(row: Evidence, others: Sequence[Evidence]) -> Evidence | None:
    above = (e for e in others if e.kind == "header" and e.hash == row.hash and e.start < row.start)
    return max(above, key=lambda each: each.start, default=None) if row.kind == "row" else None


def wording_of(quote: Evidence, others: Sequence[Evidence]) -> str:
    """A table's row is read with its column names, when its header is among the others."""
    if (header := header_of(quote, others)) is None:
        return quote.text
    return with_column_names(quote.text, header.text)
