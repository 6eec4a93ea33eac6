from datetime import date

import pytest

from reachnet.text.named_days import named_days

WEDNESDAY = date(2027, 1, 6)


def days(text, is_ahead=True):
    return [day.isoformat() for *_, day in named_days(text, WEDNESDAY, is_ahead)]


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("tomorrow", "2027-01-07"),
        ("the day after tomorrow", "2027-01-08"),
        ("大后天", "2027-01-09"),
        ("改成周五", "2027-01-08"),
        ("on Monday", "2027-01-11"),
        ("next Monday", "2027-01-11"),
        ("Friday next week", "2027-01-15"),
        ("下周三", "2027-01-13"),
        ("Friday, March 5", "2027-03-05"),
        ("the 12th of February", "2027-02-12"),
        ("2月14号", "2027-02-14"),
    ],
)
def test_a_day_is_read(text, day):
    assert days(text) == [day]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("next Friday", ["2027-01-08", "2027-01-15"]),
        ("Wednesday", ["2027-01-06", "2027-01-13"]),
        ("January 2", ["2027-01-02", "2028-01-02"]),
    ],
)
def test_a_day_with_two_readings_gives_both(text, readings):
    assert days(text) == readings


def test_for_a_lookup_it_may_be_past():
    assert days("Friday", is_ahead=False) == ["2027-01-01", "2027-01-08"]


@pytest.mark.parametrize(
    "text",
    [
        "every Friday",
        "a week from tomorrow",
        "March 3 next year",
        "明年3月5日",
        "February 30",
        "2 may be enough",
        "from Monday to Friday",
    ],
)
def test_what_could_be_misread_is_not_read(text):
    assert days(text) == []
