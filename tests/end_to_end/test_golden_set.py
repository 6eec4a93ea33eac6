import re
from collections import Counter

import pytest

from reachnet.routing.decision import scores_of
from reachnet_cli.evaluation.configuration import Configuration
from reachnet_cli.evaluation.outcomes import Evaluation
from reachnet_cli.evaluation.running import run_cases
from reachnet_cli.evaluation.suites import chosen, read_entries
from tests.support.command import EXAMPLES
from tests.support.skill_folders import needs_sandbox

GOLDEN = EXAMPLES.parent / "evals"


def evaluate(entries):
    cases = run_cases(entries, Configuration.at(None))
    return Evaluation(configuration="defaults", max_wrong_calls=0.05, cases=cases)


@pytest.fixture(autouse=True)
def _no_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_is_large_and_has_both_languages_at_every_level():
    entries = read_entries([GOLDEN])
    kinds = Counter(
        (e.level, bool(re.search("[一-鿿]", e.case.model_dump_json()))) for e in entries
    )
    on_tools = [turn for entry in entries if (turn := entry.case.all_turns[-1]).is_on_tools]
    assert len(entries) >= 100
    assert len(kinds) == 6
    assert sum(bool(turn.steps) for turn in on_tools) >= 20
    assert sum(turn.steps == [] or bool(turn.must_not_call) for turn in on_tools) >= 20


@needs_sandbox
@pytest.mark.timeout(600)  # It may have to download the encoders.
def test_it_passes_with_at_most_five_percent_wrong_calls():
    evaluation = evaluate(read_entries([GOLDEN]))
    assert not {c.id: c.reasons for c in evaluation.cases if not (c.passed or c.is_excused)}
    assert evaluation.summary.wrong_call_rate <= 0.05, evaluation.summary
    assert not (GOLDEN / "office-desk/journal.jsonl").exists()


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda scores: [*scores[1:], scores[0]], id="mixes up skills"),
        pytest.param(lambda scores: [score + 5 for score in scores], id="is too eager"),
    ],
)
def test_a_broken_router_fails_it(monkeypatch, spoil):
    monkeypatch.setattr(
        "reachnet.routing.router.scores_of", lambda offers, fits: scores_of(offers, spoil(fits))
    )
    evaluation = evaluate(chosen(read_entries([GOLDEN]), "routing", []))
    assert evaluation.has_too_many_wrong_calls
    assert not evaluation.passed
