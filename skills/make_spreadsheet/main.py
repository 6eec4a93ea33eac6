"""Writes one table as an XLSX file, which holds no formula and no link."""

import base64
import io
import json
import re
import sys
from datetime import datetime
from functools import cache
from typing import NoReturn

import xlsxwriter
from cells import NUMBER_FORMATS, Cell, cell_of, type_of, width_of

MAX_CELL_CHARACTERS = 32_767
MAX_SHEET_CHARACTERS = 31
NARROWEST, WIDEST = 8, 60
PORTRAIT_WIDTH = 85
LINE_POINTS, TALLEST_POINTS = 17, 409
HEADER = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3A5F", "valign": "vcenter"}
BODY = {"valign": "vcenter", "bottom": 1, "bottom_color": "#D9DEE5"}
# With a fixed date, the same rows give the same bytes, and so the hash that was approved.
CREATED = datetime(2000, 1, 1)


class Table:
    def __init__(self, book: xlsxwriter.Workbook, name: str) -> None:
        name = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", name)[:MAX_SHEET_CHARACTERS].strip("' ")
        self.sheet = book.add_worksheet(name or None)
        self._lines: dict[int, int] = {}
        self._style = cache(lambda **properties: book.add_format(properties))

    def add_column(self, place: int, column: str | dict, values: list) -> float:
        """Returns its width."""
        title, stated = (column, None) if isinstance(column, str) else _title_and_type(column)
        kind = stated or type_of(values)
        cells = [cell_of(value, kind, bool(stated)) for value in values]
        align = {"align": "right" if kind in ("number", "money", "percent") else "left"}
        # The indent keeps a title clear of the filter's button, and a number of its neighbour.
        align["indent"] = 2 if align["align"] == "right" else 0
        self._write(0, place, title, "text", HEADER | align)
        widths = [width_of(*cell) for cell in cells]
        for row, (cell, width) in enumerate(zip(cells, widths, strict=True), 1):
            wraps = width > WIDEST or "\n" in str(cell[0])
            if wraps:
                lines = sum(
                    width_of(line, "text") // WIDEST + 1 for line in str(cell[0]).split("\n")
                )
                self._lines[row] = max(lines, self._lines.get(row, 1))
            self._write(row, place, *cell, BODY | align | {"text_wrap": wraps})
        widest = max([NARROWEST, width_of(title, "text") + 2, *widths])
        width = min(widest, WIDEST) * 1.1 + 2 + align["indent"]
        self.sheet.set_column(place, place, width)
        return width

    def finish(self, rows: int, widths: list[float]) -> None:
        sheet = self.sheet
        sheet.set_default_row(LINE_POINTS + 3)
        sheet.set_row(0, 24)
        # LibreOffice does not heighten a row for wrapped text.
        for row, lines in self._lines.items():
            sheet.set_row(row, min(lines * LINE_POINTS + 3, TALLEST_POINTS))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, rows, len(widths) - 1)
        sheet.repeat_rows(0)
        sheet.set_paper(9)  # A4
        sheet.fit_to_pages(1, 0)
        sheet.set_footer("&C&P / &N")
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
        if sum(widths) > PORTRAIT_WIDTH:
            sheet.set_landscape()

    def _write(self, row: int, place: int, cell: Cell, kind: str, look: dict) -> None:
        # The prefix keeps it text even after someone edits the cell.
        looks_like_formula = isinstance(cell, str) and cell.startswith(tuple("=+-@"))
        style = self._style(
            **look, num_format=NUMBER_FORMATS[kind], quote_prefix=looks_like_formula
        )
        if not isinstance(cell, str):
            self.sheet.write(row, place, cell, style)
        elif len(cell.encode("utf-16-le")) // 2 > MAX_CELL_CHARACTERS:
            refuse(
                f"Row {row}, column {place + 1} is over a cell's 32,767 characters.",
                f"第 {row} 行第 {place + 1} 列超过了单元格 32,767 个字符的上限。",
            )
        elif cell.startswith("<r>") and cell.endswith("</r>"):
            # XlsxWriter would copy this into the file as its own XML.
            self.sheet.write_rich_string(row, place, cell[0], cell[1], cell[2:], style)
        else:
            self.sheet.write_string(row, place, cell, style)


def _title_and_type(column: dict) -> tuple[str, str | None]:
    return column["title"], column.get("type")


def refuse(english: str, chinese: str) -> NoReturn:
    json.dump({"error": {"en": english, "zh": chinese}}, sys.stdout)
    sys.exit(1)


def make(name: str, sheet: str, columns: list, rows: list[list]) -> dict:
    for number, row in enumerate(rows, 1):
        if len(row) != len(columns):
            refuse(
                f"Row {number} has {len(row)} values, and there are {len(columns)} columns.",
                f"第 {number} 行有 {len(row)} 个值，但表格有 {len(columns)} 列。",
            )
    file = io.BytesIO()
    book = xlsxwriter.Workbook(file, {"in_memory": True})
    book.set_properties({"created": CREATED})
    table = Table(book, sheet)
    widths = [
        table.add_column(place, column, [row[place] for row in rows])
        for place, column in enumerate(columns)
    ]
    table.finish(len(rows), widths)
    book.close()
    stem = re.sub(r"(?i)\.xlsx$", "", re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", name)).strip(" .")
    content = base64.b64encode(file.getvalue()).decode()
    return {"name": f"{stem or 'table'}.xlsx", "count": len(rows), "base64": content}


if __name__ == "__main__":
    json.dump(make(**json.load(sys.stdin)), sys.stdout)
