"""Whether a pair of stars or underscores is emphasis, or belongs to a product or a name.

In doubt the marks stay: a stray star misleads nobody, whereas 532 for 5*3*2 does.
"""

import re

from reachnet.text.patterns import lazy_regex

NEAR = 40
"""So many characters on each side of a pair are enough to judge it."""

_DUNDERS = {name.strip("_") for kind in (type, int, list) for name in dir(kind) if "__" in name}
_DUNDERS |= {"main", "all", "file", "future", "pycache", "version", "slots", "enter", "exit"}
_DUNDERS |= {"aenter", "aexit", "next", "getattr", "del", "path", "proto", "tests", "mocks", "line"}
_NAME = lazy_regex(r"\w+", re.ASCII)
_IN_A_PATH = lazy_regex(r"(?:[/\\]|\w\.)\0|\0(?:\.[a-z]|[/\\]|\((?:\)|self))", re.ASCII)
_WILDCARD = lazy_regex(r"\A(?:[/\\_]|\.[A-Za-z*])|[/\\_(]\Z")
_DIGITS = lazy_regex(r"\d\0\d")
_OPERANDS = lazy_regex(r"[A-Za-z\d)\]%α-ω]\0[A-Za-z\d(\[α-ω]")
_ENDING = lazy_regex(r"(?:e?s|th|ed|ing)\b")
_WORDS = lazy_regex(r"[\w)）%]\0[\w(（]")
_MEASURES = lazy_regex(r"\d[^\W\d]{1,3}(?:/\w{1,2})?\0\d")
_QUANTITY = lazy_regex(r"(?:[长宽高厚深径度价量数率额积重比例扣资薪费)）])\Z")
_EQUATION = lazy_regex(r"(?:[=＝×÷]|等于)[^，。；,;]*\Z")
# No factor follows or precedes these words, and none is made of them.
_BEFORE_STRESS = lazy_regex(
    r"(?:[是在的了请须要应可不很最为于把被将对和与或有都也就才会能需该从到按由向并而但即用]|非常|可以)\Z"
)
_AFTER_STRESS = lazy_regex(r"[的地得了是在和与或吗呢内来]|[之以][前后内上下]")
_STRESSED = lazy_regex(
    r"[不必务严禁仅只切请]|所有|全部|立即|重要|一定|[A-Za-z]{3}|.*[，。！？]|\d+\s*个?[^\W\d]{1,3}\Z"
)
_UNIT = lazy_regex(r"[天日年月周个元次人名件份岁倍%]|小时|分钟")


def is_emphasis(mark: str, before: str, inner: str, after: str) -> bool:
    """For `mark` on both sides of `inner`, which stands between `before` and `after`."""
    if mark[0] == "_":
        return not _is_name(mark, before, inner, after)
    opening, closing = f"{before[-8:]}\0{inner[:1]}", f"{inner[-8:]}\0{after[:1]}"
    if _DIGITS.search(opening) or _DIGITS.search(closing):
        return False
    opens_within, closes_within = _OPERANDS.search(opening), _OPERANDS.search(closing)
    if mark == "**":
        is_glob = before.endswith("/") and inner.startswith("/")
        return not ((opens_within and closes_within) or is_glob or inner.endswith("("))
    if opens_within or (closes_within and not _ENDING.match(after)) or _WILDCARD.search(inner):
        return False
    if _MEASURES.search(opening) or _MEASURES.search(closing):
        return False
    is_enclosed = _WORDS.search(opening) and _WORDS.search(closing)
    return not is_enclosed or _is_stress_in_chinese(before, inner, after)


def _is_name(mark: str, before: str, inner: str, after: str) -> bool:
    if not _NAME.fullmatch(inner):
        return False
    is_dunder = mark == "__" and (inner.lower() in _DUNDERS or "_" in inner)
    return is_dunder or bool(_IN_A_PATH.search(f"{before[-2:]}\0{after[:5]}"))


def _is_stress_in_chinese(before: str, inner: str, after: str) -> bool:
    """With no spaces to go by, only the words tell 请*务必*提交 from 长*宽*高."""
    if _EQUATION.search(before) or (_QUANTITY.search(before) and _QUANTITY.search(inner)):
        return False
    if _BEFORE_STRESS.search(before) or _AFTER_STRESS.match(after):
        return True
    is_figure = inner.isdigit() and _UNIT.match(after)
    return not _QUANTITY.search(before) and bool(is_figure or _STRESSED.match(inner))
