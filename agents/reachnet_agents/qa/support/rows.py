"""Finds a claim that gives one row or column of a table the figure of another."""

from collections.abc import Sequence
from itertools import groupby

from reachnet.text.markup import CELL_SEPARATOR
from reachnet_agents.qa.support.distortions import Distortion
from reachnet_agents.qa.support.limits import are_equal, figures_in
from reachnet_agents.qa.support.quantities import Quantity, Unit
from reachnet_agents.qa.support.statements import Statement


def crossed_row(claim: Statement, statements: Sequence[Statement]) -> Distortion | None:
    rows = [each for each in statements if CELL_SEPARATOR in each.text]
    labels = {row: Statement(_label(row)).terms for row in rows}
    named = [row for row in rows[1:] if labels[row] and labels[row] <= claim.terms]
    if not named:
        return None
    # A row that the claim names in part may be the one that it means.
    rest = claim.terms.difference(*(labels[row] for row in named))
    others = {row for row in rows[1:] if row not in named and not labels[row] & rest}
    own = [f for each in statements if each not in others for f in figures_in(each.in_context.text)]
    for figure in figures_in(claim.text):
        if any(are_equal(figure, each) for each in own):
            continue
        for row in (each for each in rows if each in others and labels[each]):
            if _gives(row.text, [figure]):
                return _said_of(_label(row), _label(named[0]))
    return None


def crossed_column(claim: Statement, statements: Sequence[Statement]) -> Distortion | None:
    for is_table, run in groupby(statements, lambda each: CELL_SEPARATOR in each.text):
        header, *rows = run
        if not (is_table and rows):
            continue
        elsewhere = " ; ".join(each.in_context.text for each in statements if each not in rows)
        figures = [each for each in figures_in(claim.text) if not _gives(elsewhere, [each])]
        meant = [row for row in rows if Statement(_label(row)).terms & claim.terms] or rows
        columns = list(zip(*map(_cells, (header, *meant)), strict=False))
        if crossed := _crossed(claim, figures, columns):
            return crossed
    return None


def _crossed(
    claim: Statement, figures: Sequence[Quantity], columns: Sequence[tuple[str, ...]]
) -> Distortion | None:
    """Each column is its name, and then its cells in the rows that the claim is about."""
    names = {column: Statement(column[0]).terms for column in columns}
    named = [column for column, terms in names.items() if terms and terms <= claim.terms]
    if not named or any(_gives(cell, figures) for column in named for cell in column[1:]):
        return None
    # A column that the claim names in part may be the one that it means.
    rest = claim.terms.difference(*(names[column] for column in named))
    for rival in (column for column, terms in names.items() if not terms & rest):
        for theirs, mine in zip(rival[1:], named[0][1:], strict=True):
            if _gives(theirs, figures) and _units(theirs) == _units(mine):
                return _said_of(rival[0], named[0][0])
    return None


def _gives(text: str, figures: Sequence[Quantity]) -> bool:
    return any(are_equal(each, figure) for each in figures_in(text) for figure in figures)


def _units(cell: str) -> list[frozenset[Unit]]:
    return [each.units for each in figures_in(cell)[-1:]]


def _said_of(theirs: str, mine: str) -> Distortion:
    return Distortion("fact", f"Its evidence says that of “{theirs[:80]}”, not “{mine[:80]}”.")


def _cells(row: Statement) -> list[str]:
    return row.text.split(CELL_SEPARATOR)[1:]


def _label(row: Statement) -> str:
    return row.text.partition(CELL_SEPARATOR)[0]
