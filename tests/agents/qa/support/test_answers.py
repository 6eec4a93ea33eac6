import pytest

from tests.support.claims import judged

DOGS = "Can I bring my dog to the office?\n\nNo."
FAQ = (
    "Q: Can unused leave be carried over?\nA: No. It lapses in December.\n\n"
    "Q: Can I work from home?\nA: Yes."
)
TRAVEL = "Can I travel without approval? No."
CHINESE = "问：年假可以结转到下一年吗？\n答：不可以。\n\n问：可以在家办公吗？\n答：可以。"


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("Employees can bring dogs to the office.", DOGS),
        ("Dogs are allowed in the office.", DOGS),
        ("Unused leave can be carried over.", FAQ),
        ("You cannot work from home.", FAQ),
        ("You can travel without approval.", TRAVEL),
        ("年假可以结转到下一年。", CHINESE),
        ("不可以在家办公。", CHINESE),
    ],
)
def test_a_claim_that_the_answer_denies_is_contradicted(claim, evidence):
    assert judged(claim, evidence).verdict == "contradicted"


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("You cannot bring your dog to the office.", DOGS),
        ("Unused leave cannot be carried over.", FAQ),
        ("Unused leave lapses in December.", FAQ),
        ("You can work from home.", FAQ),
        ("You cannot travel without approval.", TRAVEL),
        ("年假不可以结转到下一年。", CHINESE),
        ("可以在家办公。", CHINESE),
    ],
)
def test_a_claim_that_follows_the_answer_is_supported(claim, evidence):
    assert judged(claim, evidence).verdict == "supported"


def test_the_question_may_be_a_heading():
    support = judged("Parking is free.", "No.", under="Is parking free?")
    assert support.reason == "Its evidence asks this, and answers no."


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("You must not wear a tie.", "Must I wear a tie? No."),
        ("You cannot park here.", "Can I park here? No, unless you have a permit."),
    ],
)
def test_a_no_is_not_made_into_a_ban_that_it_does_not_state(claim, evidence):
    assert not judged(claim, evidence).publishable


def test_a_no_for_now_bears_out_a_denial_for_now():
    evidence = "问：礼品卡是否支持退款？\n答：暂不支持。"
    assert judged("礼品卡暂不支持退款。", evidence).publishable
