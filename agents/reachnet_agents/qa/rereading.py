"""Evidence set against the stored sources. Nothing that an agent says about a quote is trusted."""

import asyncio
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

from reachnet.contracts.base import Contract
from reachnet.contracts.evidence import Evidence
from reachnet.documents.passages import Passage, Span
from reachnet.documents.reading import Document, reopen
from reachnet.nodes.context import Call
from reachnet.nodes.function import FunctionNode
from reachnet.store.sources import SourceStore
from reachnet.text.sentences import sentence_spans
from reachnet_agents.qa.support.lead_ins import denials_of

KEPT_OPEN = 32

_Blocks = Sequence[tuple[Span, Passage]]


class Rereading(Contract):
    evidence: list[Evidence]
    in_context: list[str] = []
    """The ids of the evidence for which `Reread.before` is wanted."""


class Reread(Contract):
    faults: dict[str, str] = {}
    """What is wrong with each piece of evidence that its source does not bear out, by id."""
    before: dict[str, str] = {}
    """What a quote's passage says before it."""
    denials: dict[str, str] = {}
    """The lead-in or heading, such as "You must not:", that a quoted item stands under."""


def rereading_node(sources: SourceStore) -> FunctionNode[Rereading, Reread]:
    async def reread(rereading: Rereading, call: Call) -> Reread:
        by_source: dict[tuple[str, str, str], list[Evidence]] = {}
        for each in rereading.evidence:
            by_source.setdefault((each.collection, each.source, each.hash), []).append(each)
        faults: dict[str, str] = {}
        before: dict[str, str] = {}
        denials: dict[str, str] = {}
        for (collection, name, content_hash), evidence in by_source.items():
            if call.context.caller.may_read(collection):
                content = await sources.get(collection, name, content_hash)
                found = await asyncio.to_thread(_reread, evidence, content, rereading.in_context)
                faults |= found.faults
                before |= found.before
                denials |= found.denials
            else:
                faults |= {
                    each.id: "its collection is not one that you may read" for each in evidence
                }
        return Reread(faults=faults, before=before, denials=denials)

    return FunctionNode(
        "reread_sources",
        reread,
        Rereading,
        Reread,
        description="Checks quotes against the stored sources.",
        idempotent=True,
        visibility="internal",
        timeout_seconds=120,
    )


def _reread(evidence: Sequence[Evidence], content: bytes | None, in_context: list[str]) -> Reread:
    if content is None:
        missing = "no source is stored under its name and hash"
        return Reread(faults={each.id: missing for each in evidence})
    document, blocks = reopened(evidence[0].source, content)
    faults = {each.id: fault for each in evidence if (fault := _fault(each, document, blocks))}
    wanted = (each for each in evidence if each.id in in_context and each.id not in faults)
    items = (e for e in evidence if e.kind in ("bullet", "step") and e.id not in faults)
    return Reread(
        faults=faults,
        before={each.id: _before(each.start, blocks) for each in wanted},
        denials={each.id: denial for each in items if (denial := _denial(each.start, blocks))},
    )


def _denial(start: int, blocks: _Blocks) -> str:
    block, passage = blocks[_place_of(start, blocks)]
    denials = list(denials_of(passage.spans, "".join(passage.headings[-1:])))
    return denials[passage.spans.index(block)] if start == block.start else ""


def _before(start: int, blocks: _Blocks) -> str:
    _, passage = blocks[_place_of(start, blocks)]
    earlier = (span for span in passage.spans if span.start < start and span.kind == "prose")
    return "\n\n".join(span.slice(0, start - span.start).text for span in earlier)


def _place_of(start: int, blocks: _Blocks) -> int:
    return bisect_right(blocks, start, key=lambda each: each[0].start) - 1


def _fault(evidence: Evidence, document: Document, blocks: _Blocks) -> str | None:
    quote, start, end = evidence.quote, evidence.start, evidence.end
    if not quote.strip() or end > len(document.text) or document.text[start:end] != quote:
        return "its source does not hold that quote at that place"
    place = _place_of(start, blocks)
    if place < 0 or end > blocks[place][0].end:
        return "the quote is not within one paragraph, item, row or code block of its source"
    block, passage = blocks[place]
    locator = block.slice(start - block.start, end - block.start).locator
    if evidence.locator != locator:
        return f"its locator is wrong: the quote is at {locator}"
    if evidence.headings and tuple(evidence.headings) != passage.headings:
        return "its source does not have the quote under those headings"
    if (evidence.kind, evidence.markup) != (block.kind, block.markup):
        return f"its kind or markup is wrong: the quote is {block.kind} in {block.markup}"
    if evidence.date not in (None, document.date):
        return "its source does not state that date"
    if not _is_whole(block, start - block.start, end - block.start):
        return "the quote is clipped from a longer sentence, row or code block"
    return None


def _is_whole(block: Span, start: int, end: int) -> bool:
    text = block.quote
    has_sentences = block.kind in ("prose", "bullet", "step")
    units = sentence_spans(text) if has_sentences else [(0, len(text))]
    # What is cut off may be spaces or punctuation, but no word.
    cut = [text[first:start] for first, last in units if first < start < last]
    cut += [text[end:last] for first, last in units if first < end < last]
    return not any(character.isalnum() for character in "".join(cut))


@lru_cache(maxsize=KEPT_OPEN)
def reopened(name: str, content: bytes) -> tuple[Document, _Blocks]:
    """A source with its blocks in order. A table's header is in many passages, and counts once."""
    document = reopen(name, content)
    blocks = {span.start: (span, each) for each in document.passages for span in each.spans}
    return document, list(blocks.values())
