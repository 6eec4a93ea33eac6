"""Standards as data: one standard, and the changes that a goal makes to the default set."""

import datetime
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PositiveInt, StringConstraints

from reachnet.configfile import Section
from reachnet.contracts.collection import Trust
from reachnet.text.language import Language

Severity = Literal["error", "warning", "off"]
Ground = Literal["trust", "supersession", "date", "corroboration"]
"""What can decide between two sources."""

StandardId = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,59}$")]
Phrases = Annotated[
    list[Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]],
    Field(max_length=1000),
]


def _not_a_switch(value: object) -> object:
    """Strict validation would also refuse the 3.0 that a data part makes of 3."""
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return value


Count = Annotated[PositiveInt, BeforeValidator(_not_a_switch)]


class Rule(Section):
    """A standard less its id. Each check reads only its own few keys."""

    check: str = ""
    """The mechanical check, when the id is not itself the name of one."""
    severity: Severity = "error"
    min_confidence: float | None = Field(None, ge=0, le=1)
    min_paraphrase_confidence: float | None = Field(None, ge=0, le=1)
    min_sources: Count | None = None
    max_age_days: Count | None = None
    since: datetime.date | None = None
    allow_undated: bool = False
    min_trust: Trust | None = None
    sources: Phrases = Field(default_factory=list)
    language: Language | None = None
    max_sentences: Count | None = None
    max_words: Count | None = None
    min_words: Count | None = None
    keep_first: bool = False
    """A first sentence that is too long by itself is only warned of."""
    sections: Phrases = Field(default_factory=list)
    terms: Phrases = Field(default_factory=list)
    skill: StandardId | None = None
    """The name of a check that the operator installed. It is never a path."""


class Standard(Rule):
    id: StandardId


class Amendments(Section):
    """A standards file, or the `standards` of a goal's data part."""

    replace: bool = False
    """Start from only the standards that cannot be switched off, instead of the default set."""
    precedence: list[Ground] | None = None
    standards: dict[StandardId, Rule] = Field({}, max_length=100)
