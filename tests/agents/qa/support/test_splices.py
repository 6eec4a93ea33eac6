import pytest

from tests.support.claims import fault_of

LIBRARY = "图书馆周二至周日9点到18点开放，周一闭馆。"
CANTEEN = "食堂周一供应面条，周五供应饺子。"
TERM = "报名于3月1日开始。考试在4月20日举行，5月6日公布成绩。"


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("图书馆周二闭馆。", LIBRARY),
        ("图书馆周日闭馆。", LIBRARY),
        ("图书馆周一开放。", LIBRARY),
        ("食堂周一供应饺子。", CANTEEN),
        ("4月20日公布成绩。", TERM),
    ],
)
def test_a_date_is_not_given_what_is_said_of_another(claim, evidence):
    assert fault_of(claim, evidence).contradicts


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("图书馆周一闭馆。", LIBRARY),
        ("图书馆周日开放。", LIBRARY),
        ("图书馆周一不开放。", LIBRARY),
        ("食堂周五供应饺子。", CANTEEN),
        ("食堂周五供应饺子。", "食堂周一供应面条，周五饺子。"),
        ("成绩于5月6日公布。", TERM),
    ],
)
def test_what_is_said_of_its_own_date_stands(claim, evidence):
    assert fault_of(claim, evidence) is None
