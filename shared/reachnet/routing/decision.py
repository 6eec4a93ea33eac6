"""From scores to a route. Every function here is pure."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from reachnet.routing.candidate import Candidate, Route
from reachnet.settings import Rule

FAILING_BELOW = 0.5
"""The success rate under which a candidate is avoided."""
SHORTLIST = 5
MAX_RIVALS = 3

# All of these are in log-odds, as scores are.
_CLOSE = 1.0
_STANDS_IN = 4.0
_SURELY_FITS = 1.5
_SURELY_NOT = -3.0


@dataclass(frozen=True)
class Score:
    candidate: Candidate
    log_odds: float
    """That the request is for this candidate, against its being for none. From 0 up, it fits."""

    @property
    def name(self) -> str:
        return self.candidate.name

    @property
    def fit(self) -> float:
        return (1 + math.tanh(self.log_odds / 2)) / 2


def scores_of(candidates: Sequence[Candidate], suitabilities: Sequence[float]) -> list[Score]:
    """The more candidates there are, the better one must suit, since some will by accident.

    Suitability is calibrated for ten. The three added keep a lone candidate from taking
    whatever is faintly like it.
    """
    crowding = math.log((len(candidates) + 3) / (10 + 3))
    pairs = zip(candidates, suitabilities, strict=True)
    return [Score(candidate, suitability - crowding) for candidate, suitability in pairs]


def still_open(
    scores: Sequence[Score], ruled_out: Collection[str], called_for: Collection[str]
) -> list[Score]:
    """All but those ruled out, and those that would win only because a far better match is."""
    best = max((score.log_odds for score in scores if score.name in ruled_out), default=-math.inf)
    return [
        score
        for score in scores
        if score.name not in ruled_out
        and (score.log_odds > best - _CLOSE or score.name in called_for)
    ]


def is_failing(candidate: Candidate) -> bool:
    return candidate.success_rate < FAILING_BELOW


def settle_by_text(
    rules: Sequence[Rule], triggered: Sequence[str], candidates: Sequence[Candidate]
) -> Route | None:
    """The route, if the matching rules and triggers leave nothing for a classifier to say."""
    if rules and rules[0].threshold > 0:
        return None
    targets = [rules[0].target] if rules else triggered
    working = [each.name for each in candidates if each.name in targets and not is_failing(each)]
    return Route(node=working[0], confidence=1.0, by="rule") if len(working) == 1 else None


def decide(
    scores: Sequence[Score], rules: Sequence[Rule] = (), triggered: Sequence[str] = ()
) -> Route:
    """The route, given every candidate's score and the rules and triggers that matched."""
    ranked = _rank(scores)
    usable = _usable(ranked)
    if named := _named(ranked, rules, triggered):
        working = [score for score in named if not is_failing(score.candidate)]
        if left := [score.name for score in working or named if score in usable]:
            rivals = left[1 : 1 + MAX_RIVALS]
            return Route(node=left[0], confidence=round(1 / len(left), 3), by="rule", rivals=rivals)
    best = usable[0] if usable and usable[0].log_odds >= 0 else None
    log_odds = best.log_odds if best else 0.0
    close = [score for score in usable if score is not best and score.log_odds > log_odds - _CLOSE]
    return Route(
        node=best.name if best else None,
        confidence=_share(log_odds, usable),
        by="classifier",
        rivals=[score.name for score in close[:MAX_RIVALS]],
    )


def shortlist(route: Route, scores: Sequence[Score]) -> list[Candidate]:
    """The few candidates for a second opinion on the route, or none if it needs none."""
    ranked = _rank(scores)
    if route.by == "rule":
        tied = [route.node, *route.rivals] if route.rivals else []
        return [score.candidate for score in ranked if score.name in tied]
    usable = _usable(ranked)
    sure = not usable or not _SURELY_NOT < usable[0].log_odds < _SURELY_FITS
    return [] if sure and not route.rivals else [score.candidate for score in usable[:SHORTLIST]]


def picked_route(picked: str | None, scores: Sequence[Score]) -> Route:
    """The route after a model's pick. The pick settles it, so no rivals are left."""
    log_odds = next((score.log_odds for score in scores if score.name == picked), 0.0)
    # A model gives no probability of its own, and is trusted at least as far as a coin.
    return Route(node=picked, confidence=max(0.5, _share(log_odds, scores)), by="model")


def _rank(scores: Sequence[Score]) -> list[Score]:
    return sorted(scores, key=lambda score: (-score.log_odds, score.name))


def _named(ranked: list[Score], rules: Sequence[Rule], triggered: Sequence[str]) -> list[Score]:
    """The target of the first rule whose threshold is met, or else the triggered candidates."""
    by_name = {score.name: score for score in ranked}
    for rule in rules:
        if by_name[rule.target].fit >= rule.threshold:
            return [by_name[rule.target]]
    return [score for score in ranked if score.name in triggered]


def _usable(ranked: list[Score]) -> list[Score]:
    """All but the failing candidates for which a working one that fits can stand in."""
    working = next((score for score in ranked if not is_failing(score.candidate)), None)
    if working is None or working.log_odds < 0:
        return ranked

    def gives_way(score: Score) -> bool:
        # However alike they read, a refund is no substitute for a look-up.
        adds_effects = working.candidate.has_effects and not score.candidate.has_effects
        return score.log_odds <= working.log_odds + _STANDS_IN and not adds_effects

    return [score for score in ranked if not (is_failing(score.candidate) and gives_way(score))]


def _share(log_odds: float, scores: Sequence[Score]) -> float:
    """The probability of one answer among all: each candidate, and "nothing fits" at 0."""
    return round(math.exp(log_odds) / (1 + sum(math.exp(score.log_odds) for score in scores)), 3)
