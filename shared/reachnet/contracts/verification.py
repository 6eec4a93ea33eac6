"""What QA is asked to verify for anyone, a document or rows of claims, and what it answers."""

from typing import Literal, Self

from pydantic import Field, model_validator

from reachnet.contracts.base import Contract
from reachnet.contracts.evidence import Skipped

SupportVerdict = Literal["supported", "unsupported", "contradicted"]

MAX_CLAIMS = 500
MAX_SENTENCES = 2_000
MAX_CLAIM_CHARACTERS = 10_000
MAX_EVIDENCE_CHARACTERS = 200_000


class ClaimRow(Contract):
    id: str | int | float | None = None
    claim: str = Field(max_length=MAX_CLAIM_CHARACTERS)
    evidence: str | list[str]

    @property
    def texts(self) -> list[str]:
        return [self.evidence] if isinstance(self.evidence, str) else self.evidence

    @model_validator(mode="after")
    def _require_sizes(self) -> Self:
        if not self.claim.strip():
            raise ValueError("the claim is empty")
        if sum(map(len, self.texts)) > MAX_EVIDENCE_CHARACTERS:
            raise ValueError(f"the evidence is over {MAX_EVIDENCE_CHARACTERS:,} characters")
        return self


class ClaimsRequest(Contract):
    claims: list[ClaimRow] = Field(min_length=1, max_length=MAX_CLAIMS)


class DocumentRequest(Contract):
    document: str = ""
    """The name of the attached file to check. With none, the text, or else the first file."""
    collections: list[str] = []
    """Collection ids. With none, the other attached files are read, or else the default one."""
    strict: bool = False
    """Whether each sentence must pass the publishing gate, and not only be supported."""


class Judged(Contract):
    verdict: SupportVerdict
    score: float = Field(ge=0, le=1)
    """A claim is supported from 0.5 up."""
    publishable: bool
    """Whether it also passes the publishing gate, which is stricter."""
    reason: str
    quote: str = ""
    """The closest words of the evidence."""

    @property
    def is_loose(self) -> bool:
        return self.verdict == "supported" and not self.publishable

    def describe(self, subject: str, origin: str = "") -> str:
        closest = f"\n    {origin}“{self.quote}”" if self.quote else ""
        return f"[{'loosely ' * self.is_loose}{self.verdict}] {subject}\n    {self.reason}{closest}"


class JudgedClaim(Judged):
    id: str | int | float | None


class ClaimResults(Contract):
    results: list[JudgedClaim]
    """In the order of the request."""
    notices: list[str] = []

    @property
    def in_words(self) -> str:
        numbered = enumerate(self.results, start=1)
        rows = [each.describe(str(n if each.id is None else each.id)) for n, each in numbered]
        return "\n".join(rows + self.notices)


class JudgedSentence(Judged):
    text: str
    place: str
    """Where the sentence is in the checked document."""
    source: str = ""
    locator: str = ""
    """Where the quote is in its source."""


class Verification(Contract):
    passed: bool
    sentences: list[JudgedSentence]
    not_claims: list[str] = []
    """What was passed over as stating nothing: topics, questions, references and our notices."""
    skipped: list[Skipped] = []
    notices: list[str] = []

    @property
    def in_words(self) -> str:
        lines = [
            each.describe(f"{each.place}: {each.text}", f"{each.source}, {each.locator}: ")
            for each in self.sentences
        ]
        supported = sum(each.verdict == "supported" for each in self.sentences)
        lines.append(f"Supported: {supported} of {len(self.sentences)} sentences.")
        if loose := sum(each.is_loose for each in self.sentences):
            lines.append(f"Only loosely: {loose}. These may be false, and --strict fails them.")
        lines += [f"Skipped {each.source}: {each.reason}" for each in self.skipped]
        return "\n".join(lines + self.notices)
