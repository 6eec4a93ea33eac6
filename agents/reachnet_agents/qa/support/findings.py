"""What the checker is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reachnet.contracts.verification import SupportVerdict


class Claim(NamedTuple):
    text: str
    evidence: Sequence[str]
    headings: Sequence[Sequence[str]] = ()
    """If known, for each evidence text: its source's title and the headings above it."""
    before: Sequence[str] = ()
    """If known, for each evidence text: what its source says just before it."""
    above: str = ""
    """The title and headings that the claim itself stands under."""


@dataclass(frozen=True)
class SourceSpan:
    evidence: int
    """Which of the claim's evidence texts it is in."""
    text: str


@dataclass(frozen=True)
class Support:
    verdict: SupportVerdict
    score: float
    publishable: bool
    """Whether it passes the publishing gate, which is stricter than the verdict."""
    reason: str
    closest: SourceSpan | None
    is_quote: bool = False
    notice: str = ""
    """How the check itself fell short."""
