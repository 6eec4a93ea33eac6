"""Numbers, whatever their spelling: 41.5 million, 41,500,000 and 4150万 are one value."""

import re
import unicodedata
from decimal import Decimal
from typing import NamedTuple

from reachnet.text.patterns import lazy_regex

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TEENS = "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = (
    {word: value for value, word in enumerate(f"{_SMALL} {_TEENS}".split())}
    | {word: value * 10 for value, word in enumerate(_TENS.split(), start=2)}
    | {digit: value for value, digit in enumerate("零一二三四五六七八九")}
    | {"两": 2}
)
_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8, "hundred": 100} | {
    word: 1000**power
    for power, word in enumerate(("thousand", "million", "billion", "trillion"), start=1)
}
_NEXT_SCALE = {"百": ["十"], "千": ["百"], "万": ["千"], "亿": ["千", "万"]}
_DIGITS = r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?"
_SCALE = r"(?:hundred|thousand|million|billion|trillion)\b"
_UNIT = "|".join(f"{_SMALL} {_TEENS}".split())
_SPELLED = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ](?:{_UNIT}))?|{_UNIT})\b"
# The 5 of 1万5 ends a sum, where that of 1万5年 starts another.
_LAST = r"(?![\dA-Za-z%]|[.,]\d|(?![元块给到的吧])[\u3400-\u9fff])"
_NUMBER = lazy_regex(
    r"(?P<version>\d+(?:\.\d+){2,})"
    rf"|(?P<minus>(?<![\w)%-])[-−])?(?:{_DIGITS})(?: ?(?:{_SCALE}|[十百千万亿]+(?!分)))*"
    r"(?:(?<=[万亿])\d{1,4}[千万]|(?<=[万千])\d[百千])*"
    rf"(?:(?<=[百千万])[1-9一二三四五六七八九]{_LAST})?"
    rf"|\b{_SPELLED}(?: {_SCALE}(?:(?: and)? {_SPELLED})?)*"
    r"|[零一二两三四五六七八九十][零一二两三四五六七八九十百千万亿]*",
    re.IGNORECASE,
)
_PIECE = lazy_regex(rf"{_DIGITS}|[a-z]+|[\u3400-\u9fff]")


class Number(NamedTuple):
    value: str
    """In plain digits."""
    start: int
    end: int


def located_numbers(text: str) -> list[Number]:
    """Each number of a text that is already in Unicode's NFKC form, with its place."""
    return [Number(_plain(number), *number.span()) for number in _NUMBER.finditer(text)]


def numbers_in(text: str) -> list[str]:
    """Each number, in plain digits."""
    return [number.value for number in located_numbers(unicodedata.normalize("NFKC", text))]


def with_plain_numbers(text: str) -> str:
    return _NUMBER.sub(lambda number: f" {_plain(number)} ", unicodedata.normalize("NFKC", text))


def _plain(number: re.Match[str]) -> str:
    if number["version"]:
        return number.group()
    pieces = [piece for piece in _PIECE.findall(number[0].casefold()) if piece != "and"]
    if len(pieces) == 1 and pieces[0][0].isdigit():
        # Not through arithmetic, which would round a long identifier.
        digits: str = pieces[0].replace(",", "")
        digits = digits.rstrip("0").rstrip(".") if "." in digits else digits.lstrip("0") or "0"
    elif len(pieces) > 1 and all(piece in "零一二三四五六七八九" for piece in pieces):
        digits = "".join(str(_VALUES[piece]) for piece in pieces)
    else:
        digits = f"{_value(_with_last_scale(pieces[:40])).normalize():f}"
    return "-" + digits if number["minus"] else digits


def _with_last_scale(pieces: list[str]) -> list[str]:
    """两百五 is short for 两百五十, and 1万5 for 1万5千. Only 两百零五 is 205."""
    is_short = pieces[2:] and len(pieces[-1]) == 1 and pieces[-1] not in _SCALES
    return pieces + _NEXT_SCALE.get(pieces[-2], []) if is_short else pieces


def _value(pieces: list[str]) -> Decimal:
    scales = [(_SCALES[piece], place) for place, piece in enumerate(pieces) if piece in _SCALES]
    if scales:
        scale, place = max(scales)
        return (_value(pieces[:place]) if place else 1) * scale + _value(pieces[place + 1 :])
    amounts = (
        piece.replace(",", "") if piece[0].isdigit() else _VALUES.get(piece, 0) for piece in pieces
    )
    return sum(map(Decimal, amounts), Decimal(0))
