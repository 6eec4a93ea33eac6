"""Breadth for a goal that wants a subject explained: which sections, and how much of each."""

import datetime
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from reachnet.search.answers import Finding, rank_answers
from reachnet.search.candidate import Candidate, Ranking
from reachnet.search.choosing import best_answers
from reachnet.search.excerpts import excerpts_of
from reachnet.search.headings import aboutness, is_named, is_titled, names_subject
from reachnet.search.hit import Hit
from reachnet.search.meaning import Meaning
from reachnet.search.shelf import Shelf
from reachnet.search.weighting import Weights, coverage
from reachnet.text.sentences import is_signpost, leans_back
from reachnet.text.terms import terms_of

SECTIONS = 7
SECTION_QUOTES = 3
SECTION_WORDS = 50
"""What a short section gives towards a length that was asked for."""
OVERVIEW_CONFIDENCE = 0.5
MARGIN = 1.0
"""A passage that fits this much worse than the best is left out. Half of it, beside a chapter."""
SCORE_RANGE = 8.0
"""To be this far behind in the ranking costs as much as a heading on the subject earns."""
MEANING_RANGE = 1.5
"""The same across languages, where headings earn nothing."""
EQUAL_FIT = 0.4
_WHOLE_CHAPTER = 3
_MENTIONED = 0.2
_EDITION = re.compile(r"\W*(?:\bv\d\b|(?:19|20)\d\d(?:年?版|年)?|第.版)\W*", re.IGNORECASE)


