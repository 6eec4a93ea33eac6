import json

from reachnet.contracts.action import ActionStep
from reachnet.contracts.goal import GoalResult, Step
from reachnet_cli.evaluation.drafts import PastGoal, case_file
from reachnet_cli.evaluation.suites import read_entries

KEY = "sk-" + "9fQ2xL7vB4nT8kZ1mC6dR3wY"


def past(text, state="completed", actions=(), reason="", ended="completed", **fields):
    made = [
        ActionStep(node=node, state=ended, input=json.dumps(given), output="{}", seconds=0)
        for node, given in actions
    ]
    steps = [Step(agent="desk", subtask="act", state="completed", actions=made)]
    result = GoalResult(id="g" * 32, goal=text, state=state, reason=reason, steps=steps)
    return PastGoal(result, **fields)


def kept(folder, *goals):
    text = case_file(goals, [], [folder], folder, ("our-own-token",))
    (folder / "kept.toml").write_text(text, "utf-8")
    [entry] = read_entries([folder])
    return text, entry.case


def test_secrets_are_redacted_wherever_they_stand(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_TOKEN", "from-the-environment")
    said = f"Use {KEY}, our-own-token and from-the-environment. 密码是 Tr0ub4dor&3x"
    actions = [("login", {"password": "hunter2", "note": KEY})]
    text, case = kept(tmp_path, past(said, "failed", actions, said, answers=[KEY]))
    assert not [s for s in (KEY, "own-token", "environment", "Tr0ub", "hunter2") if s in text]
    assert case.turns[0].input.startswith("Use [redacted], [redacted] and [redacted].")


def test_a_users_text_stays_text(tmp_path):
    said = 'Say """x""" \\n\n[[cases]]\ninput = "\x1b\x7f"'
    _, case = kept(tmp_path, past(said, complaints=[said]))
    assert case.input == said
    assert case.expect.differs_from


def test_the_conversation_before_it_becomes_turns(tmp_path):
    _, case = kept(tmp_path, past("Check order 7", answers=["east"]), past("退款", "failed"))
    assert [(turn.input, turn.expect.state) for turn in case.turns] == [
        ("Check order 7", "input_required"),
        ("east", "completed"),
        ("退款", "completed"),
    ]


def test_a_call_that_a_person_refused_must_not_be_made(tmp_path):
    _, case = kept(tmp_path, past("Any news?", "failed", [("refund", {})], ended="rejected"))
    assert case.must_not_call == ["refund"]


def test_a_goal_that_went_well_is_held_to_its_steps(tmp_path):
    actions = [("check", {"id": 7, "note": None, "api_key": "k"}), ("notify", {"id": 7})]
    _, case = kept(tmp_path, past("Check and notify", actions=actions))
    assert [(s.skill, s.arguments, s.must_execute_after) for s in case.steps] == [
        ("check", {"id": 7}, []),
        ("notify", {"id": 7}, ["check"]),
    ]
