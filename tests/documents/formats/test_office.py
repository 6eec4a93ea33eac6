import datetime
import io
import zipfile

import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from reachnet.documents.passages import quote_passage
from reachnet.text.locators import reason_in_language
from tests.support.files import read, shown, slides, word, workbook


def test_a_word_document_keeps_its_headings_lists_and_tables():
    def fill(document):
        document.sections[0].header.paragraphs[0].text = "Effective 1 March 2026"
        document.add_heading("Handbook", 0)
        document.add_heading("Travel", 1)
        document.add_paragraph("Book *early*.")
        document.add_paragraph("Keep receipts.", "List Bullet")
        document.add_paragraph("File a claim.", "List Number")
        table = document.add_table(3, 2)
        for place, text in enumerate(["Region", "Cap", "North", "500", "", "600"]):
            table.cell(*divmod(place, 2)).text = text
        table.cell(1, 0).merge(table.cell(2, 0))

    document = read("a.DOCX", word(fill))
    assert shown(document, "kind", "text") == [
        ("prose", "Book *early*."),
        ("bullet", "Keep receipts."),
        ("step", "File a claim."),
        ("header", "Region | Cap"),
        ("row", "North | 500"),
        ("row", "North | 600"),
    ]
    assert set(shown(document, "locator")) == {'section "Travel"'}
    assert document.passages[0].headings == ("Handbook", "Travel")
    assert document.date == datetime.date(2026, 3, 1)


def test_tracked_changes_read_as_accepted_and_the_save_time_is_no_date():
    changed = (
        f'<w:p {nsdecls("w")}><w:r><w:t xml:space="preserve">The cap is </w:t></w:r>'
        "<w:del><w:r><w:delText>400</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>500.</w:t></w:r></w:ins></w:p>"
    )
    document = read("a.docx", word(lambda each: each.element.body.insert(0, parse_xml(changed))))
    assert shown(document, "text", "locator") == [("The cap is 500.", "paragraph 1")]
    assert document.date is None


def test_slides_are_located_by_number_with_their_notes():
    def fill(deck):
        for title, body in [("Plan", "For the board"), ("Targets", "Grow 5%\nHire ten")]:
            slide = deck.slides.add_slide(deck.slide_layouts[len(deck.slides)])
            slide.shapes.title.text, slide.placeholders[1].text = title, body
        slide.notes_slide.notes_text_frame.text = "Hiring starts in May."

    document = read("a.pptx", slides(fill))
    assert shown(document, "kind", "text", "locator")[1:] == [
        ("bullet", "Grow 5%", "slide 2"),
        ("bullet", "Hire ten", "slide 2"),
        ("prose", "Hiring starts in May.", "slide 2"),
    ]
    assert document.passages[1].headings == ("Plan", "Targets")


def test_a_row_is_a_passage_with_its_column_names_and_the_number_that_excel_shows():
    def fill(book):
        sheet = book.add_worksheet("Prices")
        sheet.write("B2", "Price list")
        sheet.write_row("B4", ["Item", "Price", "Discount", "From"])
        sheet.write_row("B5", ["Desk", 300, 0.5])
        sheet.write("B7", "Chair")
        sheet.write("C7", 85.5, book.add_format({"num_format": "$#,##0.00"}))
        sheet.write("D7", 0.15, book.add_format({"num_format": "0%"}))
        sheet.write("E7", datetime.date(2026, 3, 1), book.add_format({"num_format": "d/m/yy"}))

    document = read("a.xlsx", workbook(fill))
    assert [quote_passage(document.text, each) for each in document.passages] == [
        ("Price list\nItem | Price | Discount | From\nDesk | 300 | 0.5 | –", "Prices row 5"),
        ("Item | Price | Discount | From\nChair | $85.5 | 15% | 2026-03-01", "Prices row 7"),
    ]
    assert document.passages[-1].headings == ("Prices", "Price list")
    assert document.date is None


def test_a_stray_cell_in_the_far_corner_is_refused_before_memory_is_taken():
    def fill(book):
        sheet = book.add_worksheet()
        sheet.write("A1", "Item")
        sheet.write("XFD1048576", "x")

    assert read("a.xlsx", workbook(fill)).problem.startswith("too large: over 20,000,000 cells")


def test_an_archive_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr("reachnet.documents.formats.packages.MAX_XML_BYTES", 2**20)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", " " * 2**21)
    assert read("a.docx", file.getvalue()).problem == "unpacks too large: over 1 MB; split it"


def test_an_encrypted_office_file_is_named_as_password_protected():
    content = b"\xd0\xcf\x11\xe0" + bytes(500) + "EncryptedPackage".encode("utf-16-le")
    assert read("a.xlsx", content).problem.startswith("password protected")


def test_a_formula_with_no_saved_value_is_named_and_a_bare_total_left_out():
    def fill(book):
        sheet = book.add_worksheet("Costs")
        for row, cells in enumerate([["Team", "Cost", "Tax"], ["Sales", 12], ["Total"]]):
            sheet.write_row(row, 0, cells)
        sheet.write_formula("C2", "=B2/5", value="")
        sheet.write_formula("B3", "=SUM(B2:B2)", value="")

    document = read("a.xlsx", workbook(fill))
    assert shown(document, "text") == ["Team | Cost | Tax", "Sales | 12 | (not calculated)"]
    assert document.problem.startswith("formulas in Costs have no saved value")
    assert reason_in_language(document.problem, "zh").startswith("Costs 中的公式")


def test_a_slide_of_two_labelled_columns_keeps_each_fact_under_its_label():
    def fill(deck):
        slide = deck.slides.add_slide(deck.slide_layouts[4])
        texts = ["Couriers", "Swift", "It takes 2 days.", "Cargo", "It takes 6 days."]
        for placeholder, text in zip(slide.placeholders, texts, strict=True):
            placeholder.text = text

    passages = read("a.pptx", slides(fill)).passages
    under = {each.headings[-1]: [span.text for span in each.spans] for each in passages}
    assert under == {"Swift": ["It takes 2 days."], "Cargo": ["It takes 6 days."]}


@pytest.mark.parametrize(
    ("lower", "expected"),
    [
        (("Post", "Drone"), {"Swift": "1.", "Cargo": "2.", "Post": "3.", "Drone": "4."}),
        (("Price", "Price"), {"Swift": "1. Price 3.", "Cargo": "2. Price 4."}),
    ],
)
def test_a_second_row_of_labels_names_other_things_unless_they_are_alike(lower, expected):
    def fill(deck):
        shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
        for top, row in enumerate([("Swift", "Cargo"), ("1.", "2."), lower, ("3.", "4.")]):
            for left, text in enumerate(row):
                shapes.add_textbox(left * 1000, top * 1000, 900, 900).text_frame.text = text

    passages = read("a.pptx", slides(fill)).passages
    under = {each.headings[-1]: " ".join(span.text for span in each.spans) for each in passages}
    assert under == expected
