"""What may take the place of an answer that a standard rejects. Next best is not good enough."""

from collections.abc import Sequence, Set

from reachnet.contracts.evidence import Evidence
from reachnet.text.language import language_of
from reachnet.text.numbers import numbers_in
from reachnet.text.question import read_question
from reachnet.text.terms import terms_of

# Shares of the answer's confidence.
_LEAST = 0.25
_IN_OTHER_WORDS = 0.8


def asides(found: Sequence[Evidence], rejected: Set[str], goal: str) -> set[str]:
    """The ids of quotes that only went with a rejected answer. A briefing has no one answer."""
    if not rejected or not goal or read_question(goal).wants_breadth:
        return set()
    gone = {answer.part: answer for answer in _answers(found) if answer.id in rejected}
    return {
        each.id
        for each in found
        if each.part in gone and not _is_as_apt(each, found, gone[each.part], goal)
    }


def stand_ins(related: Sequence[Evidence], found: Sequence[Evidence], goal: str) -> list[Evidence]:
    """Those of other sources' quotes that answer the goal too."""
    answers = _answers(found)
    return [
        each
        for each in related
        if not _is_a_false_translation(each, found)
        and any(_is_as_apt(each, related, answer, goal) for answer in answers)
    ]


def _answers(found: Sequence[Evidence]) -> list[Evidence]:
    """The surest quote for each part of the goal."""
    return [
        max((each for each in found if each.part == part), key=lambda each: each.confidence)
        for part in dict.fromkeys(each.part for each in found)
    ]


def _is_as_apt(quote: Evidence, among: Sequence[Evidence], answer: Evidence, goal: str) -> bool:
    """It has each word of the question that the answer has, or else it is nearly as sure."""
    if quote.confidence >= _IN_OTHER_WORDS * answer.confidence and _may_reword(quote, answer, goal):
        return True
    if quote.confidence < _LEAST * answer.confidence:
        return False
    if language_of(quote.text) != language_of(answer.text):
        return True
    excerpt = (e for e in among if (e.hash, e.excerpt) == (quote.hash, quote.excerpt))
    held = _words(" ".join([*quote.headings, *(each.text for each in excerpt)]))
    return _words(answer.part or goal) & _words(answer.text) <= held


def _may_reword(quote: Evidence, answer: Evidence, goal: str) -> bool:
    """Search is nearly as sure of the hotel allowance as of the meal allowance that was asked."""
    figures = _figures(answer)
    return not figures or bool(figures & _figures(quote)) or read_question(goal).wants_breadth


def _is_a_false_translation(quote: Evidence, found: Sequence[Evidence]) -> bool:
    """Search is least sure across languages, so there its figures must tell."""
    figures = _figures(quote)
    return bool(figures) and not any(
        language_of(each.text) == language_of(quote.text) or figures & _figures(each)
        for each in found
    )


def _figures(quote: Evidence) -> set[str]:
    return set(numbers_in(quote.text)) - {"1"}


def _words(text: str) -> set[str]:
    """In Chinese, single characters, since a pair may span two words."""
    return {term for term in terms_of(text) if term.isascii() or len(term) == 1}
