import pytest

from reachnet.errors import UsageError
from reachnet_cli.commands.token import create
from reachnet_cli.evaluation.comparing import narrowed
from reachnet_cli.evaluation.outcomes import CaseOutcome, Evaluation
from reachnet_cli.registering import registration_of


@pytest.mark.parametrize("address", ["127.0.0.1:47787", "localhost", "agents.example.com/poet"])
def test_an_address_without_a_scheme_is_not_taken_for_a_missing_file(address):
    with pytest.raises(UsageError, match=f"http://{address}"):
        registration_of(address)


def test_a_misspelt_scope_is_named_with_the_choices():
    with pytest.raises(UsageError, match=r"'sumbit' is no scope\. Choose from: .*submit"):
        create("li", scope=["sumbit"])


def test_only_narrows_a_saved_result():
    cases = [CaseOutcome(suite="s", name=n, level="node", turns=[]) for n in ("good", "bad")]
    saved = Evaluation(configuration="c", max_wrong_calls=0.05, cases=cases)

    assert [case.name for case in narrowed(saved, None, ["good"]).cases] == ["good"]
