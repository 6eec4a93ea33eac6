import pytest

from reachnet.text.markup import render


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("A **bold** [link](a.md) and `x*y`.", "A bold link and x*y."),
        ("One\n> two ![logo](a.png) <!-- hidden --> three[^1].", "One two three."),
        ("Run get <name> on <b>it</b> &amp; wait.", "Run get <name> on it & wait."),
        ("**注意：**请先\n备份。", "注意：请先备份。"),
        ('Install {{< param "version" >}} now.', "Install <version> now."),
        ("Use grid[i][j] and [the guide][1].", "Use grid[i][j] and the guide."),
    ],
)
def test_markup_becomes_the_words_that_a_reader_sees(quote, text):
    assert render(quote) == text


def test_rows_keep_their_cells_and_code_keeps_its_lines():
    assert render(r"| **a** | | b \| c |", "row") == "a | – | b|c"
    assert render("```yaml\n  a:\n    b: *c*\n  ```", "code") == "a:\n  b: *c*"


@pytest.mark.parametrize("markup", ["markdown", "rst"])
@pytest.mark.parametrize(
    "text",
    [
        "Boxes measure 5*3*2 metres.",
        "Fees are 10*2 or 20*3 dollars.",
        "Use a*b*c, (a+b)*(c+d)*(e+f) or 5%*3*2.",
        "It is x**2 + y**2.",
        "Call f(**kwargs) and g(**options).",
        "Call 138****1234 or 139****5678.",
        "Match *.py,*.md and /a/*/b/*/c.",
        "Sizes are 10~20~30.",
        "Edit __init__.py, __main__ and pkg/__about__.",
        "If a<b and c>d, match [^0-9].",
        "尺寸按长*宽*高填写。",
        "金额为单价*数量*折扣。",
        "箱子为5米*3米*2米。",
        "补贴为10元*3，或20元*2。",
        "奖金=底薪*绩效*在岗天数。",
        "按电压*电流*时间计算。",
    ],
)
def test_marks_that_belong_to_a_number_a_formula_or_a_name_stay(text, markup):
    assert render(text, markup=markup) == text


@pytest.mark.parametrize(
    ("quote", "text"),
    [
        ("必须在**10**天内提交**全部**发票。", "必须在10天内提交全部发票。"),
        ("必须在*10*天内，请*务必*提交，这是*重要*的。", "必须在10天内，请务必提交，这是重要的。"),
        ("每个*Pod*都有地址，员工*不得*外借。", "每个Pod都有地址，员工不得外借。"),
        ("It is **5*3*2** or *10* or **10**kg.", "It is 5*3*2 or 10 or 10kg."),
        ("__Bold__, _soft_, ***both***, **A**pp, *Pod*s.", "Bold, soft, both, App, Pods."),
        ("10<sup>3</sup> m<sup>2</sup> on the 1<sup>st</sup>", "10^3 m2 on the 1st"),
        ("5![times](x.png)3", "5 3"),
    ],
)
def test_emphasis_and_tags_go_without_making_another_number(quote, text):
    assert render(quote) == text
