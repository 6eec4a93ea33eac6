import pytest

from reachnet.contracts.goal import GoalResult
from reachnet.contracts.ruling import Ruling
from reachnet_cli.results import present


@pytest.mark.parametrize(
    ("goal", "told"),
    [
        ("Explain leave", "Unresolved conflict: a.md (line 3) conflicts with b.pdf (p. 2)."),
        ("介绍年假", "冲突未解决：a.md（第 3 行）与 b.pdf（第 2 页）相互冲突。"),
    ],
)
def test_an_unresolved_conflict_names_no_ground(capsys, goal, told):
    reason = "a.md (line 3) conflicts with b.pdf (p. 2)."
    ruling = Ruling(
        kind="source_conflict", standard="precedence", decision="unresolved", reason=reason
    )

    present(GoalResult(id="g", goal=goal, state="completed", rulings=[ruling]), as_json=False)

    assert capsys.readouterr().err.strip() == told
