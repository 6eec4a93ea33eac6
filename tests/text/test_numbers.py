import pytest

from reachnet.text.numbers import numbers_in


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        ("41500000", ["41.5 million", "41,500,000", "4150万", "四千一百五十万", "４１５０万"]),
        ("25", ["25", "twenty-five", "二十五", "25.0"]),
        ("120000000", ["1.2亿", "1亿2000万", "one hundred and twenty million"]),
        ("-5", ["-5", "−5"]),
        ("1.2.3", ["v1.2.3"]),
        ("250", ["两百五", "二百五十", "2百5"]),
        ("205", ["两百零五"]),
        ("15000", ["一万五", "1万5", "1万5千"]),
        ("2500", ["两千五", "2千5百"]),
        ("3200000", ["三百二十万"]),
        ("2024", ["二零二四"]),
    ],
)
def test_spellings_of_one_number_agree(value, spellings):
    assert [numbers_in(spelling) for spelling in spellings] == [[value]] * len(spellings)


def test_a_range_has_no_negative_number():
    assert numbers_in("3-5 days") == ["3", "5"]


def test_a_digit_that_starts_another_number_does_not_end_the_last():
    assert numbers_in("贷款10万5年还清") == ["100000", "5"]
