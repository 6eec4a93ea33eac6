"""Excel workbooks. A formula gives the value that was saved with it."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping

from lxml.etree import XMLParser, _Element, fromstring
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from reachnet.documents.formats.outline import (
    Block,
    Outline,
    UnreadableError,
    require_few_blocks,
    tidy,
)
from reachnet.documents.formats.striking import striking_styles, without_struck_runs
from reachnet.documents.formats.tables import Row, row_of, sheet_blocks

MAX_CELLS = 20_000_000

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"(?:[^>]*? s="(\d+)")?[^>]*(?<!/)>')
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_CURRENCY = re.compile(r"(?<!\[)[$€£¥￥]")
_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^\]]*\]')
_STRUCK = "\0"
"""In place of a struck cell's number format."""
_UNSAVED = "(not calculated)"
"""Shown for a formula with no saved value, and in place of its number format."""
_NO_VALUES = (
    "formulas in {} have no saved value; open and save it in a spreadsheet program. "
    "The other cells were read"
)
# A program that writes workbooks does not calculate them. An empty string is a result, though.
_BARE_FORMULA = re.compile(
    rb"<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</[\w:]+>)\s*(?:<(?:\w+:)?v ?(?:/>|></[\w:]+>)\s*)?</"
)

_Formats = Mapping[tuple[int, int], str]


def read(content: bytes) -> Outline:
    blocks: list[Block] = []
    unsaved: list[str] = []
    content = without_struck_runs(content)
    with (
        zipfile.ZipFile(io.BytesIO(content)) as archive,
        CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook,
    ):
        styles, parts = _styles(archive), _sheet_parts(archive)
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                formats = _survey(archive.read(parts[sheet.name]), styles)
                unsaved += [tidy(sheet.name)] * (_UNSAVED in formats.values())
                blocks.append(Block("heading", tidy(sheet.name), depth=1))
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=True)
                blocks += sheet_blocks(_rows(cells, formats))
    problem = _NO_VALUES.format(", ".join(unsaved)[:200]) if unsaved else ""
    return Outline(blocks, has_records=True, problem=problem)


def _rows(sheet: CalamineSheet, formats: _Formats) -> Iterator[Row]:
    grid = [
        [_shown(value, formats.get((top, left), "")) for left, value in enumerate(cells)]
        for top, cells in enumerate(sheet.to_python(skip_empty_area=False))
    ]
    # A cell that is merged downwards belongs to each of its rows.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for cells in grid[top + 1 : bottom + 1]:
            if any(cells):
                cells[left : left + 1] = grid[top][left : left + 1]
    _mark_unsaved(grid, [cell for cell, code in formats.items() if code == _UNSAVED])
    name = sheet.name
    for number, cells in enumerate(grid, start=1):
        yield row_of(cells, f"{name} row {number}")


def _mark_unsaved(grid: list[list[str]], unsaved: Iterable[tuple[int, int]]) -> None:
    """A row with nothing else but its label, as "Total", says nothing and is left out."""
    for top, left in unsaved:
        if top < len(grid):
            cells = grid[top]
            if sum(cell not in ("", _UNSAVED) for cell in cells) < 2:
                cells.clear()
            else:
                cells += [""] * (left + 1 - len(cells))
                cells[left] = _UNSAVED


def _shown(value: object, number_format: str) -> str:
    """A value with its unit. It is not rounded, so that no digit is lost."""
    if number_format == _STRUCK:
        return ""
    match value:
        case str():
            return value
        case bool():
            return str(value).upper()
        case int() | float() if not number_format:
            return f"{value or 0:.15g}"  # Without the sign of -0.
        case int() | float() if "%" in _LITERAL.sub("", number_format):
            return f"{value * 100:.12g}%"
        case int() | float():
            sign = _CURRENCY.search(number_format)
            digits = len(number_format) if re.fullmatch("0+", number_format) else 0
            return f"{'-' * (value < 0)}{sign[0] if sign else ''}{abs(value):0{digits}.15g}"
        case datetime.datetime() if value.time() == datetime.time():
            return str(value.date())
    return str(value)


def _survey(sheet_xml: bytes, styles: Mapping[bytes, str]) -> _Formats:
    """Each cell's number format, which Calamine does not give: without it, 15% reads as 0.15."""
    formats = {}
    columns: dict[bytes, int] = {}
    rows: set[bytes] = set()
    for cell in _FILLED_CELL.finditer(sheet_xml):
        letters, row, style = cell.groups()
        if letters not in columns:
            columns[letters] = sum(26**n * (code - 64) for n, code in enumerate(letters[::-1]))
        rows.add(row)
        if _BARE_FORMULA.match(sheet_xml, cell.end()) and b't="str"' not in cell[0]:
            formats[int(row) - 1, columns[letters] - 1] = _UNSAVED
        elif style in styles:
            formats[int(row) - 1, columns[letters] - 1] = styles[style]
    # Calamine sets memory aside for the whole rectangle, however little is in it.
    if max(map(int, rows), default=0) * max(columns.values(), default=0) > MAX_CELLS:
        raise UnreadableError(f"too large: over {MAX_CELLS:,} cells in a sheet; split it")
    require_few_blocks(len(rows))
    return formats


def _styles(archive: zipfile.ZipFile) -> dict[bytes, str]:
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _parsed(archive, "xl/styles.xml")
    custom = styles.iterfind("{*}numFmts/*")
    codes = _BUILT_IN_FORMATS | {e.get("numFmtId", ""): e.get("formatCode", "") for e in custom}
    return {
        str(number).encode(): code
        for number, style in enumerate(styles.iterfind("{*}cellXfs/*"))
        if (code := codes.get(style.get("numFmtId", "")))
    } | dict.fromkeys(striking_styles(styles), _STRUCK)


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    targets = {
        each.get("Id"): "xl/" + each.get("Target", "").removeprefix("/xl/")
        for each in _parsed(archive, "xl/_rels/workbook.xml.rels")
    }
    return {
        sheet.get("name", ""): targets[key]
        for sheet in _parsed(archive, "xl/workbook.xml").iterfind("{*}sheets/*")
        for attribute, key in sheet.items()
        if attribute.endswith("}id") and key in targets
    }


def _parsed(archive: zipfile.ZipFile, part: str) -> _Element:
    return fromstring(archive.read(part), XMLParser(resolve_entities=False))
