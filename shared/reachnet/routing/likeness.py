"""How alike a request and a candidate's texts are, in log-odds. Every function here is pure."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reachnet.models.encoders.session import Matrix
from reachnet.routing.candidate import Candidate
from reachnet.text.patterns import lazy_regex
from reachnet.text.terms import terms_of

_NAME_BREAK = lazy_regex(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_CLAUSE_BREAK = lazy_regex(r"[。；;\n]|\.\s")


@dataclass(frozen=True)
class Reading:
    """A text as the classifier sees it. A vector is missing where its encoder was not used."""

    terms: frozenset[str]
    first: Matrix | None = None
    second: Matrix | None = None


@dataclass(frozen=True)
class Profile:
    """The texts by which a candidate is known."""

    description: str
    examples: Sequence[str]
    exclusions: Sequence[str]

    @property
    def texts(self) -> list[str]:
        return [self.description, *self.examples, *self.exclusions]


def description_of(candidate: Candidate) -> str:
    return f"{_NAME_BREAK.sub(' ', candidate.name).strip()}: {candidate.description}"


def exclusions_of(candidate: Candidate) -> list[str]:
    clauses = _CLAUSE_BREAK.split(f"{candidate.cannot}\n{candidate.avoid_when}")
    return [clause.strip() for clause in clauses if clause.strip()]


def telling_terms(text: str) -> frozenset[str]:
    # One letter or one Chinese character is shared by chance too often.
    return frozenset(term for term in terms_of(text) if len(term) > 1)


def likeness(request: Reading, text: Reading) -> float:
    """Zero is the line between fitting and not, among ten candidates.

    The slopes are those of a logistic regression on tools that the spaces had not seen. The
    constants hold calls to about 3% of the requests that no candidate fits.
    """
    overlap = len(request.terms & text.terms) / math.sqrt(len(request.terms) * len(text.terms) + 1)
    if request.first is None or text.first is None:
        return 16 * overlap - 2.8
    first = float(request.first @ text.first)
    if request.second is None or text.second is None:
        return 18 * first + 5 * overlap - 4.6
    return 9 * first + 10.5 * float(request.second @ text.second) + 3 * overlap - 4.6


def suitability(request: Reading, profile: Profile, readings: Mapping[str, Reading]) -> float:
    """The likeness of the description or the best example, less any exclusion that outdoes it."""
    alike = {text: likeness(request, readings[text]) for text in profile.texts}
    best = alike[profile.description]
    if profile.examples:
        # Each example is one more chance of a match by accident.
        closest = max(alike[example] for example in profile.examples)
        best = max(best, closest - math.log(len(profile.examples)))
    against = max((alike[exclusion] for exclusion in profile.exclusions), default=best)
    # An exclusion shares its skill's subject, so a small lead means little and a large one much.
    return best - max(0, against - best) ** 2 / 2
