"""A document that is not plain text, as its reader extracts it and as it is stored."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Literal

from reachnet.documents.spans import MAX_DEPTH, Heading, PageStarts, Span
from reachnet.text.markup import QuoteKind, join_lines, without_colour_codes
from reachnet.text.rows import states_unit

MAX_BLOCKS = 500_000

_BETWEEN_BLOCKS = "\n\n"
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_LONGEST_SECTION_NAME = 80


class UnreadableError(Exception):
    """Its message is the reason that the user is given."""


@dataclass(frozen=True)
class Block:
    kind: QuoteKind | Literal["heading"]
    text: str
    place: str = ""
    depth: int = 0
    """A heading's level, or how many lists enclose it apart from its own."""
    pages: PageStarts = ()


@dataclass(frozen=True)
class Outline:
    blocks: list[Block] = field(default_factory=list)
    title: str = ""
    date: datetime.date | None = None
    has_records: bool = False
    """Whether each place, such as a spreadsheet's row, is a passage of its own."""
    problem: str = ""
    """Which part of the file could not be read."""

    @property
    def text(self) -> str:
        return _BETWEEN_BLOCKS.join(block.text for block in self.blocks)

    def scan(self) -> Iterator[Span | Heading]:
        start = 0
        for block in self.blocks:
            if block.kind == "heading":
                span = Span("prose", start, 0, block.text, 0, "plain", block.place, block.pages)
                is_quoted = (block.place or block.pages) and states_unit(block.text)
                yield Heading(block.depth, block.text, start, span if is_quoted else None)
            elif block.text:
                depth = min(block.depth, MAX_DEPTH)
                yield Span(
                    block.kind, start, 0, block.text, depth, "plain", block.place, block.pages
                )
            start += len(block.text) + len(_BETWEEN_BLOCKS)


def require_few_blocks(count: int) -> None:
    if count > MAX_BLOCKS:
        raise UnreadableError(f"too large: over {MAX_BLOCKS:,} rows or paragraphs; split it")


def visible(text: str) -> str:
    return _INVISIBLE.sub("", without_colour_codes(text))


def tidy(text: str) -> str:
    """One line, with single spaces and nothing invisible."""
    return join_lines(text if text.isprintable() else visible(text))


def without_empty_sections(blocks: Sequence[Block]) -> list[Block]:
    """A line that is set like a heading but heads nothing is a statement, and is kept as one."""
    kept = list(blocks)
    if all(block.kind == "heading" for block in blocks):
        return kept
    for place, (block, after) in enumerate(zip_longest(blocks[1:], blocks[2:]), start=1):
        is_empty = after is None or (after.kind == "heading" and after.depth <= block.depth)
        if block.kind == "heading" and is_empty:
            kept[place] = replace(block, kind="prose", depth=0)
    return kept


def placed_by_heading(blocks: Sequence[Block]) -> list[Block]:
    """Locates the blocks of a format that has no fixed pages."""
    placed = []
    section = ""
    paragraphs = tables = 0
    was_table = False
    for block in (block for block in blocks if block.text):
        is_table = block.kind in ("header", "row")
        tables += is_table and (block.kind == "header" or not was_table)
        paragraphs += not is_table
        was_table = is_table
        if block.kind == "heading":
            section = f'section "{block.text[:_LONGEST_SECTION_NAME]}"'
        counted = f"table {tables}" if is_table else f"paragraph {paragraphs}"
        placed.append(replace(block, place=section or counted))
    return placed
