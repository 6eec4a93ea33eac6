"""A table's row as a statement that stands alone."""

from reachnet.text.markup import CELL_SEPARATOR


def with_column_names(row: str, header: str | None) -> str:
    """Each cell after the name of its column, if that has one."""
    cells, names = row.split(CELL_SEPARATOR), header.split(CELL_SEPARATOR) if header else []
    named = [f"{name}: {cell}" for name, cell in zip(names, cells, strict=False)]
    return "; ".join(named + cells[len(names) :])
