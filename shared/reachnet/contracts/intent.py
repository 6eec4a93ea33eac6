"""A goal as the coordinator understood it."""

from typing import Literal

from pydantic import Field

from reachnet.contracts.base import Contract
from reachnet.text.language import Language

FormatName = Literal["md", "html", "docx", "pdf"]


class Constraints(Contract):
    language: Language = "en"
    max_sentences: int | None = None
    max_words: int | None = None
    """Over `Draft.sentences`, as `count_words` counts. The title and headings are free."""
    share: float = Field(1.0, gt=0, le=1)
    """How much is kept of what would be written without any limit."""
    sections: list[str] = []
    """Headings that the report must have, in order."""
    compare: list[str] = []
    """The things to be compared."""
    forbidden_terms: list[str] = []
    as_list: bool = False
    """Whether bullet points are wanted in place of paragraphs."""


class Length(Contract):
    """With nothing set, there is no limit."""

    max_sentences: int | None = None
    max_words: int | None = None
    share: float = Field(1.0, gt=0, le=1)


class Size(Contract):
    """How long a report came out."""

    sentences: int = 0
    words: int = 0
    share: float = 1.0


class Form(Contract):
    """Wishes for a report's form. What is unset is left to earlier wishes, or to the defaults."""

    length: Length | None = None
    language: Language | None = None
    as_list: bool | None = None
    formats: list[FormatName] | None = None
    added_formats: list[FormatName] = []
    unwanted_formats: list[FormatName] = []
    sections: list[str] | None = None
    unwanted_sections: list[str] = []
    avoided_terms: list[str] = []
    allowed_terms: list[str] = []


class Intent(Contract):
    goal: str
    entities: list[str] = []
    """Names, identifiers and quoted phrases, as the goal spells them."""
    constraints: Constraints = Constraints.model_construct()
    success_criteria: list[str] = []
    """Ids of the standards that the result must meet."""
    memories: list[str] = []
    """Ids of the memories that shaped it."""
