"""A briefing's sections in the language asked for, where the documents have them in both."""

from collections.abc import Sequence

from reachnet.models.encoders.session import Matrix
from reachnet.search.answers import Finding
from reachnet.search.briefing import SECTION_QUOTES, opening
from reachnet.search.candidate import Ranking
from reachnet.search.hit import Hit
from reachnet.search.meaning import Meaning
from reachnet.search.shelf import Shelf

TWINS = 0.8
"""How alike a passage and its translation are, at least."""
MOST = 2 / 3
_DOCUMENTS = 2
_PASSAGES = 24


def in_answer_language(
    chosen: Sequence[Finding], ranking: Ranking, shelf: Shelf, meaning: Meaning
) -> list[Finding]:
    """A bare subject matches little across languages, but a whole passage finds its translation."""
    question, wanted = ranking.question, ranking.question.answer_language
    hits = list({each.hit.address: each.hit for each in chosen}.values())
    is_settled = wanted == question.language or any(hit.language == wanted for hit in hits)
    if is_settled or not hits or not meaning.has():
        return list(chosen)
    own = [each.hit for each in ranking.candidates if each.hit.language == wanted][:_PASSAGES]
    nearness = _likenesses(hits, own, meaning).max(axis=0) if own else []
    nearest = [hit for _, hit in sorted(zip(nearness, own, strict=True), key=lambda p: -p[0])]
    documents = list({hit.address[:2]: hit for hit in nearest}.values())[:_DOCUMENTS]
    passages = (hit for each in documents for hit in shelf.openings(_PASSAGES, each))
    if not (others := [hit for hit in passages if hit.language == wanted]):
        return list(chosen)
    likenesses = _likenesses(hits, others, meaning)
    twins = dict.fromkeys(int(row.argmax()) for row in likenesses if row.max() >= TWINS)
    if len(twins) < MOST * len(hits):
        return list(chosen)
    allowance = max(SECTION_QUOTES, -(-len(chosen) // len(twins)))
    confidence = chosen[0].confidence
    return [each for place in twins for each in opening(others[place], confidence, allowance)]


def _likenesses(hits: Sequence[Hit], others: Sequence[Hit], meaning: Meaning) -> Matrix:
    vectors = meaning.vectors([hit.text for hit in (*hits, *others)])
    return vectors[: len(hits)] @ vectors[len(hits) :].T
