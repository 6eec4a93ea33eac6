"""What publishing is asked, and the report it returns."""

from pydantic import Field

from reachnet.contracts.base import Contract
from reachnet.contracts.evidence import Skipped
from reachnet.contracts.intent import FormatName
from reachnet.contracts.manuscript import Manuscript
from reachnet.contracts.ruling import Ruling
from reachnet.contracts.standards import Standard
from reachnet.contracts.verdict import Failure, Grade, Verdict

Format = FormatName

MAX_TEMPLATE_CHARACTERS = 500_000
MAX_REFERENCE_BYTES = 4 * 2**20


class Template(Contract):
    """A user's own look for a report, by content. Each part is optional."""

    layout: str = Field("", max_length=MAX_TEMPLATE_CHARACTERS)
    """Jinja that gives Markdown. It orders the report's parts in every format."""
    html: str = Field("", max_length=MAX_TEMPLATE_CHARACTERS)
    """Jinja that gives the HTML page, in place of `layout`."""
    docx: bytes = Field(b"", max_length=MAX_REFERENCE_BYTES)
    """A Word file whose styles, page set-up, headers and footers are taken."""


class PublishRequest(Contract):
    manuscript: Manuscript
    verdict: Verdict
    """Must have passed, and must be of exactly this manuscript."""
    formats: list[Format] = ["md"]
    template: Template | None = None
    standards: list[Standard] = []
    """What they bar is concealed in the text around a quote. None means the default set."""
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
