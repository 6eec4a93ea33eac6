"""A model's reply as headings, paragraphs and items, less what it says round the report."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from reachnet.text.markup import join_lines
from reachnet.text.patterns import lazy_regex
from reachnet.text.sentences import is_finished, leads_in
from reachnet_agents.qa.attributing.markers import (
    ends_with_mark,
    has_mark,
    opens_with_mark,
    unmarked,
)
from reachnet_agents.qa.verifying.apparatus import heads_references

Kind = Literal["title", "heading", "paragraph", "bullets", "steps", "table", "code"]

_FENCE = lazy_regex(r"\s*(?:```|~~~)")
_WRAPPED = lazy_regex(r"(?ms)^```(?:markdown|md|text)\s*\n(.*)\n```\s*$|\A```\n(.*)\n```\s*\Z")
_RULE = lazy_regex(r"[\s|:=*_-]*")
_HEADING = lazy_regex(
    r"(#{1,6})\s*(.+?)[\s#]*|\*\*([^*]+)\*\*[:：]?|[一二三四五六七八九十]、(.{1,20})"
)
_ITEM = lazy_regex(r"(?:(?P<bullet>[-*+] +|[•·] *)|\d{1,2}(?:[.)] +|[、）] *))")
_LABEL = lazy_regex(r"[*_#\s]*([^:：*_]{1,20})[*_]*(?:[:：].*)?")
_CHATTER = lazy_regex(
    r"(?:sure|certainly|of course|okay|ok|absolutely)\b[,.!]|here(?:'s|’s| is| are)\b|below is\b"
    r"|(?:i )?hope (?:this|that)\b|(?:please )?let me know\b|feel free\b|would you like\b"
    r"|if you (?:need|have|would like|want)\b.*\b(?:let me know|ask|feel free)\b"
    r"|好的|当然|没问题|(?:以下|下面|以上)(?:是|为)|希望(?:这|以上|对)|如(?:有|需|果).*(?:告诉我|告知|随时)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Piece:
    kind: Kind
    text: str
    opens: bool = True
    """False for a further line of the paragraph before it."""
    depth: int = 0


def pieces_of(marked: str) -> list[Piece]:
    text = _WRAPPED.sub(lambda found: found[1] or found[2] or "", marked)
    pieces: list[Piece] = []
    for piece in _lines(text):
        last = pieces[-1] if pieces else None
        if last and piece.kind == "paragraph" and _continues(last, piece):
            pieces[-1] = replace(last, text=_joined(last, piece))
        else:
            pieces.append(piece)
    return _without_references(pieces)


def is_chatter(sentence: str) -> bool:
    """Whether it speaks to us, or announces what follows, and so states nothing."""
    return bool(_CHATTER.match(sentence)) or leads_in(sentence)


def _lines(text: str) -> Iterator[Piece]:
    lines, opens = iter(text.splitlines()), True
    for line in lines:
        bare = line.strip().lstrip("> ")
        if _FENCE.match(line):
            yield Piece("code", "\n".join(_until_fence(lines)))
        elif _RULE.fullmatch(bare):
            opens = True
            continue
        elif (heading := _HEADING.fullmatch(bare)) and (heading[1] or not _is_claim(bare)):
            words = heading[2] or heading[3] or heading[4]
            yield Piece("title" if heading[1] == "#" else "heading", words)
        elif item := _ITEM.match(bare):
            depth = min((len(line) - len(line.lstrip())) // 2, 1)
            yield Piece("bullets" if item["bullet"] else "steps", bare[item.end() :], depth=depth)
        else:
            yield Piece("table" if bare.startswith("|") else "paragraph", bare, opens)
        opens = False


def _until_fence(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if _FENCE.match(line):
            return
        yield line


def _is_claim(line: str) -> bool:
    return has_mark(line) or is_finished(line.rstrip("*"))


def _continues(last: Piece, line: Piece) -> bool:
    """Whether a line is the rest of a wrapped sentence, or only the markers for what is above."""
    if last.kind in ("title", "heading"):
        return False
    if has_mark(line.text) and not re.search(r"\w", unmarked(line.text).text):
        return True
    is_open = not (is_finished(last.text) or leads_in(last.text) or ends_with_mark(last.text))
    is_wrapped = last.text.endswith((",", "，")) or line.text[0].islower() or len(last.text) > 60
    is_prose = last.kind not in ("code", "table") and not opens_with_mark(line.text)
    return is_open and is_wrapped and is_prose and not line.opens


def _joined(last: Piece, line: Piece) -> str:
    return last.text + line.text if last.kind == "code" else join_lines(f"{last.text}\n{line.text}")


def _without_references(pieces: Sequence[Piece]) -> list[Piece]:
    kept: list[Piece] = []
    is_listing = False
    for piece in pieces:
        label = _LABEL.fullmatch(piece.text)
        if piece.kind in ("title", "heading", "paragraph") and label and heads_references(label[1]):
            is_listing = any(each.kind not in ("title", "heading") for each in kept)
            continue
        is_listing = is_listing and piece.kind not in ("title", "heading")
        kept += [] if is_listing else [piece]
    # With no heading, the list is the lines at the end that each open with their number.
    body = len(kept)
    while body and opens_with_mark(kept[body - 1].text):
        body -= 1
    cites_in_text = any(has_mark(p.text) and not opens_with_mark(p.text) for p in kept[:body])
    return kept[:body] if cites_in_text else kept
