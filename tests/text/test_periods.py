from datetime import date, timedelta

import pytest

from reachnet.text.periods import periods
from reachnet_agents.worker.arguments.shapes import dates

TODAY = date(2027, 1, 4)  # A Monday


def read(text, today=TODAY):
    return [value for _, _, value in periods(text, today, dates(text))]


@pytest.mark.parametrize(
    ("wordings", "days"),
    [
        (
            "Last quarter's refunds|the previous quarter|上季度华东|上个季度|上一季度"
            "|Q4|Q4 2026|2026 Q4"
            "|2026Q4|last year's Q4|the fourth quarter of last year|the last quarter of 2026|去年Q4"
            "|2026年第四季度|去年四季度|2026年4季度|October to December|2026年10月到12月|10月至12月"
            "|between October and December 2026"
            "|from 2026-10-01 to 2026-12-31|2026-10-01/2026-12-31",
            "2026-10-01/2026-12-31",
        ),
        ("the quarter before last|上上季度|上上个季度|Q3, 2026|第三季度", "2026-07-01/2026-09-30"),
        ("this quarter|本季度|这个季度|Q1|今年一季度", "2027-01-01/2027-03-31"),
        (
            "last month|上个月|上月|查一下上个月|December|Dec 2026|2026-12|去年12月份|十二月",
            "2026-12-01/2026-12-31",
        ),
        ("February 2024|2024年2月", "2024-02-01/2024-02-29"),
        ("May I have May's refunds|may 2026|May last year", "2026-05-01/2026-05-31"),
        ("last year|in 2026|去年的退款|2026年|2026年度|上年度", "2026-01-01/2026-12-31"),
        ("the year before last|前年", "2025-01-01/2025-12-31"),
        ("the first half of 2026|H1 2026|去年上半年|Q1-Q2 2026", "2026-01-01/2026-06-30"),
        ("November to February 2026|2025年11月至2月", "2025-11-01/2026-02-28"),
        ("last week|上周|上个星期", "2026-12-28/2027-01-03"),
        ("yesterday|昨天|2027-01-03|January 3, 2027", "2027-01-03/2027-01-03"),
        ("over the last 30 days|最近30天|近 30 天", "2026-12-06/2027-01-04"),
        ("the past three months|过去三个月", "2026-10-05/2027-01-04"),
        ("the last two quarters|最近两个季度", "2026-07-01/2026-12-31"),
        ("since November|11月以来|去年11月至今", "2026-11-01/2027-01-04"),
        ("year to date|this year so far|今年以来", "2027-01-01/2027-01-04"),
    ],
)
def test_each_wording_gives_its_days(wordings, days):
    for text in wordings.split("|"):
        assert read(text) == [days], text


def test_last_quarter_is_right_on_every_day():
    quarters = ["10-01/{}-12-31", "01-01/{}-03-31", "04-01/{}-06-30", "07-01/{}-09-30"]
    for today in (date(2027, 12, 1) + timedelta(n) for n in range(400)):
        year = today.year - (today.month <= 3)
        expected = f"{year}-{quarters[(today.month - 1) // 3].format(year)}"
        assert read("last quarter", today) == read("上季度", today) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        *("before March 2026", "the end of last month", "early 2026", "fiscal 2026", "FY2026"),
        *("March 5", "5 March", "3月5日", "上个月底", "去年同期", "2026年以前", "上周三", "大前年"),
        *("ORD-2024-8899", "over 2000 yuan", "2000元以上", "you may go", "Q5", "2026年13月"),
        *("2026-12-31 to 2026-01-01", "the last 9999 years", "the same quarter last year"),
        *("the first week of March", "Q3 next year", "明年3月", "2026-02-30", "三个月"),
    ],
)
def test_what_is_only_partly_understood_gives_nothing(text):
    assert read(text) == []


def test_two_periods_are_not_merged():
    assert len(read("Q1 2026 and Q3 2026")) == 2
