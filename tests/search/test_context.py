"""What must be quoted beside a sentence or a row, lest it mislead."""

import pytest

from reachnet.documents.passages import quote_passage
from reachnet.search.excerpts import excerpts_of
from reachnet.search.subquestions import parts_of
from reachnet.text.rows import states_unit
from tests.support.files import read, slides, word

TABLE = "| Team | Cost |\n|-|-|\n| Sales | 12 |\n"
ROW = ("Team | Cost", "Sales | 12")


def excerpts(name, content):
    found = (each for passage in read(name, content).passages for each in excerpts_of(passage))
    return list(dict.fromkeys(tuple(span.text for span in each.spans) for each in found))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Q: Pets?\nA: No.\n\nQ: Bikes?\nA: No.",
            [("Q: Pets?", "A: No."), ("Q: Bikes?", "A: No.")],
        ),
        ("问：试用期多长？\n答：三个月。", [("问：试用期多长？", "答：三个月。")]),
        ("**Cheques?**\n\nYes\n\n**Cash?**\nNever.", [("Cheques?", "Yes"), ("Cash?", "Never.")]),
        ("Q1. Pets\nA: No\nQ2. Cars\nA: Yes", [("Q1. Pets", "A: No"), ("Q2. Cars", "A: Yes")]),
        ("Q: It broke. What now?\nA: Call.", [("Q: It broke.", "What now?", "A: Call.")]),
        ("1. Is it free?\n\nOnly on Mondays.", [("Is it free?", "Only on Mondays.")]),
        ("Q: Is it free?\nA: No.\n\nQ: Is it open?\n\n~~Yes.~~", [("Q: Is it free?", "A: No.")]),
        ("- Who came?\n- Who left?", [("Who came?",), ("Who left?",)]),
    ],
)
def test_a_question_is_quoted_with_its_answer(text, expected):
    assert excerpts("a.md", text) == expected


def test_an_answer_brings_the_list_that_it_announces():
    found = excerpts("a.md", "What is due?\n\nSend these:\n\n- a photo")
    assert found[0] == ("What is due?", "Send these:", "a photo")


def test_no_passage_ends_between_a_question_and_its_answer():
    text = "".join(f"Is room {n} free?\n\nOnly on day {n} of each month.\n\n" for n in range(200))
    assert excerpts("a.md", text) == [
        (f"Is room {n} free?", f"Only on day {n} of each month.") for n in range(200)
    ]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.csv", "Costs (in thousands)\nTeam,Cost\nSales,12", ("Costs (in thousands)", *ROW)),
        ("a.csv", "费用\n单位：万元\nTeam,Cost\nSales,12", ("单位：万元", *ROW)),
        ("a.csv", "Team,Cost\nSales,12\nAll figures in USD", ("All figures in USD", *ROW)),
        ("a.md", f"## Costs ($m)\n\n{TABLE}", ("Costs ($m)", *ROW)),
        ("a.md", f"In\u00a0millions\n\n{TABLE}", ("In millions", *ROW)),
        ("a.md", f"{TABLE}\n*Amounts in EUR*", (*ROW, "Amounts in EUR")),
        (
            "a.html",
            "<h2>In £000</h2><table><tr><th>Team<th>Cost<tr><td>Sales<td>12",
            ("In £000", *ROW),
        ),
    ],
)
def test_a_row_is_quoted_with_its_tables_unit(name, text, expected):
    assert excerpts(name, text) == [expected]


def test_a_title_that_a_note_parts_from_its_table_is_no_answer_by_itself():
    found = excerpts("a.csv", "Costs ($m)\nThese are drafts.\nTeam,Cost\nSales,12")
    assert found == [("These are drafts.",), ("Costs ($m)", *ROW)]


def test_a_unit_reaches_the_last_row_of_a_long_table_and_not_the_next_table():
    rows = "".join(f"| Team {n} | {n} |\n" for n in range(600))
    text = f"In millions\n\n{TABLE}{rows}\nStaff\n\n| Team | Heads |\n|-|-|\n| Sales | 3 |\n"
    assert excerpts("a.md", text)[-2:] == [
        ("In millions", "Team | Cost", "Team 599 | 599"),
        ("Team | Heads", "Sales | 3"),
    ]
    assert quote_passage(text, read("a.md", text).passages[1])[0].startswith("| Team ")
    assert "millions" not in quote_passage(text, read("a.md", text).passages[1])[0]


@pytest.mark.parametrize(
    "text", ["It is used in thousands of homes.", "It costs USD 5.", "工作单位：一部", "In Europe"]
)
def test_a_mention_is_no_unit(text):
    assert not states_unit(text)


@pytest.mark.parametrize(
    ("title", "date", "rule"),
    [
        ("考勤管理制度", "生效日期：2026年3月1日", "每周工作五天。"),
        ("Information Security and Use Policy", "Effective 1 March 2026", "Screens lock."),
    ],
)
def test_a_title_and_its_date_are_not_one_sentence(title, date, rule):
    def fill(document):
        document.add_paragraph(f"{title}\n{date}", "Title")
        document.add_paragraph(rule)

    for name, content in [
        ("a.txt", f"{title}\n{date}\n\n{rule}"),
        ("a.txt", f"{title}\n{date}\n{rule}"),
        ("a.docx", word(fill)),
    ]:
        [passage] = read(name, content).passages
        assert passage.headings == (title,)
        assert [(each.focus.text, each.is_dateline) for each in excerpts_of(passage)] == [
            (date, True),
            (rule, False),
        ]


def test_a_first_slide_like_the_others_does_not_head_them():
    def fill(deck):
        for name in ("Falcon", "Heron"):
            slide = deck.slides.add_slide(deck.slide_layouts[1])
            slide.shapes.title.text, slide.placeholders[1].text = name, "Due in May"

    passages = read("a.pptx", slides(fill)).passages
    assert [each.headings for each in passages] == [("Falcon",), ("Heron",)]


def test_a_compared_things_facts_are_those_under_its_nearest_heading():
    falcon, heron = parts_of("Compare Project Falcon and Project Heron")
    headings = ("Project Falcon", "Project Heron", "Dates")
    assert falcon.is_of_a_rival(headings, "Due in May")
    assert not heron.is_of_a_rival(headings, "Due in May")
    assert not falcon.is_of_a_rival(headings, "It follows Project Falcon.")
