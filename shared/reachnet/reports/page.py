"""A report as every format shows it. All its strings are plain text, for the format to escape."""

import datetime
from dataclasses import dataclass
from typing import Literal

from reachnet.contracts.base import Contract
from reachnet.contracts.verdict import Grade
from reachnet.text.language import Language
from reachnet.text.markup import CELL_SEPARATOR


# The parts that a report has thousands of are plain classes, which are quicker to make.
@dataclass(slots=True, kw_only=True)
class Source:
    name: str
    collection: str
    hash: str


@dataclass(slots=True, kw_only=True)
class Quote:
    source: int
    """A position in `Page.sources`."""
    start: int
    locator: str
    text: str
    heading: str = ""
    """The nearest one above it."""


@dataclass(slots=True, kw_only=True)
class Line:
    """One paragraph, item, row or code block of a source."""

    kind: str
    pieces: list[tuple[str, bool]]
    """Its text, with whether each piece is quoted."""
    step: int = 0
    """Its number, if it is a step."""


@dataclass(slots=True, kw_only=True)
class Reference:
    number: int
    source: str
    locator: str
    wording: str = ""
    """The quote, when the sentence that cites it is not that quote."""
    quotes: list[int]
    """Positions in `Page.quotes`."""
    headings: tuple[str, ...] = ()
    context: tuple[Line, ...] = ()
    """Both are empty until the stored source has been re-read."""


@dataclass(slots=True, kw_only=True)
class Claim:
    text: str
    grade: Grade
    quotes: list[int]
    references: list[int]
    """Empty when its passage has one reference for all, and for a table's header."""
    level: int = 0
    step: int = 0
    """Its number, if it is a step."""

    @property
    def cells(self) -> list[str]:
        return self.text.split(CELL_SEPARATOR)


@dataclass(slots=True, kw_only=True)
class Passage:
    kind: Literal["paragraph", "list", "code", "table"]
    claims: list[Claim]
    has_header: bool = False
    reference: int | None = None
    """Set when all its claims are quoted from one place."""

    @property
    def rows(self) -> list[tuple[Claim, list[str], int]]:
        """Each claim with its cells, padded to one width, and the cell that takes its markers."""
        rows = [(claim, claim.cells) for claim in self.claims]
        width = max(len(cells) for _, cells in rows)
        return [(c, cells + [""] * (width - len(cells)), len(cells) - 1) for c, cells in rows]


@dataclass(slots=True, kw_only=True)
class Chapter:
    heading: str
    passages: list[Passage]


class Notice(Contract):
    kind: str
    lead: str = ""
    """Its first words, which are stressed. `text` goes straight on from them."""
    text: str


class Side(Contract):
    role: Literal["prevails", "overruled", "one", "other"]
    label: str
    text: str
    quotes: list[int] = []
    references: list[int] = []


class Dispute(Contract):
    ruling: str
    is_resolved: bool
    sides: list[Side]


class Page(Contract):
    title: str
    language: Language
    date: datetime.date
    alerts: list[Notice] = []
    """What a reader must know before the first sentence."""
    chapters: list[Chapter]
    conflicts: list[Dispute] = []
    notes: list[Notice] = []
    references: list[Reference]
    assurance: str
    skipped: Notice | None = None
    skipped_files: list[str] = []
    sources: list[Source]
    quotes: list[Quote]

    @property
    def claims(self) -> list[Claim]:
        passages = (passage for chapter in self.chapters for passage in chapter.passages)
        return [claim for passage in passages for claim in passage.claims]
