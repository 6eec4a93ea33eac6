"""Results go to stdout and everything else to stderr. No text can steer the terminal."""

import json
import re
import shutil
import sys
from collections.abc import Iterable, Sequence

_GAP = "  "
_PIPE_COLUMNS = 400
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def show(text: str) -> None:
    print(_inert(text), flush=True)


def tell(text: str) -> None:
    print(_inert(text), file=sys.stderr, flush=True)


def show_json(value: object) -> None:
    show(json.dumps(value, ensure_ascii=False))


def show_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.cells import cell_len

    lines = [list(columns), *([_inert(str(cell)) for cell in row] for row in rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_COLUMNS
    is_flat = not any("\n" in cell or "\t" in cell for line in lines for cell in line)
    if not is_flat or sum(widths) + len(_GAP) * (len(widths) - 1) > room:
        return _show_folded(lines, room)
    for line in lines:
        cells = zip(line, widths, strict=True)
        show(_GAP.join(cell + " " * (width - cell_len(cell)) for cell, width in cells).rstrip())
    return None


def _show_folded(lines: list[list[str]], room: int) -> None:
    """rich's layout is slow to load and to run, so a table that fits does without it."""
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(name, overflow="fold") for name in lines[0])
    table = Table(*columns, box=None, pad_edge=False, header_style="")
    for line in lines[1:]:
        table.add_row(*map(Text, line))
    Console(width=room).print(table)


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def _inert(text: str) -> str:
    # The escape is also valid inside a JSON string, where it means the same character.
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
