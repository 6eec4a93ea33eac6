import tomllib
from pathlib import Path

import pytest

from reachnet.contracts.intent import Size
from reachnet.memory.footprints import derive
from reachnet.memory.wishes import read_remark

FEEDBACK = tomllib.loads(Path(__file__).with_name("feedback.toml").read_text("utf-8"))
NOT_ASKED = [
    "In a word, great",
    "The PDF you cited is old",
    "The notice period is too long",
    "The opening hours are too short",
    "开放时间太短了",
    "not too short, not too long, just right",
    "Don't make it shorter",
    "不用再短了",
    "不错，简洁明了",
]


def applied(feedback):
    found = set()
    for rule in (each for each in derive(feedback, Size()) if each.confidence >= 0.7):
        stated = rule.form.model_dump(exclude_defaults=True)
        if (length := stated.pop("length", None)) is not None:
            stated |= {} if "share" in length else length
            found |= {"shorter"} if "share" in length else set() if length else {"longer"}
        found |= {f"{k}={','.join(v) if isinstance(v, list) else v}" for k, v in stated.items()}
    return found


@pytest.mark.parametrize("feedback", FEEDBACK["nothing"] + NOT_ASKED)
def test_remarks_praise_and_negated_wishes_apply_no_rule(feedback):
    assert applied(feedback) == set()


@pytest.mark.parametrize(("feedback", "rule"), FEEDBACK["rules"].items())
def test_a_request_for_a_form_applies_its_rule(feedback, rule):
    assert applied(feedback) == {rule}


@pytest.mark.parametrize("feedback", ["Why is this in English?", "为什么是英文？"])
def test_a_guess_waits_for_approval(feedback):
    [rule] = derive(feedback, Size())

    assert (rule.form.language, rule.confidence) == ("zh", 0.5)


@pytest.mark.parametrize(
    ("feedback", "unmet"),
    [
        ("at least five sentences", ["minimum"]),
        ("300 words or more", ["minimum"]),
        ("至少写五百字", ["minimum"]),
        ("always in German", ["other_language"]),
        ("never more than three sentences", []),
    ],
)
def test_a_wish_that_cannot_be_met_is_known(feedback, unmet):
    assert read_remark(feedback).unmet == unmet


def test_one_sentence_is_singular():
    assert [rule.text for rule in derive("in one sentence", Size())] == ["at most 1 sentence"]
