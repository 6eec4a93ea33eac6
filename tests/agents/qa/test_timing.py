from datetime import date

import pytest

from reachnet_agents.qa.conflicts.assertions import Assertion
from reachnet_agents.qa.conflicts.timing import time_asked, timing_of

TODAY = date(2026, 6, 15)


@pytest.mark.parametrize(
    ("goal", "days"),
    [
        ("What was the allowance in 2024?", "2024-01-01/2024-12-31"),
        ("What is the 2024 allowance?", "2024-01-01/2024-12-31"),
        ("What was the fee as of 2024?", "2024-01-01/2024-12-31"),
        ("How many staff were hired in 2020?", "2020-01-01/2020-12-31"),
        ("What was the fee on 3 March 2024?", "2024-03-03/2024-03-03"),
        ("What was the fee before 2025?", "2024-12-31/2024-12-31"),
        ("What was the fee last year?", "2025-01-01/2025-12-31"),
        ("2024年3月的餐补是多少？", "2024-03-01/2024-03-31"),
        ("2025年之前的餐补是多少？", "2024-12-31/2024-12-31"),
        ("去年的餐补是多少？", "2025-01-01/2025-12-31"),
    ],
)
def test_the_time_that_a_goal_asks_about_is_read(goal, days):
    asked = time_asked(goal, TODAY)
    assert f"{asked.first}/{asked.last}" == days


@pytest.mark.parametrize(
    "goal",
    [
        "What is the price in July?",
        "What is the price for 2000 users?",
        "How do I install Office 2019?",
        "What does ISO 9001:2015 require?",
        "Is the 2023 policy still valid?",
        "How much leave do staff hired in 2020 get?",
        "I was hired in 2020. How much leave do I get?",
        "2020年入职的员工有几天年假？",
        "2023年的办法现在还有效吗？",
    ],
)
def test_a_year_in_a_name_a_count_or_a_life_asks_about_no_past(goal):
    assert time_asked(goal, TODAY) is None


@pytest.mark.parametrize(
    ("quote", "dated", "timing"),
    [
        ("The fee is $5.", "2023-03-01", "in_force"),
        ("The fee is $5.", "2024-07", "meanwhile"),
        ("The fee is $5.", "2025", "later"),
        ("The fee is $5.", None, None),
        ("The fee in 2024 was $5.", "2025-02-01", "in_force"),
    ],
)
def test_a_statement_is_placed_by_its_date_unless_it_names_the_year(quote, dated, timing):
    asked = time_asked("What was the fee in 2024?", TODAY)
    assert timing_of(Assertion(quote), dated, asked) == timing
