"""Which quotes the model rewrites in one turn, and which of its sentences are kept."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from reachnet.contracts.draft import Sentence
from reachnet.models.turn import estimate_tokens
from reachnet.text.language import language_of
from reachnet.text.sentences import is_finished, sentence_spans
from reachnet_agents.writing.commission import Commission
from reachnet_agents.writing.excerpt import Excerpt, Line, antecedents, is_prose, lines_of, part_of
from reachnet_agents.writing.fitting import Room
from reachnet_agents.writing.replies import Claim
from reachnet_agents.writing.selecting import wording_of

EVIDENCE_TOKENS = 800
"""For one turn. A small model's tokenizer may spend thrice the estimate on Chinese."""
TURN_QUOTES = 8

Item = TypeVar("Item")

_MARKER = re.compile(r"\s*[\[(（【]e\d+(?:[,，、 ]+e\d+)*[\])）】]")
_MARKUP = re.compile(r"^(?:[-*•]|#+|e\d+:) +|(?<![A-Za-z\d)*])\*\*(?=\S)(.+?)\*\*|`([^`]+)`")


def batches(excerpts: Iterable[Excerpt]) -> list[list[Excerpt]]:
    """Runs of excerpts: prose on one part that fits in a turn, or else a single excerpt."""
    runs: list[list[Excerpt]] = []
    for excerpt in excerpts:
        if runs and part_of(runs[-1][0]) == part_of(excerpt) and is_for_model([*runs[-1], excerpt]):
            runs[-1].append(excerpt)
        else:
            runs.append([excerpt])
    return runs


def is_for_model(batch: Sequence[Excerpt]) -> bool:
    """Lists, tables and code are carried as quotes, and so is what no turn could hold."""
    lines = lines_of(batch)
    is_few = len(batch) == 1 or len(lines) <= TURN_QUOTES
    return is_few and is_prose(lines) and fits_a_turn(lines)


def fits_a_turn(lines: Iterable[Line]) -> bool:
    return sum(estimate_tokens(line.text) for line in lines) <= EVIDENCE_TOKENS


def aliased(items: Iterable[Item]) -> dict[str, Item]:
    """Ids of our own making: a caller's could be long, or carry instructions into the schema."""
    return {f"e{number}": item for number, item in enumerate(items, start=1)}


def accepted(
    claims: Iterable[Claim], quotes: Mapping[str, Line], room: Room, commission: Commission
) -> list[Line]:
    """The sentences that are fit to go to QA. Whether they are true is for QA to say."""
    kept: dict[str, Line] = {}
    for claim in claims:
        for line in _lines(claim, quotes, commission):
            dangles = line.leans_back and not kept and line.text != line.evidence.text
            if not dangles and wording_of(line.text) not in kept and room.holds([line.text]):
                kept[wording_of(line.text)] = line
                room = room.less([line.text])
    return list(kept.values())


def _lines(claim: Claim, quotes: Mapping[str, Line], commission: Commission) -> Iterator[Line]:
    among = list(quotes.values())
    verbatim = {wording_of(line.text): line for line in among}
    cited = [quotes[name] for name in claim.evidence if name in quotes]
    # A sentence that puts a name for its quote's "It" rests on the quote that gives the name.
    basis = [*cited, *(earlier for line in cited for earlier in antecedents(line, among))]
    ids = list(dict.fromkeys(line.evidence.id for line in basis))
    whole = " ".join(_MARKER.sub("", claim.text).split())
    for text in [whole] if wording_of(whole) in verbatim else _sentences(whole):
        if commission.forbids(text):
            continue
        if quote := verbatim.get(wording_of(text)):
            yield from [*antecedents(quote, among), quote]
        elif cited and is_finished(text) and language_of(text) == commission.constraints.language:
            yield Line(Sentence(text=text, evidence=ids), cited[0].evidence)


def _sentences(text: str) -> list[str]:
    plain = _MARKUP.sub(lambda markup: markup[1] or markup[2] or "", text)
    return [plain[start:end] for start, end in sentence_spans(plain)]
