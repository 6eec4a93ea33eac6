import datetime

import pytest
from docx.enum.style import WD_STYLE_TYPE

from reachnet.search.excerpts import excerpts_of
from tests.support.files import Stroke, Text, pdf, read, shown, slides, word, workbook


def said(document):
    excerpts = (each for passage in document.passages for each in excerpts_of(passage))
    return [each.focus.text for each in excerpts]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.md", "It is ~~60~~ 14 days.\n\n~~Shipping is free.~~", ["It is 14 days."]),
        ("a.md", "Pay now. ~~It is free. Always.~~ Ask us.", ["Pay now.", "Ask us."]),
        ("a.md", "补贴为~~15~~20元。~~含晚餐。~~", ["补贴为20元。"]),
        ("a.md", "It is <del>6</del><ins>4</ins> days <s>or so</s>.", ["It is 4 days."]),
        ("a.md", "<del>\n\nIt is free.\n\nAlways.\n\n</del>\n\nPay now.", ["Pay now."]),
        ("a.md", "- ~~Free tea~~\n- Paid tea", ["Paid tea"]),
        ("a.md", "|A|B|\n|-|-|\n|~~x~~|~~1~~|\n|y|~~1~~ 2|", ["y | 2"]),
        ("a.md", "Type `~~x~~` for that.", ["Type ~~x~~ for that."]),
        ("a.md", "国内3~~5天，国外7~~10天。", ["国内3~~5天，国外7~~10天。"]),
        ("a.txt", "It is ~~60~~ 14 days.", ["It is 14 days."]),
        ("a.rst", "It is :del:`60` 14 days.", ["It is 14 days."]),
        ("a.html", "<p>It is <s>9</s><strike>8</strike><del>6</del> 4.</p>", ["It is 4."]),
        ("a.html", '<p style="text-decoration: line-through">Free.</p><p>Pay.</p>', ["Pay."]),
        (
            "a.html",
            "<style>/* a */ .c1, b.old {color: red; text-decoration: line-through}"
            ".done .c2 {text-decoration: line-through}</style>"
            '<p>It is <i class="c0 c1">9</i><b class="old">8</b> <i class="old c2">4</i>.</p>',
            ["It is 4."],
        ),
    ],
)
def test_struck_text_is_never_quoted(name, text, expected):
    assert said(read(name, text)) == expected


def test_a_struck_date_does_not_date_its_document():
    document = read("a.md", "Effective ~~1 March 2024~~ 1 May 2026\n\nPay now.")
    assert document.date == datetime.date(2026, 5, 1)


def test_word_strikes_once_twice_or_by_a_style():
    def fill(document):
        document.styles.add_style("Gone", WD_STYLE_TYPE.CHARACTER).font.strike = True
        paragraph = document.add_paragraph("It is ")
        paragraph.add_run("60 ").font.strike = True
        paragraph.add_run("50 ").font.double_strike = True
        paragraph.add_run("40 ", "Gone")
        paragraph.add_run("14 days.").font.strike = False

    assert said(read("a.docx", word(fill))) == ["It is 14 days."]


def test_a_slide_loses_its_struck_runs():
    def fill(deck):
        body = deck.slides.add_slide(deck.slide_layouts[1]).placeholders[1].text_frame
        for text, strike in [("It is ", "noStrike"), ("60 ", "sngStrike"), ("14.", "noStrike")]:
            run = body.paragraphs[0].add_run()
            run.text = text
            run.font._element.set("strike", strike)

    assert said(read("a.pptx", slides(fill))) == ["It is 14."]


def test_a_sheet_loses_struck_cells_and_struck_words():
    def fill(book):
        sheet, struck = book.add_worksheet(), book.add_format({"font_strikeout": True})
        sheet.write_row("A1", ["Item", "Price"])
        sheet.write_row("A2", ["Lamp", 30])
        sheet.write_row("A3", ["Desk", 300], struck)
        sheet.write("A4", "Chair")
        sheet.write_rich_string("B4", struck, "90 ", "85")

    assert said(read("a.xlsx", workbook(fill))) == ["Lamp | 30", "Chair | 85"]


@pytest.mark.parametrize(
    ("stroke", "expected"),
    [
        (Stroke(89, 111, 703), "It is 14 days."),
        (Stroke(89, 111, 699), "It is 6000 14 days."),  # An underline.
        (Stroke(20, 500, 703), "It is 6000 14 days."),  # A chart's grid.
    ],
)
def test_a_line_through_a_pdfs_words_strikes_them(stroke, expected):
    document = read("a.pdf", pdf([Text("It is 6000 14 days."), stroke]))
    assert shown(document, "text") == [expected]
