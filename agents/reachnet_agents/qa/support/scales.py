"""Tables whose title, note or column says that their figures are in thousands or millions."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby

from reachnet.text.markup import CELL_SEPARATOR
from reachnet.text.patterns import lazy_regex
from reachnet.text.rows import states_unit
from reachnet_agents.qa.support.findings import Claim
from reachnet_agents.qa.support.lexicon import normal
from reachnet_agents.qa.support.quantities import Quantity, quantities_in
from reachnet_agents.qa.support.statements import Statement

_CURRENCY = r"(?:[$€£¥]|\b(?:usd|eur|gbp|cny|rmb|jpy|hkd))"
_SCALE = lazy_regex(
    r"(?i)(?:\bin |[(\[]|, |^)(?:[^\d\s]{1,4} )?(?P<a>thousand|million|billion)s?\b"
    r"(?! of (?!\S{1,3}\b|dollars|euros|pounds|yuan|units|tonnes))"
    rf"|{_CURRENCY} ?'?(?P<b>000|k|m|mn|bn|thousand|million|billion)s?\b(?![.,]?\d)"
    r"|(?:\(|\bin )(?:'?(?P<c>000)s?|(?P<d>k|m) ?(?:usd|eur|gbp|[$€£]))(?![\w,])"
    r"|(?:单位 ?均?[:为] ?|\(|以)(?:人民币)?(?P<e>[百千]?万|千|亿)(?:[美欧港日]?元|[人件吨台]|\))"
)
_FACTORS = {
    word: Decimal(10) ** power
    for power, words in (
        (3, "thousand 000 k 千"),
        (4, "万"),
        (6, "million m mn 百万"),
        (7, "千万"),
        (8, "亿"),
        (9, "billion bn"),
    )
    for word in words.split()
}
_BARE = lazy_regex(r"(?P<sign>[$€£¥]?) ?(?P<number>-?\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,9})?)")
_UNSCALED = lazy_regex(
    r"(?i)\b(?:year|id|no|headcount|count|staff|employees|per|eps|rank|code|number|ratio)\b|%"
    r"|年份|[编序]号|人数|数量|每|单价|率"
)
_MONEY = lazy_regex(rf"(?i){_CURRENCY}|dollar|euro|pound|yuan|amounts|元")
_COUNTED = lazy_regex(r" [a-z]{2,}[^\Wsui]s\b| ?[人名个家件台]")


@dataclass(frozen=True)
class _Table:
    title: str
    """What states the unit of all its columns, if anything does."""
    columns: Sequence[str]

    def unit_of(self, column: str) -> str:
        """The words that scale a column. The first column's name may speak for all."""
        common = () if _UNSCALED.search(column) else (self.columns[0], self.title)
        return next(filter(_factor, (column, *common)), "")


def in_full(claim: Claim, statements: Sequence[Statement]) -> list[Statement]:
    """With each scaled cell that the claim draws on written out, so that 1250 is not $1,250."""
    text = normal(claim.text)
    has_table = any(CELL_SEPARATOR in each.original for each in statements)
    if not has_table or CELL_SEPARATOR in text or _factor(text) or _factor(normal(claim.above)):
        return list(statements)

    def trail_of(statement: Statement) -> Sequence[str]:
        return claim.headings[statement.evidence] if claim.headings else ()

    # A report cites a table's unit, header and row as three quotes under the same headings.
    sections = groupby(statements, trail_of)
    figures = quantities_in(text)
    return [
        _scaled(each, table, text, figures) if table else each
        for trail, section in sections
        for each, table in _with_tables(list(section), trail)
    ]


def _with_tables(
    statements: Sequence[Statement], headings: Sequence[str]
) -> Iterator[tuple[Statement, _Table | None]]:
    """Each row with its table. The last unit above it holds, or else a note just below."""
    runs = [list(run) for _, run in groupby(statements, lambda each: CELL_SEPARATOR in each.text)]
    title = next(filter(states_unit, map(normal, reversed(headings))), "")
    for place, run in enumerate(runs):
        if CELL_SEPARATOR not in run[0].text:
            title = next(filter(states_unit, (each.text for each in reversed(run))), title)
            yield from ((each, None) for each in run)
            continue
        note = runs[-1][0].text if place == len(runs) - 2 else ""
        table = _Table(title or note * states_unit(note), run[0].text.split(CELL_SEPARATOR))
        yield run[0], None
        yield from ((row, table) for row in run[1:])


def _scaled(row: Statement, table: _Table, claim: str, figures: Sequence[Quantity]) -> Statement:
    cells = row.text.split(CELL_SEPARATOR)
    written = list(cells)
    for place, (cell, column) in enumerate(zip(cells, table.columns, strict=False)):
        unit = table.unit_of(column)
        if (bare := _BARE.fullmatch(cell.strip())) and (factor := _factor(unit)):
            short = Decimal(bare["number"].replace(",", "")).normalize()
            full = (short * factor).normalize()
            is_short = any(
                each.value == f"{short:f}" and not _is_no_amount(each, claim, unit)
                for each in figures
            )
            if is_short or any(each.value == f"{full:f}" for each in figures):
                written[place] = f"{column} {bare['sign']}{full:,f}"
    return row if written == cells else replace(row, reading=CELL_SEPARATOR.join(written))


def _is_no_amount(figure: Quantity, claim: str, unit: str) -> bool:
    """A year, or "40 stores" in a table whose money is in thousands."""
    is_year = re.fullmatch(r"(?:19|20)\d\d年?", claim[figure.start : figure.end])
    is_money = _MONEY.search(claim, figure.start, figure.end)
    is_count = _MONEY.search(unit) and not is_money and _COUNTED.match(claim, figure.end)
    return bool(is_year or is_count)


def _factor(text: str) -> Decimal | None:
    found = _SCALE.search(text)
    return _FACTORS[next(filter(None, found.groups())).lower()] if found else None