def briefing(
    ranking: Ranking, covering: Sequence[Candidate], shelf: Shelf, meaning: Meaning, sections: int
) -> Iterator[Finding]:
    sections = max(sections, ranking.question.wanted_words // SECTION_WORDS)
    hits = _on_the_word(ranking.weights, _sections(ranking, covering, shelf, sections))
    candidates = {each.hit.address: each for each in covering}
    confidence = max(ranking.confidence(each, alone=True) for each in covering)
    allowance = max(SECTION_QUOTES, SECTION_QUOTES * sections // len(hits))
    for hit in hits:
        candidate = candidates.get(hit.address)
        if candidate is None or is_titled(ranking.weights, hit) or candidate.crosses:
            yield from opening(hit, confidence, allowance)
        else:
            yield from best_answers(rank_answers(ranking, [candidate], meaning))
            # 住宿 is only half of 住宿报销规定, but its rules need not repeat the other half.
            if is_named(ranking.weights, hit):
                yield from opening(hit, confidence, allowance)


def overview(shelf: Shelf) -> Iterator[Finding]:
    """How each document and section opens, for a goal that names no subject."""
    hits = shelf.openings(2 * SECTIONS)
    for hit in sorted(hits, key=lambda hit: (hit.source, hit.place)):
        allowance = max(SECTION_QUOTES, SECTION_QUOTES * SECTIONS // len(hits))
        yield from opening(hit, OVERVIEW_CONFIDENCE, allowance)


def _sections(
    ranking: Ranking, covering: Sequence[Candidate], shelf: Shelf, limit: int
) -> list[Hit]:
    weights = ranking.weights
    per_source = Counter(candidate.hit.source for candidate in covering)

    best_score = covering[0].score(ranking.method)
    # Words and meaning are not on one scale, so the best passage decides which is used.
    covering = [each for each in covering if each.crosses == covering[0].crosses]

    def fit(candidate: Candidate) -> float:
        hit, headings = candidate.hit, candidate.hit.passage.headings
        behind = max(best_score - candidate.score(ranking.method), 0.0)
        if candidate.crosses:
            return -behind / MEANING_RANGE
        share = per_source[hit.source] / len(covering)
        titled = coverage(weights, set(hit.heading_terms)) + aboutness(weights, headings[:1])
        return titled + (aboutness(weights, headings[-1:]) + share) / 2 - behind / SCORE_RANGE

    fitting = sorted(((fit(each), each.hit) for each in covering), key=lambda pair: -pair[0])
    best_fit = fitting[0][0]
    best = _newest([hit for value, hit in fitting if value >= best_fit - EQUAL_FIT])
    chapter = []
    if is_titled(weights, best) or (covering[0].crosses and not best.place):
        chapter = _chapter(weights, best, shelf.openings(500, best), max(limit - 1, 2))
    is_whole = len(chapter) >= _WHOLE_CHAPTER
    close = (hit for value, hit in fitting if value >= best_fit - MARGIN / (1 + is_whole))
    # A heading far above it can make a passage fit that never mentions the subject.
    others = [hit for hit in close if not chapter or hit is best or _speaks_of(weights, hit)]
    others = [hit for hit in others if not is_whole or not _is_older_edition(hit, best)]
    sections: dict[object, Hit] = {}
    for hit in chapter + others:
        sections.setdefault((hit.source, hit.passage.headings, is_whole or hit.place), hit)
    return list(sections.values())[:limit]


def _on_the_word(weights: Weights, hits: list[Hit]) -> list[Hit]:
    """年假 is cut into 年 and 假, which 病假 matches too. A heading shows that it is one word."""
    characters = "".join(k.terms[0] if len(k.terms[0]) == 1 else " " for k in weights)
    headings = (heading for hit in hits for heading in hit.passage.headings[-1:])
    word = next((each for each in headings if len(each) > 1 and each in characters), "")
    on_it = [hit for hit in hits if word in hit.text or word in hit.passage.headings]
    # How to apply may be told once, for every kind of leave.
    lacking = {k.terms[0] for k in weights if len(k.terms[0]) > 1}
    lacking = lacking.difference(*(hit.body_terms for hit in on_it))
    return [hit for hit in hits if hit in on_it or lacking.intersection(hit.body_terms)]


def _newest(hits: Sequence[Hit]) -> Hit:
    """The first, or a later edition of it."""
    later = (hit for hit in hits if _is_older_edition(hits[0], hit))
    return max(later, key=lambda hit: hit.date or datetime.date.min, default=hits[0])


def _is_older_edition(hit: Hit, other: Hit) -> bool:
    """As "Travel Policy v1" of 2024 is beside "Travel Policy v2" of 2026."""
    is_older = hit.date is not None and other.date is not None and hit.date < other.date
    return is_older and _EDITION.sub("", hit.title) == _EDITION.sub("", other.title) != ""


def _chapter(weights: Weights, best: Hit, document: Sequence[Hit], limit: int) -> list[Hit]:
    """The sections under the outermost heading that names the subject, the higher ones first."""
    headings = best.passage.headings
    paths = (headings[:length] for length in range(1, len(headings) + 1))
    path = next((each for each in paths if names_subject(weights, each)), headings[:1])
    inside = [
        hit
        for hit in document
        if hit.passage.opens_section
        and hit.passage.headings[: len(path)] == path
        and (len(hit.passage.headings) <= len(path) + 1 or _speaks_of(weights, hit))
    ]
    kept = sorted(inside, key=lambda hit: len(hit.passage.headings))[:limit]
    return sorted(kept, key=lambda hit: hit.place)


def _speaks_of(weights: Weights, hit: Hit) -> bool:
    own_heading = terms_of("".join(hit.passage.headings[-1:]))
    return coverage(weights, {*own_heading, *hit.body_terms}) >= _MENTIONED


def opening(hit: Hit, confidence: float, allowance: int) -> Iterator[Finding]:
    taken: set[int] = set()
    for excerpt in excerpts_of(hit.passage):
        first = excerpt.spans[0]
        # A list, or a thought, is finished even when that goes over the allowance.
        goes_on = excerpt.focus.kind != "prose" or first.start in taken
        if len(taken) >= allowance * (4 if goes_on else 1):
            return
        dangles = (
            first.start not in taken
            and leans_back(first.text)
            and first.start > hit.passage.spans[0].start
        )
        if (
            excerpt.is_whole
            and excerpt.focus.start not in taken
            and not dangles
            and not excerpt.is_dateline
            and not (len(excerpt.spans) == 1 and is_signpost(first.text))
        ):
            taken.update(span.start for span in excerpt.spans)
            yield Finding(hit, excerpt, confidence)
