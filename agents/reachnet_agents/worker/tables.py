"""The lists of records in skills' results, as Markdown tables that also line up in a terminal."""

from collections.abc import Iterator, Sequence
from unicodedata import east_asian_width

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject
from reachnet.skills.placeholders import as_text
from reachnet.text.patterns import lazy_regex
from reachnet.text.shortening import shortened
from reachnet_agents.worker.wording import Wording, literal

MAX_TABLES = 3
MAX_ROWS = 50
MAX_COLUMNS = 12
_LONGEST_CELL = 80
_DEEPEST = 2
# What neither Markdown nor a reader that makes links of addresses takes for anything but text.
_PLAIN = lazy_regex(
    r"(?:[^\W_]|[ ,%+'()¥€，。、（）-]|\.(?= |$)|(?<=\d)[.:/](?=\d)|(?<=[^\W_])_(?=[^\W_]))*"
)
_BROWSER_DIALOGS = "dialogs"


def tables_in(values: Sequence[JsonValue], wording: Wording) -> list[str]:
    """The last few, since earlier steps mostly feed later ones."""
    found = [rows for value in values for rows in _records(value, 0)]
    return [block for rows in found[-MAX_TABLES:] for block in _table(rows, wording)]


def is_abridged(value: JsonValue) -> bool:
    return any(rows[MAX_ROWS:] for rows in _records(value, 0))


def _records(value: JsonValue, depth: int) -> Iterator[list[JsonObject]]:
    if isinstance(value, list):
        rows = [each for each in value if isinstance(each, dict) and "base64" not in each]
        if any(rows) and len(rows) == len(value):
            yield rows
    elif isinstance(value, dict) and depth < _DEEPEST:
        for name, field in value.items():
            if name != _BROWSER_DIALOGS:
                yield from _records(field, depth + 1)


def _table(rows: Sequence[JsonObject], wording: Wording) -> Iterator[str]:
    names = list(dict.fromkeys(name for row in rows[:MAX_ROWS] for name in row))
    shown = names[:MAX_COLUMNS]
    cells = [[_cell(name) for name in shown]]
    cells += [[_cell(row.get(name)) for name in shown] for row in rows[:MAX_ROWS]]
    widths = [max(3, *map(_width, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    yield "\n".join(_line(row, widths) for row in cells)
    if len(rows) > MAX_ROWS:
        yield wording.say("more_rows", count=len(rows) - MAX_ROWS)
    if len(names) > MAX_COLUMNS:
        yield wording.say("more_columns", count=len(names) - MAX_COLUMNS)


def _line(row: Sequence[str], widths: Sequence[int]) -> str:
    padded = (cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True))
    return f"| {' | '.join(padded)} |"


def _cell(value: JsonValue) -> str:
    text = shortened("" if value is None else as_text(value), _LONGEST_CELL)
    return text if _PLAIN.fullmatch(text) else literal(text).replace("|", "\\|")


def _width(text: str) -> int:
    return sum(2 if east_asian_width(each) in "WF" else 1 for each in text)
