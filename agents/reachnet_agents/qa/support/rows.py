"""Finds a claim that gives one row of a table the figure of another."""

from collections.abc import Sequence

from reachnet.text.markup import CELL_SEPARATOR
from reachnet_agents.qa.support.distortions import Distortion
from reachnet_agents.qa.support.limits import are_equal, figures_in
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
            if any(are_equal(figure, each) for each in figures_in(row.text)):
                theirs, mine = _label(row)[:80], _label(named[0])[:80]
                return Distortion("fact", f"Its evidence says that of “{theirs}”, not “{mine}”.")
    return None


def _label(row: Statement) -> str:
    return row.text.partition(CELL_SEPARATOR)[0]
