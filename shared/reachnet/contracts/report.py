"""What publishing is asked, and the report it returns."""

from typing import Literal

from reachnet.contracts.base import Contract
from reachnet.contracts.evidence import Skipped
from reachnet.contracts.manuscript import Manuscript
from reachnet.contracts.ruling import Ruling
from reachnet.contracts.verdict import Failure, Grade, Verdict

Format = Literal["md", "html", "docx", "pdf"]


class PublishRequest(Contract):
    manuscript: Manuscript
    verdict: Verdict
    """Must have passed, and must be of exactly this manuscript."""
    formats: list[Format] = ["md"]
    dropped: list[Failure] = []
    """One for each sentence that was removed after rework was spent. The report says so."""
    fell_back: bool = False
    """Whether quotes stand in for prose."""
    rulings: list[Ruling] = []
    gaps: list[str] = []
    notices: list[str] = []
    skipped: list[Skipped] = []


class Citation(Contract):
    source: str
    locator: str
    quote: str


class ReportSentence(Contract):
    text: str
    grade: Grade
    citations: list[Citation]


class Report(Contract):
    markdown: str
    sentences: list[ReportSentence]
