from xml.etree import ElementTree

import pytest

from reachnet.errors import UsageError
from reachnet_cli.evaluation.comparing import compare, win_interval
from reachnet_cli.evaluation.outcomes import CaseOutcome, Evaluation, Fault, TurnOutcome
from reachnet_cli.evaluation.reporting import junit


def case(name, kind=None, known=None):
    faults = [Fault(kind=kind, message="<wrong> \x1b")] if kind else []
    turns = [TurnOutcome(input="x", state="completed", faults=faults)]
    return CaseOutcome(
        suite="s", name=str(name), level="routing", on_tools=True, known_failure=known, turns=turns
    )


def run(*cases):
    return Evaluation(configuration="c", max_wrong_calls=0.05, cases=list(cases))


def failing(numbers, total=20, known=None):
    return run(*(case(n, "path" if n in numbers else None, known) for n in range(total)))


def test_known_failures_count_towards_the_limit_on_wrong_calls():
    assert failing({0}, known="why").passed
    assert not failing({0, 1}, known="why").passed
    assert not failing({0}).passed


@pytest.mark.parametrize("kind", ["case", "error"])
def test_a_known_failure_excuses_no_case_that_could_not_be_judged(kind):
    assert not run(case("bad", kind, "why"), *failing(set(), 40).cases).passed


def test_junit_holds_each_outcome_and_the_limit():
    cases = [case("好"), case("b", "answer"), case("c", "path", "why"), case("d", "error")]
    root = ElementTree.fromstring(junit(run(*cases)))
    counts = [root.get(name) for name in ("tests", "failures", "errors", "skipped")]
    assert counts == ["5", "2", "1", "1"]
    assert root.find(".//testcase[@name='b']/failure").get("message").startswith("<wrong>")
    assert "over the limit" in root.find(".//testcase[@name='wrong calls']/failure").get("message")


def test_a_broken_case_is_a_regression_however_many_are_fixed():
    comparison = compare(failing({1, 2, 3}), failing({4}))
    assert (len(comparison.wins), comparison.ties, comparison.win_rate) == (3, 16, 0.55)
    assert ([loss.id for loss in comparison.losses], comparison.regressed) == (["s: 4"], True)
    assert not compare(failing({1}), failing(set())).regressed


def test_with_noise_allowed_only_a_clear_loss_is_one():
    assert not compare(failing(set()), failing({1}), allow_noise=True).regressed
    assert compare(failing(set()), failing(set(range(8))), allow_noise=True).regressed


def test_the_interval_narrows_with_more_cases_and_is_never_a_point():
    # 30 won and 10 lost of 98: 0.2 ± 1.96 * sqrt(41 - 4) / 100 in the difference.
    assert win_interval(30, 10, 98) == pytest.approx((0.5404, 0.6596), abs=1e-4)
    few, many = win_interval(0, 0, 5), win_interval(0, 0, 500)
    assert few[0] < many[0] < 0.5 < many[1] < few[1]


def test_only_shared_cases_are_compared():
    comparison = compare(run(case("a"), case("b")), run(case("a"), case("c")))
    assert (comparison.cases, comparison.unpaired) == (1, ["s: b", "s: c"])
    with pytest.raises(UsageError, match="no case in common"):
        compare(run(case("a")), run(case("b")))
