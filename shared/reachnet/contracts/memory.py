"""What is remembered of a user, and how it is asked for."""

from datetime import UTC, datetime
from typing import Literal
from uuid import uuid4

from pydantic import Field

from reachnet.contracts import action
from reachnet.contracts.base import Contract
from reachnet.contracts.intent import Form, Size

Tier = Literal["scene", "long_term"]
Status = Literal["active", "pending", "approved", "rejected"]
Sentiment = Literal["negative", "neutral", "positive"]

IN_USE: tuple[Status, ...] = ("active", "approved")


class Act(Contract):
    """A skill that ran. What it answered is not kept."""

    agent: str
    node: str
    arguments: str
    """JSON text."""
    state: Literal["completed", "failed", "rejected"] = "completed"


class Scene(Contract):
    request: str
    acts: list[Act] = []
    learned: list[action.Scene] = []
    """What the user named to each worker."""
    compacted: int = 0
    """How many old scenes this one stands for."""


class Preference(Contract):
    """One rule, on one aspect of a report's form."""

    text: str
    form: Form
    confidence: float = Field(ge=0, le=1)
    topic: str = ""
    """When set, it holds only for goals on this subject."""
    replaced_by: str | None = None
    """The later memory that overrides it."""


class Footprint(Contract):
    """The facts of a decision, and the rules that follow from them."""

    scenario: str
    action: str
    size: Size = Size.model_construct()
    """Of the report that the feedback is on, which is what "shorter" is measured against."""
    feedback: str
    sentiment: Sentiment = "neutral"
    rules: list[Preference] = []


class Memory(Contract):
    id: str = Field(default_factory=lambda: uuid4().hex[:16])
    tier: Tier
    text: str
    """A summary, by which it is searched."""
    agents: list[str] = []
    """Those that learned it."""
    goal: str = ""
    conversation: str = ""
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    confidence: float = Field(1.0, ge=0, le=1)
    status: Status = "active"
    scene: Scene | None = None
    footprint: Footprint | None = None


class Recall(Contract):
    query: str = ""
    """With none, the newest memories are given."""
    tiers: list[Tier] = ["scene", "long_term"]
    agents: list[str] | None = None
    """When set, only what one of these agents learned."""
    conversation: str = ""
    rules_only: bool = False
    """Whether to give only footprints that have rules."""
    by_meaning: bool = True
    """Whether vectors are searched as well as terms, which loads an encoder."""
    limit: int = Field(8, ge=1, le=1000)
    characters: int = Field(4000, ge=1)
    """The budget for the texts of all that is recalled."""


class Recalled(Contract):
    memories: list[Memory] = []


class Listing(Contract):
    tier: Tier | None = None
    goal: str = ""
    limit: int | None = Field(None, ge=1, le=1000)


class Feedback(Contract):
    text: str


class Lesson(Contract):
    """What came of feedback."""

    memory: Memory | None = None
    """None for small talk, which is not kept."""
    message: str


class Review(Contract):
    status: Literal["approved", "rejected"]


class Forgotten(Contract):
    forgotten: list[str]
