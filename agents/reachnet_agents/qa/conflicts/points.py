"""A quote as the separate points that it makes, each in the plainest words."""

import re

from reachnet.text.language import HAN
from reachnet.text.patterns import lazy_regex
from reachnet_agents.qa.conflicts.cues import cue, rewritten, topic_words
from reachnet_agents.qa.conflicts.values import values_in
from reachnet_agents.qa.support.lexicon import normal
from reachnet_agents.qa.support.quantities import quantities_in

_FEWEST_WORDS_OF_A_CLAUSE = 2
_CELL = lazy_regex(r"([^:;]{1,60}): ?([^;]*)")
_INDEPENDENT = lazy_regex(r"; ?|, (?:and|but|while|whereas) ")
_AFTERTHOUGHT = lazy_regex(r", (?:which|plus|including|in addition|after which|so) |,(?![\d ])")
_ONLY_A_TIME = lazy_regex(
    r"(?:\b(?:in|on|at|by|from|since|until|during|after|before|between|around|as of|the|early|late"
    r"|mid|end|of|to|and)\b|[\W\d在于自从到至截早约年月日代世纪期间初中末底前后起时及和])*+",
    re.IGNORECASE,
)


def is_only_a_time(clause: str) -> bool:
    """As "In 1700" is, which claims nothing and so follows from any sentence with that year."""
    return bool(_ONLY_A_TIME.fullmatch(clause))


def points_of(quote: str) -> list[str]:
    """The whole, and each cell or clause that gives a value, since the others may differ freely."""
    text = rewritten(normal(quote), "plainly")
    cells = [_CELL.fullmatch(cell.strip()) for cell in text.removesuffix(".").split(";")]
    if len(cells) > 1 and all(cells):
        return _of_row([(cell[1], cell[2]) for cell in cells if cell and cell[2]])
    first, *others = _INDEPENDENT.split(text)
    clauses = [first, *filter(_names_its_subject, others), _main_clause(first)]
    return list(dict.fromkeys([text, *filter(_is_a_point, clauses)]))


def _of_row(cells: list[tuple[str, str]]) -> list[str]:
    """Each value follows the cells that say what the row is about."""
    valued = [
        (column, _with_unit(column, cell))
        for column, cell in cells[1:]
        if _gives_value(cell) or cue("yes_or_no").fullmatch(cell)
    ] or cells[-1:]
    keys = [
        cell if cue("key_column").fullmatch(column) else f"{column} {cell}"
        for place, (column, cell) in enumerate(cells)
        if column not in dict(valued) and not (place and cue("remark_column").search(column))
    ]
    return [f"{', '.join(keys)}: {_said(column, cell)}." for column, cell in valued]


def _said(column: str, cell: str) -> str:
    if answer := cue("yes_or_no").fullmatch(cell):
        yes, no = ("", "不") if HAN.search(column) else ("is ", "is not ")
        return f"{no if answer['no'] else yes}{column.lower().removeprefix('是否')}"
    return cell if cue("value_column").fullmatch(column) else f"{column.lower()} {cell}"


def _with_unit(column: str, cell: str) -> str:
    """A bare number takes the unit that its column names, as in "Limit (yuan)" or "Days"."""
    if re.fullmatch(r"[\d.,]+", cell):
        for words in (*re.findall(r"\((.+?)\)", column), *re.findall(r"\w+|[$€£¥%]", column)):
            if any(each.units for each in quantities_in(f"{cell} {words}")):
                return f"{cell} {words.lower().removesuffix('数')}"
    return cell


def _main_clause(text: str) -> str:
    """Up to the first aside that follows a value, unless the rest sets a condition."""
    for aside in _AFTERTHOUGHT.finditer(text):
        if _is_a_point(text[: aside.start()]) and not cue("condition").search(text, aside.start()):
            return text[: aside.start()]
    return text


def _is_a_point(clause: str) -> bool:
    return _gives_value(clause) and not is_only_a_time(clause)


def _gives_value(text: str) -> bool:
    return any(each.role == "value" and not each.is_period for each in values_in(text))


def _names_its_subject(clause: str) -> bool:
    before = clause[: next((each.start for each in values_in(clause)), 0)]
    return len(topic_words(before)) >= _FEWEST_WORDS_OF_A_CLAUSE
