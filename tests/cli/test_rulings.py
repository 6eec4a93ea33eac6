from typing import get_args

import pytest

from reachnet.contracts.goal import GoalResult
from reachnet.contracts.ruling import Ruling, RulingDecision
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


@pytest.mark.parametrize("decision", get_args(RulingDecision))
def test_every_decision_has_a_chinese_name(capsys, decision):
    ruling = Ruling(kind="draft", standard="长度", decision=decision, reason="太长。")

    present(GoalResult(id="g", goal="介绍年假", state="completed", rulings=[ruling]), as_json=False)

    assert not any(letter.isascii() and letter.isalpha() for letter in capsys.readouterr().err)
