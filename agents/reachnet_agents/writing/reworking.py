"""Failed sentences put right: each is rewritten, becomes its quote, or goes. The rest stay."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reachnet.contracts.draft import Block, Draft, Rework, Sentence
from reachnet.contracts.verdict import Failure
from reachnet.text.rows import states_unit
from reachnet.text.sentences import asks, leads_in, leans_back, replies
from reachnet.text.terms import terms_of
from reachnet_agents.writing.commission import Commission
from reachnet_agents.writing.excerpt import Line, antecedents, without_loose_end
from reachnet_agents.writing.fitting import Room
from reachnet_agents.writing.selecting import wording_of

LEAST_OVERLAP = 0.6
"""A sentence that cites nothing is taken to mean a quote that holds this share of its terms."""

_LENGTH = ("length", "asked_length")
"""The second is the goal's own limit, beside one from a standards file."""
_BEYOND_REWORDING = ("quotes_exact", *_LENGTH)


@dataclass(frozen=True)
class Repair:
    position: int
    sentence: Sentence
    failures: list[Failure]
    quotes: list[Line]
    """What it may rest on, in reading order."""

    @property
    def is_for_model(self) -> bool:
        """A quote that failed would fail in other words too, and only prose is ever reworded."""
        is_quote = any(line.text == self.sentence.text for line in self.quotes)
        return bool(self.quotes) and not is_quote and all(line.is_prose for line in self.quotes)


def is_too_long(draft: Draft, commission: Commission) -> bool:
    return not Room.under(commission.constraints).holds(each.text for each in draft.sentences)


def repairs_for(rework: Rework, quotes: Sequence[Line], commission: Commission) -> list[Repair]:
    standing = rework.failures
    if is_too_long(rework.draft, commission):
        # QA blames the last sentences, but the cut is shared among the parts when it is reshaped.
        standing = [failure for failure in standing if failure.standard not in _LENGTH]
    repairs = []
    for position, sentence in enumerate(rework.draft.sentences):
        if failures := [each for each in standing if each.sentence == position]:
            is_beyond_words = any(failure.standard in _BEYOND_REWORDING for failure in failures)
            basis = [] if is_beyond_words else _basis(sentence, quotes)
            repairs.append(Repair(position, sentence, failures, basis))
    return repairs


def repaired(
    draft: Draft, repairs: Sequence[Repair], rewritten: Mapping[int, Line], commission: Commission
) -> Draft:
    standing = [[sentence] for sentence in draft.sentences]
    for repair in repairs:
        standing[repair.position] = []
    for repair in repairs:
        others = [sentence.text for held in standing for sentence in held]
        choices = [[rewritten[repair.position]]] if repair.position in rewritten else []
        usable = (_usable(lines, repair, others, commission) for lines in [*choices, repair.quotes])
        standing[repair.position] = next(filter(None, usable), [])
    return _rebuilt(draft, _without_orphans(draft, standing))


def _basis(sentence: Sentence, quotes: Sequence[Line]) -> list[Line]:
    cited = [line for line in quotes if line.evidence.id in sentence.evidence]
    if not cited and (terms := set(terms_of(sentence.text))):
        overlaps = [len(terms.intersection(terms_of(line.text))) for line in quotes]
        if max(overlaps) >= LEAST_OVERLAP * len(terms):
            cited = [quotes[overlaps.index(max(overlaps))]]
    needed = (each for line in cited for each in (*antecedents(line, quotes), line))
    return list({line.evidence.id: line for line in needed}.values())


def _usable(
    lines: Sequence[Line], repair: Repair, others: Sequence[str], commission: Commission
) -> list[Sentence]:
    """Those of the lines that the draft lacks, if they may all be added."""
    said = set(map(wording_of, others))
    fresh = [line for line in lines if wording_of(line.text) not in said]
    if not leads_in(repair.sentence.text) and repair.quotes and repair.quotes[-1].is_prose:
        fresh = without_loose_end(fresh)
    sentences = [line.sentence for line in fresh]
    texts = [sentence.text for sentence in sentences]
    is_unchanged = any(
        (each.text, each.evidence) == (repair.sentence.text, repair.sentence.evidence)
        for each in sentences
    )
    fits = Room.under(commission.constraints).holds([*others, *texts])
    return (
        sentences if fits and not is_unchanged and not any(map(commission.forbids, texts)) else []
    )


def _without_orphans(draft: Draft, standing: list[list[Sentence]]) -> list[list[Sentence]]:
    """Less what only made sense beside a sentence that has gone: an "It", a lead-in, a header."""
    kept = list(standing)
    start = 0
    for block in (block for section in draft.sections for block in section.blocks):
        places = range(start, start := start + len(block.sentences))
        if block.kind == "table" and len(places) > 1:
            if not kept[places[0]] or not any(kept[place] for place in places[1:]):
                kept[places.start : places.stop] = [[] for _ in places]
        elif block.kind == "paragraph":
            for place in places[1:]:
                if not kept[place - 1] and kept[place] and leans_back(kept[place][0].text):
                    kept[place] = []
        before = kept[places.start - 1] if places.start else []
        text = before[-1].text if before else ""
        introduces = leads_in(text) or (block.kind == "table" and states_unit(text))
        if introduces and not any(kept[place] for place in places):
            kept[places.start - 1] = before[:-1]
    return _without_half_exchanges(draft.sentences, kept)


def _without_half_exchanges(
    sentences: Sequence[Sentence], standing: list[list[Sentence]]
) -> list[list[Sentence]]:
    """Less a question whose answer has gone, and a "Yes" whose question has."""
    kept = list(standing)
    for place in reversed(range(1, len(sentences))):
        if asks(sentences[place - 1].text):
            if not kept[place] and not asks(sentences[place].text):
                kept[place - 1] = []
            elif not kept[place - 1] and replies(sentences[place].text):
                kept[place] = []
    return kept


def _rebuilt(draft: Draft, standing: Sequence[Sequence[Sentence]]) -> Draft:
    remaining = iter(standing)

    def rebuilt(block: Block) -> Block:
        sentences = [sentence for _ in block.sentences for sentence in next(remaining)]
        return block.model_copy(update={"sentences": sentences})

    sections = [
        section.model_copy(update={"blocks": list(map(rebuilt, section.blocks))})
        for section in draft.sections
    ]
    return draft.model_copy(update={"sections": sections}).without([])
