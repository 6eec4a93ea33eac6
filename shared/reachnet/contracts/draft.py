"""What writing is asked, and the draft it returns."""

from collections.abc import Collection
from typing import Literal

from pydantic import Field

from reachnet.contracts.base import Contract
from reachnet.contracts.evidence import MAX_REPLY_CHARACTERS, Evidence
from reachnet.contracts.intent import Intent
from reachnet.contracts.verdict import Failure
from reachnet.text.language import Language


class Sentence(Contract):
    text: str
    """Plain text, with no markup and no citation markers."""
    evidence: list[str] = []
    """Ids of the evidence that it cites."""
    depth: int = Field(0, ge=0, le=8)
    """In a list, how deeply it is nested."""


class Block(Contract):
    kind: Literal["paragraph", "bullets", "steps", "code", "table"] = "paragraph"
    """A table's sentences are its rows, header first, with ` | ` between the cells."""
    sentences: list[Sentence]


class Section(Contract):
    heading: str = ""
    blocks: list[Block]


class Draft(Contract):
    title: str
    language: Language = "en"
    sections: list[Section]
    fallback: str = ""
    """Why quotes stand where the model should have written. Empty when nothing went wrong."""

    @property
    def sentences(self) -> list[Sentence]:
        """In reading order. A verdict names a sentence by its position here."""
        blocks = (block for section in self.sections for block in section.blocks)
        return [sentence for block in blocks for sentence in block.sentences]

    def without(self, positions: Collection[int]) -> "Draft":
        """The draft less these sentences, and less any block or section left empty."""
        keep = (position not in positions for position in range(len(self.sentences)))
        sections = []
        for section in self.sections:
            blocks = []
            for block in section.blocks:
                if sentences := [sentence for sentence in block.sentences if next(keep)]:
                    blocks.append(block.model_copy(update={"sentences": sentences}))
            if blocks:
                sections.append(section.model_copy(update={"blocks": blocks}))
        return self.model_copy(update={"sections": sections})


class Rework(Contract):
    draft: Draft
    failures: list[Failure]


class WritingRequest(Contract):
    intent: Intent
    evidence: list[Evidence]
    rework: Rework | None = None
    quotes_only: bool = False
    """Whether to leave the model out, even if there is one."""


class AttributionRequest(Contract):
    """Asks QA to read a writer's plain text as a `Draft`. `[n]` in it cites the nth evidence."""

    reply: str = Field(max_length=MAX_REPLY_CHARACTERS)
    intent: Intent
    evidence: list[Evidence]
