"""Whether a paraphrase could be read as other evidence of its manuscript, with another figure."""

from collections.abc import Iterator

from reachnet.contracts.draft import Sentence
from reachnet.contracts.evidence import Evidence
from reachnet_agents.qa.checks.review import Review
from reachnet_agents.qa.support.lexicon import normal
from reachnet_agents.qa.support.limits import are_equal, figures_in, names_a_limit, subject_keys
from reachnet_agents.qa.support.quantities import Quantity


def rival_figure(review: Review, position: int) -> str | None:
    sentence = review.sentences[position]
    text = normal(sentence.text)
    said, cited = subject_keys(text), review.cited(sentence)
    if not said or not (figures := figures_in(text)):
        return None
    shown = said | subject_keys(normal(review.headings_above[position]))
    own = set().union(*map(_keys, cited))
    for rival in _others(review, sentence):
        theirs, other_text = _keys(rival), normal(rival.text)
        if not said <= theirs:
            continue
        # A case that is named stands beside the others, as the general one does.
        if (own - theirs) & shown or _is_narrower(rival, cited):
            continue
        others = figures_in(other_text)
        for figure in figures:
            alike = [each for each in others if _measure_alike(figure, each)]
            if alike and not any(are_equal(figure, each) for each in alike):
                return (
                    f"Evidence {rival.id[:40]} gives {other_text[alike[0].start : alike[0].end]} "
                    "for what it speaks of. Say to whom or what its own figure applies."
                )
    return None


def _others(review: Review, sentence: Sentence) -> Iterator[Evidence]:
    """A conflict that was ruled on, or that the report shows, needs no second ruling."""
    known = {each.id for each in review.request.manuscript.disclosed} | set(review.faults)
    known |= set(sentence.evidence)
    return (each for each in review.evidence.values() if each.id not in known)


def _is_narrower(rival: Evidence, cited: list[Evidence]) -> bool:
    own = " ; ".join(normal(each.text) for each in cited)
    text = normal(rival.text)
    return subject_keys(own) < subject_keys(text) or (names_a_limit(text) > names_a_limit(own))


def _keys(evidence: Evidence) -> set[str]:
    return subject_keys(normal(" ; ".join([*evidence.headings, evidence.text])))


def _measure_alike(one: Quantity, other: Quantity) -> bool:
    dimensions = [{dimension for dimension, _ in each.units} for each in (one, other)]
    return bool(dimensions[0] & dimensions[1])
