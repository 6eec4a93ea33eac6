import json

import pytest

from tests.support.files import read, shown

CLEAN = "Item,Price\n椅子,85\nDesk,300\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ", ").encode("gbk"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        CLEAN.replace("Desk", "\x1b[32mDe\0sk\x1b[0m"),
        "Prices, as agreed\n\n" + CLEAN.replace(",", ";"),
        "Prices,,,\n,,,\n,Item,Price,\n,椅子,85,\n,,,\n,Desk,300,\n",
    ],
)
def test_tables_as_people_save_them_read_like_clean_ones(content):
    assert shown(read("A.CSV", content), "kind", "text")[-3:] == [
        ("header", "Item | Price"),
        ("row", "椅子 | 85"),
        ("row", "Desk | 300"),
    ]


def test_decimal_commas_are_not_delimiters():
    assert shown(read("a.csv", "Item;Price\nDesk;3,50\nPen;1,20"), "text")[1] == "Desk | 3,50"


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    document = read("a.csv", 'Item,Note\nDesk,"two\nlines | here"\n\nPen,blue\n')
    assert shown(document, "text", "locator")[1:] == [
        ("Desk | two lines|here", "row 2"),
        ("Pen | blue", "row 4"),
    ]


def test_a_second_table_has_its_own_column_names():
    document = read("a.csv", "Item,Price\nDesk,300\n\nCity,Cap\nOslo,900\n")
    assert [span.text for span in document.passages[-1].spans] == ["City | Cap", "Oslo | 900"]


@pytest.mark.parametrize(
    ("top", "header"),
    [
        ("Item,Price,Tax\n,EUR,%", "Item | Price EUR | Tax %"),
        ("Item,Cost,\n,Net,Tax", "Item | Cost Net | Cost Tax"),
    ],
)
def test_a_header_of_two_rows_gives_one_name_to_each_column(top, header):
    assert shown(read("a.csv", f"{top}\nDesk,300,5\n"), "text") == [header, "Desk | 300 | 5"]


def test_a_first_row_of_figures_is_not_taken_for_column_names():
    assert shown(read("a.csv", "Desk,300\nPen,2\n"), "kind") == ["row", "row"]


def test_a_cell_too_long_to_quote_in_its_row_follows_it():
    essay = "It works well. " * 150 + "Buy it."
    document = read("a.csv", f"Item,Review\nDesk,{essay}\n")
    assert shown(document, "text", "locator")[1:] == [("Desk | …", "row 2"), (essay, "row 2")]


def test_a_quotation_mark_that_is_never_closed_is_reported():
    assert "row 2 is never closed" in read("a.csv", 'Item,Price\n"Desk,300\nPen,2\n').problem


def test_json_records_are_rows_and_other_values_are_stated():
    items = [{"name": "Desk", "size": {"width": 2}}, {"name": "Pen", "tags": ["a", "b"]}]
    document = read(
        "a.json", json.dumps({"title": "Stock", "updated": "2026-03-01", "items": items})
    )
    assert shown(document, "text", "locator")[1:] == [
        ("updated: 2026-03-01", "top level"),
        ("name | size.width", "items record 1"),
        ("Desk | 2", "items record 1"),
        ("name | tags", "items record 2"),
        ("Pen | a, b", "items record 2"),
    ]
    assert (document.passages[-1].headings, str(document.date)) == (
        ("Stock", "items"),
        "2026-03-01",
    )


def test_a_bad_line_of_json_lines_is_named_and_the_rest_are_read():
    document = read("a.jsonl", '{"fee": 1.50}\n{"fee":\n\n{"fee": 2}\n')
    assert shown(document, "text", "locator")[1:] == [("1.50", "line 1"), ("2", "line 4")]
    assert document.problem == "damaged: not valid JSON at line 2; the valid lines were read"


def test_broken_json_is_named_with_its_line():
    assert read("a.json", '{\n"fee": 1,\nx}').problem == "damaged: not valid JSON at line 3"


def test_a_table_of_too_many_rows_is_refused(monkeypatch):
    monkeypatch.setattr("reachnet.documents.formats.outline.MAX_BLOCKS", 2)
    assert read("a.csv", CLEAN).problem == "too large: over 2 rows or paragraphs; split it"
