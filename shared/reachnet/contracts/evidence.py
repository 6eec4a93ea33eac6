"""What research is asked, and what it finds."""

import datetime

from pydantic import Field

from reachnet.contracts.base import Contract
from reachnet.text.markup import Markup, QuoteKind, render

MAX_REPLY_CHARACTERS = 60_000
"""Of what a text-only agent gives as research or as a draft."""


class ResearchRequest(Contract):
    question: str
    entities: list[str] = []
    collections: list[str] = []
    """Collection ids. With none, attached files are read, or else the default collection."""
    web: bool = False
    """Whether the web is searched too."""


class LeadRequest(ResearchRequest):
    """Asks where the sources hold what someone has quoted. With `web`, its URLs are read too."""

    lead: str = Field(max_length=MAX_REPLY_CHARACTERS)


class Evidence(Contract):
    """`quote` is `text[start:end]` of the stored source with this collection, name and hash."""

    id: str
    collection: str
    source: str
    hash: str
    locator: str
    start: int = Field(ge=0)
    end: int = Field(ge=0)
    quote: str
    confidence: float = Field(ge=0, le=1)
    kind: QuoteKind = "prose"
    markup: Markup = "markdown"
    date: datetime.date | None = None
    """The date that the source states for itself."""
    headings: list[str] = []
    """The source's title and the headings above the quote, outermost first."""
    depth: int = Field(0, ge=0, le=8)
    """How many lists enclose it, not counting its own."""
    excerpt: int | None = None
    """Shared by quotes that are read together, such as a list and its lead-in."""
    part: str = ""
    """The sub-question that it answers, when the goal has several."""

    @property
    def text(self) -> str:
        """The quote as a reader sees it."""
        return render(self.quote, self.kind, self.markup)


class Skipped(Contract):
    source: str
    reason: str


class Findings(Contract):
    evidence: list[Evidence] = []
    """Best first. Empty when the documents do not cover the question."""
    related: list[Evidence] = []
    """What other sources say on the same points: repeats, translations and rival statements."""
    gaps: list[str] = []
    """Parts of the question that have no evidence."""
    skipped: list[Skipped] = []
    notices: list[str] = []
    """Ways in which the search fell short, such as a model that could not be downloaded."""


class LeadFindings(Findings):
    offered: int
    """How many quotes the lead gave."""
    confirmed: int
    """How many of those a source holds."""
