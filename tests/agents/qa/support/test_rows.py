import pytest

from reachnet_agents.qa.support.rows import crossed_row
from reachnet_agents.qa.support.statements import Statement, statements_of

LIMITS = "City | Limit in 2025\nParis | 200\nOslo | 300\nNew York | 400\nLyon | 200"
REVENUE = "地区 | 收入\n华北 | 1250\n华南 | 980"


def crossed(claim, evidence):
    return crossed_row(Statement(claim), statements_of([evidence]))


@pytest.mark.parametrize(
    ("claim", "evidence", "reason"),
    [
        ("The limit in Paris is 300.", LIMITS, "Its evidence says that of “Oslo”, not “Paris”."),
        ("华南收入为1250。", REVENUE, "Its evidence says that of “华北”, not “华南”."),
    ],
)
def test_a_row_is_not_given_the_figure_of_another(claim, evidence, reason):
    assert crossed(claim, evidence).reason == reason


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("In 2025, the limit in Paris is 200.", LIMITS),
        ("Paris allows 200 and Oslo 300.", LIMITS),
        ("Paris allows 200 and York 400.", LIMITS),
        ("The highest limit is 400.", LIMITS),
        ("During the fair, Paris allows 300.", f"{LIMITS}\n\nDuring the fair, all allow 300."),
        ("华南收入为980。", REVENUE),
    ],
)
def test_a_figure_of_a_row_that_the_claim_may_mean_stands(claim, evidence):
    assert crossed(claim, evidence) is None
