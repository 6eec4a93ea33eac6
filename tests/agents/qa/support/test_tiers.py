import pytest

from reachnet_agents.qa.support.statements import Statement, statements_of
from reachnet_agents.qa.support.tiers import crossed_tier
from tests.support.claims import judged

RETURNS = (
    "Orders returned within 30 days get a full refund. "
    "Orders returned after 30 days get store credit."
)
DELAYS = "A delay of up to 30 minutes costs 50 yuan, and a delay of over 30 minutes costs 200 yuan."
LATENESS = "迟到30分钟以内扣款50元；迟到超过30分钟扣款200元。"
REFUNDS = "30天内退货可全额退款。超过30天退货只能换取积分。"


def crossed(claim, evidence):
    return crossed_tier(Statement(claim), statements_of([evidence]))


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("You get a full refund for orders returned over 30 days later.", RETURNS),
        ("Orders returned within 30 days get store credit.", RETURNS),
        ("Being more than 30 minutes late costs 50 yuan.", DELAYS),
        ("迟到30分钟以内扣款200元。", LATENESS),
        ("迟到30分钟以上扣款50元。", LATENESS),
        ("超过30天退货可全额退款。", REFUNDS),
        ("Being over 30 minutes late costs 50 yuan.", LATENESS),
    ],
)
def test_one_tier_is_not_given_what_is_said_of_another(claim, evidence):
    assert judged(claim, evidence).verdict != "supported"
    assert crossed(claim, evidence).contradicts


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("You get a full refund on orders returned within 30 days.", RETURNS),
        ("You do not get a full refund for orders returned over 30 days later.", RETURNS),
        ("You get store credit for orders returned after 30 days.", RETURNS),
        ("After 30 days, returned orders get store credit.", RETURNS),
        ("A delay of 30 minutes or less costs 50 yuan.", DELAYS),
        ("Guests under 18 years may not enter.", "Guests over 18 years may enter."),
        ("迟到不超过30分钟扣款50元。", LATENESS),
        ("退货在30天内可全额退款。", REFUNDS),
        ("Being over 30 minutes late costs 200 yuan.", LATENESS),
    ],
)
def test_what_is_said_of_its_own_tier_stands(claim, evidence):
    assert crossed(claim, evidence) is None


def test_the_reason_names_both_tiers():
    reason = crossed("Being over 30 minutes late costs 50 yuan.", DELAYS).reason
    assert reason == "Its evidence says that of “up to 30 minutes”, not “over 30 minutes”."
