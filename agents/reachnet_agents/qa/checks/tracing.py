"""The checks that trace each sentence to a stored source. They always apply."""

from collections.abc import Callable, Sequence

from reachnet.contracts.standards import Standard
from reachnet_agents.qa import support
from reachnet_agents.qa.checks.lists import bare_items
from reachnet_agents.qa.checks.review import Objection, Objections, Review
from reachnet_agents.qa.checks.rivals import rival_figure

_FactCheck = Callable[[str, Sequence[str]], str | None]

_NUMBERS = (support.number_objection, support.unit_objection, support.date_objection)
_NAMES = (support.name_objection, support.identifier_objection)


def sentences_cite(review: Review, _: Standard) -> Objections:
    for position, sentence in enumerate(review.sentences):
        if not sentence.evidence:
            yield Objection("It cites nothing.", position)


def citations_exist(review: Review, _: Standard) -> Objections:
    for position, sentence in enumerate(review.sentences):
        if missing := [name[:40] for name in sentence.evidence if name not in review.evidence]:
            names = ", ".join(missing[:5])
            yield Objection(f"It cites {names}, which is not among the evidence.", position)


def quotes_exact(review: Review, _: Standard) -> Objections:
    disclosed = [(None, each) for each in review.request.manuscript.disclosed]
    for position, each in [*review.citations, *disclosed]:
        if fault := review.faults.get(each.id):
            yield Objection(f"Evidence {each.id[:40]} is rejected: {fault}.", position)


def numbers_match(review: Review, _: Standard) -> Objections:
    return _facts(review, _NUMBERS)


def names_match(review: Review, _: Standard) -> Objections:
    return _facts(review, _NAMES)


def sentences_supported(review: Review, _: Standard) -> Objections:
    yield from bare_items(review)
    for position, found in zip(review.paraphrases, review.supports, strict=True):
        if not found.publishable:
            yield Objection(found.reason, position)
        elif reason := rival_figure(review, position):
            yield Objection(reason, position)


def _facts(review: Review, checks: Sequence[_FactCheck]) -> Objections:
    for position, sentence in review.paraphrases.items():
        evidence = support.evidence_with_subjects(review.claim(position))
        reasons = (check(sentence.text, evidence) for check in checks)
        if reason := next(filter(None, reasons), None):
            yield Objection(reason, position)
