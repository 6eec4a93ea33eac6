"""Whether headings name a question's subject."""

from collections.abc import Sequence

from reachnet.search.hit import Hit
from reachnet.search.weighting import Weights, coverage
from reachnet.text.question import keywords_of
from reachnet.text.terms import compounds_of, terms_of

TITLED = 0.55
"""Headings that hold this share of a question's weight are about its subject."""


def is_titled(weights: Weights, hit: Hit, share: float = TITLED) -> bool:
    return coverage(weights, set(hit.heading_terms)) >= share


def is_named(weights: Weights, hit: Hit) -> bool:
    """Whether the question says all of its own heading, and it has the rest of the subject."""
    own = keywords_of("".join(hit.passage.headings[-1:]))
    subjects = [word for word in weights if not word.incidental]
    named = [word for word in own if not word.incidental]
    is_said = bool(named) and all(word in subjects for word in named)
    return is_said and all(word.share_in(hit.terms) >= 0.5 for word in subjects)


def names_subject(weights: Weights, headings: Sequence[str]) -> bool:
    return coverage(weights, {*terms_of(" ".join(headings)), *compounds_of(headings)}) >= TITLED


def aboutness(weights: Weights, headings: Sequence[str]) -> float:
    """How nearly headings are the subject and no more: "Preemption" beats "Preemption metrics"."""
    terms = [term for term in terms_of(" ".join(headings)) if len(term) > 1]
    if coverage(weights, set(compounds_of(headings))) >= TITLED:
        return 1.0
    asked = {term for keyword in weights for term in keyword.terms}
    share = sum(term in asked for term in terms) / max(len(terms), 1)
    return share * coverage(weights, set(terms))
