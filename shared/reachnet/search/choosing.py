"""Which of the ranked answers are given, and in what order."""

import math
from collections.abc import Sequence

from reachnet.search.answers import Answer, Finding
from reachnet.text.terms import are_worded_alike

ANSWER_EXCERPTS = 3
OPENING_SENTENCES = 3
"""So many are read before a reader gives up."""
MARGIN = 4.5
"""An excerpt that scores this far under the best adds nothing to an answer."""
PLAIN_MARGIN = 2.0
PLAIN_COVERAGE = 0.8
"""An excerpt with this share of the question's words is a plain answer, and needs less company."""
ASIDE = 8.0
"""In the reranker's log odds."""
SAME_SOURCE = 0.3
"""A further excerpt of one document tends to repeat it."""


def best_answers(ranked: Sequence[Answer]) -> list[Finding]:
    if not ranked:
        return []
    # What a second hop found makes sense only after the passage that led to it.
    first = next((each for each in ranked if not each.signals.get("is_linked")), ranked[0])
    margin = PLAIN_MARGIN if first.signals["excerpt_coverage"] >= PLAIN_COVERAGE else MARGIN
    chosen, left = [first.finding], [each for each in ranked if each.score >= first.score - margin]
    left = [each for each in left if not _is_of_another(each, first) and not _is_aside(each, first)]
    while len(chosen) < ANSWER_EXCERPTS:
        said = {span.text for each in chosen for span in each.excerpt.spans}
        if not (left := [each for each in left if not each.finding.excerpt.is_among(said)]):
            break
        chosen.append(_next(left, chosen, said))
    return chosen


def _is_of_another(answer: Answer, first: Answer) -> bool:
    """Whether it says the like of something that the question does not name, as the first does."""
    is_unnamed = bool(first.signals.get("named")) and not answer.signals.get("named")
    texts = (each.finding.excerpt.focus.text for each in (answer, first))
    return is_unnamed and are_worded_alike(*texts)


def _is_aside(answer: Answer, first: Answer) -> bool:
    """Whether only its figure or its passage speaks for it, beside a clear answer."""
    is_paired = answer.signals.get("is_linked") or answer.signals["opens_compared"]
    shortfall = first.signals["excerpt_reranked"] - answer.signals["excerpt_reranked"]
    return shortfall > ASIDE and not is_paired and not answer.signals["excerpt_completes"]


def _next(left: Sequence[Answer], chosen: Sequence[Finding], said: set[str]) -> Finding:
    """The likeliest for the sentences that it takes, of those that still fit in the opening."""
    odds = {each.finding.excerpt.focus.text: math.exp(each.score) for each in reversed(left)}

    def worth(answer: Answer) -> tuple[bool, float]:
        new = {span.text for span in answer.finding.excerpt.spans} - said
        repeats = sum(each.hit.source == answer.finding.hit.source for each in chosen)
        average = sum(odds.get(text, 0.0) for text in new) / min(len(new), OPENING_SENTENCES)
        return len(said | new) <= OPENING_SENTENCES, math.log(average) - SAME_SOURCE * repeats

    return max(left, key=worth).finding
