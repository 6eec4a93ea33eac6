import pytest

from reachnet.routing.candidate import Candidate
from reachnet.routing.decision import Score, decide, scores_of, shortlist
from reachnet.settings import Rule


def scored(failing: str = "", **log_odds: float) -> list[Score]:
    return [
        Score(Candidate(name=name, description="", success_rate=name != failing), value)
        for name, value in log_odds.items()
    ]


def test_the_best_candidate_that_fits_is_chosen():
    route = decide(scored(a=1, b=5, c=-4))
    assert (route.node, route.by, route.rivals) == ("b", "classifier", [])
    assert route.confidence == pytest.approx(0.975, abs=0.001)


def test_nothing_fits_is_an_answer_that_names_near_misses():
    route = decide(scored(a=-0.5, b=-6))
    assert (route.node, route.rivals) == (None, ["a"])


def test_close_candidates_are_rivals_and_share_the_confidence():
    route = decide(scored(a=6, b=5.8, c=1))
    assert (route.node, route.rivals) == ("a", ["b"])
    assert 0.5 < route.confidence < 0.6


@pytest.mark.parametrize(("other", "chosen"), [(4, "b"), (-1, "a"), (0.5, "a")])
def test_a_failing_candidate_yields_only_to_one_that_fits_nearly_as_well(other, chosen):
    route = decide(scored(failing="a", a=6, b=other))
    assert (route.node, route.rivals) == (chosen, [])


def test_a_dangerous_candidate_never_stands_in_for_a_harmless_one():
    refund = Score(Candidate(name="refund", description="", dangerous=True), 4)
    assert decide([*scored(failing="look_up", look_up=6), refund]).node == "look_up"


@pytest.mark.parametrize(("other", "chosen"), [(4, "b"), (-1, "a")])
def test_a_rules_failing_target_yields_only_to_one_that_fits(other, chosen):
    rule = Rule(trigger="x", target="a")
    assert decide(scored(failing="a", a=3, b=other), [rule]).node == chosen


@pytest.mark.parametrize(("threshold", "chosen"), [(0.2, "a"), (0.4, "b")])
def test_a_rule_holds_only_from_its_threshold(threshold, chosen):
    rule = Rule(trigger="x", target="a", threshold=threshold)
    assert decide(scored(a=-1, b=5), [rule]).node == chosen


def test_the_classifier_orders_candidates_that_share_a_trigger():
    route = decide(scored(a=-3, b=-2, c=5), triggered=["a", "b"])
    assert (route.node, route.by, route.rivals) == ("b", "rule", ["a"])


def test_a_candidate_must_suit_better_in_a_crowd():
    def chosen(size: int) -> str | None:
        crowd = [Candidate(name=str(number), description="") for number in range(size)]
        return decide(scores_of(crowd, [1] + [-5] * (size - 1))).node

    assert (chosen(1), chosen(10), chosen(300)) == ("0", "0", None)


@pytest.mark.parametrize(
    ("best", "second", "asked"), [(6, 0, False), (6, 5.5, True), (-1, -5, True), (-5, -6, False)]
)
def test_a_second_opinion_is_wanted_only_when_unsure(best, second, asked):
    scores = scored(a=best, b=second, c=-7, d=-7, e=-7, f=-8)
    few = [candidate.name for candidate in shortlist(decide(scores), scores)]
    assert few == (["a", "b", "c", "d", "e"] if asked else [])
