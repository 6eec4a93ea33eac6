"""Evidence to a draft: select, arrange, and set as paragraphs, lists, tables and code."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Literal

from reachnet.contracts.draft import Block, Draft, Section
from reachnet.errors import UsageError
from reachnet.text.markup import QuoteKind
from reachnet_agents.writing.arranging import arrange
from reachnet_agents.writing.commission import Commission
from reachnet_agents.writing.excerpt import Excerpt, Line, Topic, part_of
from reachnet_agents.writing.headings import title_of
from reachnet_agents.writing.selecting import select

PARAGRAPH_SENTENCES = 4
"""A paragraph ends after this many, at the next break between excerpts."""

BlockKind = Literal["paragraph", "bullets", "steps", "code", "table"]

_BLOCK_KINDS: dict[QuoteKind, BlockKind] = {
    "prose": "paragraph",
    "bullet": "bullets",
    "step": "steps",
    "header": "table",
    "row": "table",
    "code": "code",
}


def compose(lines: Iterable[Line], commission: Commission) -> Draft:
    return draft_of(topics_of(lines, commission), commission)


def topics_of(lines: Iterable[Line], commission: Commission) -> list[Topic]:
    if excerpts := select(lines, commission):
        return arrange(excerpts, _shortened(commission, excerpts))
    if terms := ", ".join(commission.constraints.forbidden_terms):
        raise UsageError(f"All the evidence mentions what the goal forbids ({terms}). Allow it.")
    raise UsageError("There is nothing to write from: the evidence holds no words.")


def _shortened(commission: Commission, excerpts: Sequence[Excerpt]) -> Commission:
    """With its share turned into a limit, which leaves a sentence for each part."""
    asked = commission.constraints
    if asked.share == 1:
        return commission
    unlimited = asked.model_copy(update={"max_sentences": None, "max_words": None})
    whole = arrange(excerpts, replace(commission, constraints=unlimited))
    kept = int(asked.share * sum(len(topic.lines) for topic in whole))
    most = max(kept, len(set(map(part_of, excerpts))))
    limited = asked.model_copy(update={"max_sentences": min(most, asked.max_sentences or most)})
    return replace(commission, constraints=limited)


def draft_of(topics: Sequence[Topic], commission: Commission) -> Draft:
    return Draft(
        title=title_of(commission, topics[0].lines),
        language=commission.constraints.language,
        sections=[
            Section(heading=topic.heading, blocks=_blocks(topic.excerpts, commission))
            for topic in topics
        ],
    )


def _blocks(excerpts: Iterable[Excerpt], commission: Commission) -> list[Block]:
    runs: list[list[Line]] = []
    for excerpt in excerpts:
        for line in excerpt:
            may_join = runs and (line is not excerpt[0] or _joins(runs[-1], line, commission))
            if may_join and _is_alike(runs[-1], line):
                runs[-1].append(line)
            else:
                runs.append([line])
    return [
        Block(kind=_kind_of(run, commission), sentences=[line.sentence for line in run])
        for run in runs
    ]


def _joins(run: Sequence[Line], line: Line, commission: Commission) -> bool:
    """Whether a new excerpt goes on in the block that the last one ended in."""
    is_near = line.origin == run[-1].origin
    if not line.is_prose:
        return is_near
    if commission.is_brief or commission.constraints.as_list:
        return True
    return is_near and not line.asks and len(run) < PARAGRAPH_SENTENCES


def _is_alike(run: Sequence[Line], line: Line) -> bool:
    first, evidence = run[0].evidence, line.evidence
    if evidence.kind in ("code", "header"):
        return False
    if first.kind in ("bullet", "step") and evidence.kind in ("bullet", "step"):
        return evidence.depth > first.depth or evidence.kind == first.kind
    return _BLOCK_KINDS[evidence.kind] == _BLOCK_KINDS[first.kind]


def _kind_of(run: Sequence[Line], commission: Commission) -> BlockKind:
    kind = run[0].evidence.kind
    # Rows with no header make no table: the first would be set as its header.
    if kind == "row" or (kind == "prose" and commission.constraints.as_list):
        return "bullets"
    return _BLOCK_KINDS[kind]
