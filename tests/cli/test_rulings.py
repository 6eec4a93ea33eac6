import pytest

from reachnet.contracts.goal import GoalResult
from reachnet.contracts.ruling import Ruling
from reachnet_cli.results import present


@pytest.mark.parametrize(
    ("goal", "told"),
    [("Explain leave", "Unresolved conflict: A or B."), ("介绍年假", "冲突未解决：A or B.")],
)
def test_an_unresolved_conflict_names_no_ground(capsys, goal, told):
    ruling = Ruling(
        kind="source_conflict", standard="precedence", decision="unresolved", reason="A or B."
    )

    present(GoalResult(id="g", goal=goal, state="completed", rulings=[ruling]), as_json=False)

    assert capsys.readouterr().err.strip() == told
