import pytest

from reachnet_agents.qa.support.rows import crossed_column, crossed_row
from reachnet_agents.qa.support.statements import Statement, statements_of

LIMITS = "City | Limit in 2025\nParis | 200\nOslo | 300\nNew York | 400\nLyon | 200"
REVENUE = "地区 | 收入\n华北 | 1250\n华南 | 980"
GRADES = (
    "City | Staff limit | Manager limit\nBeijing | 500 yuan | 800 yuan\nWuhan | 350 yuan | 500 yuan"
)
YEARS = "项目 | 2024年 | 2025年\n收入 | 1250 | 1480"


def crossed(claim, evidence):
    stated, statements = Statement(claim), statements_of([evidence])
    return crossed_row(stated, statements) or crossed_column(stated, statements)


@pytest.mark.parametrize(
    ("claim", "evidence", "reason"),
    [
        ("The limit in Paris is 300.", LIMITS, "Its evidence says that of “Oslo”, not “Paris”."),
        ("华南收入为1250。", REVENUE, "Its evidence says that of “华北”, not “华南”."),
        ("2025年收入为1250。", YEARS, "Its evidence says that of “2024年”, not “2025年”."),
        (
            "The manager limit in Beijing is 500 yuan.",
            GRADES,
            "Its evidence says that of “Staff limit”, not “Manager limit”.",
        ),
    ],
)
def test_a_row_or_column_is_not_given_the_figure_of_another(claim, evidence, reason):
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
        ("The manager limit in Wuhan is 500 yuan.", GRADES),
        ("The manager limit in Beijing is above the 500 yuan for staff.", GRADES),
        ("2025年收入从1250增至1480。", YEARS),
    ],
)
def test_a_figure_of_a_row_that_the_claim_may_mean_stands(claim, evidence):
    assert crossed(claim, evidence) is None
