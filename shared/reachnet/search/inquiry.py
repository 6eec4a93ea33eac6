"""One question's findings: a few excerpts for a fact, and breadth for a briefing."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from reachnet.search.answers import Finding, rank_answers, worth_reading
from reachnet.search.briefing import SECTIONS, briefing
from reachnet.search.candidate import Candidate, Ranking
from reachnet.search.choosing import best_answers
from reachnet.search.definitions import definition
from reachnet.search.excerpts import excerpts_of
from reachnet.search.headings import is_titled
from reachnet.search.meaning import Meaning
from reachnet.search.near_misses import is_near_miss
from reachnet.search.particulars import is_of_another
from reachnet.search.ranking import SURE, rank
from reachnet.search.shelf import Shelf
from reachnet.search.twins import in_answer_language
from reachnet.text.question import Keyword, Question

CERTAIN = 0.9
LESS_LIKELY = 0.2
READS_WORSE = 4.0
"""How far behind a passage in the answer's language may be: in confidence, and to the reranker."""
OTHER_PASSAGES = 5
FOREIGN_PASSAGES = 2
OTHER_EXCERPTS = 8


@dataclass(frozen=True)
class Found:
    chosen: list[Finding] = field(default_factory=list)
    others: list[Finding] = field(default_factory=list)
    """From further passages that bear on the question, which may repeat or dispute the chosen."""
    is_titled: bool = False
    """Whether a heading names the whole subject."""


def inquire(
    question: Question,
    shelf: Shelf,
    meaning: Meaning,
    required: Sequence[Keyword] = (),
    sections: int = SECTIONS,
) -> Found:
    """Nothing, unless a passage bears on the question and has one of any `required` words."""
    ranking = rank(question, shelf, meaning)
    defined = definition(ranking, shelf) if question.wants_definition else []
    eligible = [
        c
        for c in ranking.candidates
        if _touches(required, c) and not is_of_another(ranking, c, shelf)
    ]
    bearing = [each for each in eligible if ranking.bears(each)]
    if not bearing or (defined and not question.wants_breadth):
        return Found(defined, _others(ranking, bearing, defined))
    usable = _in_own_language(ranking, eligible, bearing)
    if question.wants_breadth:
        covering = [c for c in usable if c in bearing or is_titled(ranking.weights, c.hit)]
        chosen = [*defined[:1], *briefing(ranking, covering, shelf, meaning, sections)]
        chosen = in_answer_language(chosen, ranking, shelf, meaning)
    else:
        # A passage that the best one leads to need not bear on the question by itself.
        sound = [each for each in usable if each in bearing]
        rivals = sound if ranking.confidence(sound[0]) >= SURE else usable
        hopped = [each for each in ranking.candidates if each in rivals or each.is_linked]
        read = worth_reading(ranking, [sound[0], *hopped])
        answers = rank_answers(ranking, read, meaning)
        chosen = best_answers(answers)
        if is_near_miss(ranking, [each for each in answers if each.finding in chosen], meaning):
            chosen = []
    titled = any(is_titled(ranking.weights, each.hit, share=0.99) for each in bearing)
    # A rival may be worded too unlike the question to bear on it.
    nearby = list(dict.fromkeys([*bearing, *eligible]))
    return Found(chosen, _others(ranking, nearby, chosen), titled)


def _touches(required: Sequence[Keyword], candidate: Candidate) -> bool:
    subjects = [word for word in required if not word.incidental]
    is_comparable = subjects and not candidate.crosses
    return not is_comparable or any(word.share_in(candidate.hit.terms) >= 0.5 for word in subjects)


def _in_own_language(
    ranking: Ranking, eligible: list[Candidate], bearing: Sequence[Candidate]
) -> list[Candidate]:
    """The passages in the answer's language if they will do, and otherwise the others."""
    question = ranking.question
    own = [each for each in eligible if each.hit.language == question.answer_language]
    others = [each for each in eligible if each not in own]
    if not set(others) & set(bearing):
        return own
    sound = [each for each in own if each in bearing]
    if question.answer_language == question.language:
        least = min(SURE, ranking.confidence(bearing[0], alone=True) - LESS_LIKELY)
        return own if any(ranking.confidence(c, alone=True) >= least for c in sound) else eligible
    # Words cannot vouch for these, so they must read nearly as well as the best.
    least = max(max(each.signals.get("reranked", 0.0) for each in bearing) - READS_WORSE, 0.0)
    reads_well = any(each.signals.get("reranked", 0.0) >= least for each in sound)
    is_certain = any(ranking.confidence(each, alone=True) >= CERTAIN for each in sound)
    return own if reads_well or is_certain else others


def _others(
    ranking: Ranking, nearby: Sequence[Candidate], chosen: Sequence[Finding]
) -> list[Finding]:
    if not chosen:
        return []
    taken = {(each.hit.address, each.excerpt.focus.start) for each in chosen}
    confidences = {each: ranking.confidence(each, alone=True) for each in nearby[:OTHER_PASSAGES]}
    # The other language may not have been read. It is kept only where it is on the same point.
    foreign = [each for each in ranking.candidates if each.hit.language != chosen[0].hit.language]
    confidences |= dict.fromkeys(foreign[:FOREIGN_PASSAGES], chosen[0].confidence)
    return [
        Finding(each.hit, excerpt, confidence)
        for each, confidence in confidences.items()
        for excerpt in excerpts_of(each.hit.passage)[:OTHER_EXCERPTS]
        if (each.hit.address, excerpt.focus.start) not in taken
    ]
