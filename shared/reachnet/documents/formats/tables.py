"""A grid of cells as blocks: any title above it, its column names, and its rows."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from reachnet.documents.formats.outline import Block, tidy
from reachnet.text.markup import join_cells
from reachnet.text.rows import states_unit

# A row longer than this is too long to quote, so its long cells follow it as paragraphs.
_LONGEST_ROW = 2_000
_LONGEST_CELL = 200
_LONGEST_COLUMN_NAME = 120
_LONGEST_UNIT = 10
_WORDS_IN_A_LONE_NAME = 2
_ROWS_ABOVE_A_HEADER = 10
_NOTES_BELOW = 3
_QUANTITY = re.compile(r"[-+(]?[$€£¥￥]? ?\d[\d.,:/ -]*[%)]?")
_TITLE = re.compile(r"[^:：]{0,120}[^:：.。]")
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/]\d\d){0,2}")


@dataclass(frozen=True)
class Row:
    cells: Sequence[str]
    place: str = ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


def row_of(cells: Iterable[str], place: str = "") -> Row:
    return Row([tidy(cell) for cell in cells], place)


def sheet_blocks(rows: Iterable[Row]) -> Iterator[Block]:
    """A sheet may hold several tables, with empty rows between them or inside them."""
    table: list[Row] = []
    for is_filled, group in groupby(rows, key=lambda row: any(row.cells)):
        run = list(group) if is_filled else []
        if run and table and _starts_a_table(run, table):
            yield from _titled(table)
            table = []
        table += run
    yield from _titled(table)


def _titled(table: Sequence[Row]) -> Iterator[Block]:
    """A title above a table heads each of its rows, so that they are found by its words."""
    title = table[0].filled[0] if _rows_above_header(table) else ""
    if title and _TITLE.fullmatch(title) and len(set(table[0].filled)) == 1:
        # Only a title that is quoted with the rows needs a place.
        yield Block("heading", title, table[0].place if states_unit(title) else "", depth=2)
        table = table[1:]
    else:
        yield Block("heading", "", depth=2)
    yield from table_blocks(table)


def table_blocks(rows: Iterable[Row], has_header: bool | None = None) -> Iterator[Block]:
    """With `has_header` unset, the cells decide whether the first full row names the columns."""
    table = [row for row in rows if any(row.cells)]
    above = _rows_above_header(table)
    notes, table = table[:above], table[above:]
    # A unit below the rows is read before them, so that it can be quoted with each.
    notes += (units := [row for row in table[2:][-_NOTES_BELOW:] if _is_unit_note(row)])
    table = [row for row in table if row not in units] if units else table
    for row in notes:
        yield Block("prose", " ".join(dict.fromkeys(row.filled)), row.place)
    columns = sorted({place for row in table for place, cell in enumerate(row.cells) if cell})
    table = [_in_columns(row, columns) for row in table]
    if len(columns) == 1 and len(table[0].cells[0].split()) > _WORDS_IN_A_LONE_NAME:
        yield from (Block("prose", row.cells[0], row.place) for row in table)  # A sheet of notes.
        return
    if table[1:] and (_names_columns(table[0]) if has_header is None else has_header):
        header, *table = table
        if table[1:] and _completes(header, *table[:2]):
            header = _combined(header, table.pop(0))
        yield Block("header", join_cells(header.cells), header.place)
    for row in table:
        yield from row_blocks(row.cells, row.place)


def _is_unit_note(row: Row) -> bool:
    return len(set(row.filled)) == 1 and states_unit(row.filled[0])


def _in_columns(row: Row, columns: Sequence[int]) -> Row:
    if len(row.cells) == len(columns) == columns[-1] + 1:
        return row
    return replace(row, cells=["".join(row.cells[n : n + 1]) for n in columns])


def row_blocks(cells: Sequence[str], place: str) -> Iterator[Block]:
    if sum(map(len, cells)) <= _LONGEST_ROW:
        yield Block("row", join_cells(cells), place)
        return
    moved = [cell for cell in cells if len(cell) > _LONGEST_CELL]
    yield Block("row", join_cells("…" if cell in moved else cell for cell in cells), place)
    yield from (Block("prose", cell, place) for cell in moved)


def _rows_above_header(table: Sequence[Row]) -> int:
    """Titles and notes fill one cell, or far fewer than the rows below them."""
    widths = [len(set(row.filled)) for row in table[: 3 * _ROWS_ABOVE_A_HEADER]]
    widest = max(widths, default=0)
    for number, width in enumerate(widths[:_ROWS_ABOVE_A_HEADER]):
        is_note = width == 2 < widest and table[number].filled[0].endswith((":", "："))
        if width >= min(2, widest) and 2 * width >= widest and not is_note:
            return number
    return 0


def _names_columns(row: Row) -> bool:
    if row.filled[0].endswith((":", "：")):
        return False
    quantities = [cell for cell in row.filled if _QUANTITY.fullmatch(cell)]
    years = [cell for cell in quantities if _YEAR.fullmatch(cell)]
    is_text = not quantities or len(years) == len(quantities) > 1
    is_mostly_text = 3 * len(quantities) < len(row.filled) and years == quantities
    return (is_text or is_mostly_text) and max(map(len, row.filled)) <= _LONGEST_COLUMN_NAME


def _completes(header: Row, second: Row, third: Row) -> bool:
    """Whether the second row holds units, or the column names under a row of groups."""
    has_words_over_figures = not any(map(_QUANTITY.fullmatch, second.filled)) and any(
        name and _QUANTITY.fullmatch(cell)
        for name, cell in zip(second.cells, third.cells, strict=True)
    )
    has_groups = any(
        below and name in ("", before)
        for before, name, below in zip(
            header.cells, header.cells[1:], second.cells[1:], strict=False
        )
    )
    has_units = not second.cells[0] and max(map(len, second.filled)) <= _LONGEST_UNIT
    return has_words_over_figures and (has_groups or has_units)


def _combined(upper: Row, lower: Row) -> Row:
    groups: Iterable[str] = accumulate(upper.cells, lambda before, name: name or before)
    pairs = zip(groups, lower.cells, strict=True)
    return replace(upper, cells=[" ".join(dict.fromkeys(filter(None, pair))) for pair in pairs])


def _starts_a_table(run: Sequence[Row], previous: Sequence[Row]) -> bool:
    """Whether rows after a gap have column names of their own, rather than going on."""
    if len(previous) - _rows_above_header(previous) < 2 or len(previous[-1].filled) < 2:
        return False
    above = _rows_above_header(run)
    first, *rest = run[above:]
    if not rest or len(first.filled) < 2 or not _names_columns(first):
        return False
    has_words_for_numbers = not _names_columns(rest[0]) and not _names_columns(previous[-1])
    return has_words_for_numbers or len(first.filled) > max(len(r.filled) for r in previous[:30])
