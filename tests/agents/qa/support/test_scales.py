import pytest

from tests.support.claims import fault_of, judged

ROWS = "Region | Revenue | Headcount\nNorth | 1,250 | 40\nSouth | 980 | 31"
TITLED = f"Figures in thousands of dollars\n\n{ROWS}"
CHINESE = "单位：万元\n\n地区 | 收入 | 人数\n华北 | 1250 | 40\n华南 | 980 | 31"


@pytest.mark.parametrize(
    ("evidence", "under"),
    [
        (TITLED, ""),
        (f"{ROWS}\n\nAll amounts are in thousands.", ""),
        (ROWS.replace("Revenue", "Revenue ($000)"), ""),
        (ROWS, "Results (in thousands)"),
    ],
    ids=["title", "note", "column", "heading"],
)
def test_a_cell_is_read_at_the_scale_that_its_table_states(evidence, under):
    assert judged("North had revenue of $1,250.", evidence, under).verdict != "supported"
    assert judged("North had revenue of $1.25 million.", evidence, under).verdict == "supported"


@pytest.mark.parametrize(
    ("claim", "is_true"),
    [
        ("华北收入为1250万元。", True),
        ("华北人数为40人。", True),
        ("华北收入为1250元。", False),
        ("华北收入为1250亿元。", False),
        ("华北人数为40万人。", False),
    ],
)
def test_a_chinese_unit_scales_the_amounts_and_not_the_counts(claim, is_true):
    assert (judged(claim, CHINESE).verdict == "supported") is is_true


def test_a_row_is_still_quoted_and_shown_as_it_is_written():
    assert judged("North | 1,250 | 40", TITLED).is_quote
    assert judged("North had revenue of $1,250.", TITLED).closest.text == "North | 1,250 | 40"


def test_a_table_with_no_scale_holds_no_millions():
    assert "1250000" in fault_of("North had revenue of $1.25 million.", ROWS).reason
