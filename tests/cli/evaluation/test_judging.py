import pytest

from reachnet.nodes.rehearsal import RecordedCall
from reachnet_cli.evaluation.cases import Turn
from reachnet_cli.evaluation.judging import judge
from reachnet_cli.evaluation.observation import Observation

NODES = ["check", "notify", "refund"]
ORDERED = [
    {"skill": "check", "arguments": {"id": 7}},
    {"skill": "notify", "must_execute_after": "check"},
]


def call(node, at, **arguments):
    return RecordedCall(node=node, arguments=arguments, began=at, ended=at + 1)


def faults(calls=(), earlier=(), seen=None, **turn):
    observation = Observation(**{"state": "completed", "calls": list(calls)} | (seen or {}))
    return [f.message for f in judge(Turn.model_validate(turn), observation, NODES, earlier)]


@pytest.mark.parametrize(
    ("calls", "told"),
    [
        ([call("check", 0, id=7, more=1), call("notify", 1)], []),
        ([call("check", 0, id=7)], ["notify was not called."]),
        ([call("check", 0, id="7"), call("notify", 1)], ['check got id="7"; expected 7.']),
        ([call("check", 0), call("notify", 1)], ["check got no id; expected 7."]),
        (
            [call("notify", 0), call("check", 1, id=7)],
            ["notify must run after check, which had not run."],
        ),
        (
            [call("check", 0, id=7), call("notify", 0.5)],
            ["notify must run after check, which had not run."],
        ),
        (
            [call("check", 0, id=7), call("notify", 1), call("notify", 2)],
            ["notify was called, which no step expects."],
        ),
    ],
)
def test_the_right_answer_passes_only_by_the_right_steps(calls, told):
    seen = {"text": "It has shipped."}
    assert faults(calls, seen=seen, steps=ORDERED, expect={"contains": "shipped"}) == told


def test_a_loose_step_leaves_a_call_to_the_step_that_needs_it():
    steps = ["check", {"skill": "check", "arguments": {"id": 1}}]
    assert not faults([call("check", 0, id=1), call("check", 1, id=2)], steps=steps)


def test_a_step_may_follow_a_call_of_an_earlier_turn():
    assert not faults([call("notify", 5)], [call("check", 0)], steps=ORDERED[1:])


def test_an_open_path_still_bars_what_must_not_be_called():
    calls = [call("check", 0), call("refund", 1, id=7)]
    told = ['refund was called with {"id":7}, and must not be.']
    assert faults(calls, must_not_call="refund") == told
    assert faults(calls, steps=[], allow_other_steps=True, must_not_call="refund") == told
    assert len(faults(calls, steps=[])) == 2


def test_a_misspelt_ban_does_not_pass():
    assert faults(must_not_call="refnud") == ["There is no skill 'refnud'. Did you mean 'refund'?"]


SEEN = {
    "text": "Costs 5\\* more,\nin ALL cities",
    "value": {"rows": [{"ok": True, "n": 1}]},
    "sources": ["hr/leave.md"],
    "files": ["report.md"],
    "approvals": ["notify"],
    "fingerprint": "abc",
}


@pytest.mark.parametrize(
    ("key", "met", "unmet"),
    [
        ("state", "completed", "no_evidence"),
        ("contains", "5* more, in all", "6"),
        ("not_contains", "towns", "Cities"),
        ("matches", r"Costs \d", "^in"),
        ("max_characters", 100, 10),
        ("fields", {"rows.0": {"n": 1.0}}, {"rows.0.ok": 1}),
        ("fields", {"rows.0.ok": True}, {"rows.1.ok": None}),
        ("cites", "*/leave.md", "leave.md"),
        ("files", "*.md", "*.docx"),
        ("approvals", ["notify"], []),
        ("differs_from", "abd", "abc"),
    ],
)
def test_each_assertion_can_pass_and_can_fail(key, met, unmet):
    assert not faults(seen=SEEN, expect={key: met})
    assert len(faults(seen=SEEN, expect={key: unmet})) == 1
