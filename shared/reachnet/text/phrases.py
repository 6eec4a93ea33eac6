"""Finds words and phrases in English and Chinese text."""

import re
from collections.abc import Iterable
from functools import lru_cache

from reachnet.text.language import HAN
from reachnet.text.patterns import lazy_regex

# `\b` sees no boundary between a Chinese character and a Latin one.
START = r"(?<![A-Za-z0-9_])"
END = r"(?![A-Za-z0-9_])"

QUOTED = lazy_regex(
    # None runs past another opening mark, so marks that never close cost one pass in all.
    r"\"[^\"]+\"|“[^“”]+”|「[^「」]+」|『[^『』]+』|《[^《》]+》|‘[^‘’]+’|`[^`]+`"
    rf"|'(?<![A-Za-z0-9_]')(?:(?! '\w).)+?'{END}"
)

_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 0x20, 0xA0: 0x20}
_FILLER = lazy_regex(
    rf"{START}(?:a|an|the|in|on|at|of|for|to|from|with|by|as|and|or|is|are|was|it|its|it's|this"
    r"|that|these|them|my|me|i|we|us|our|you|can|could|would|please|pls|kindly|hi|hello|hey|thanks"
    rf"|thank|ok|okay|also|just|only|now|first|too|set|be|good morning|number|id){END}"
    r"|你好|您好|谢谢|多谢|麻烦|帮我|帮忙|一下|就行|即可|就好|地区|区域|[请的是在为和与及或区号我你先也吧了呢]"
    r"|[\W_]",
    re.IGNORECASE,
)
_NAME_WORD = lazy_regex(r"[^\W_]+")
_HUMP = lazy_regex(r"(?<=[a-z])(?=[A-Z])")
_YES = lazy_regex(
    r"y|yes|yeah|yep|true|on|ok|okay|sure|go on|go ahead|continue|是的?|对|好的?|要|继续|可以"
)
_NO = lazy_regex(r"n|no|nope|false|off|否|不是?|不要|不用")
_STOP = lazy_regex(r"stop|cancel|quit|none|neither|never ?mind|取消|停止?|算了|都不是")


def half_width(text: str) -> str:
    """Full-width letters, digits and marks as ASCII. Every character keeps its position."""
    return text if text.isascii() else text.translate(_HALF_WIDTH)


def name_words(name: str) -> list[str]:
    return _NAME_WORD.findall(_HUMP.sub(" ", name).casefold())


@lru_cache(maxsize=16_384)
def phrase(name: str) -> str:
    """A pattern for a name or phrase, whatever joins its words."""
    name = half_width(name).strip()
    words = re.split(r"[\s_-]+", _HUMP.sub(" ", name).strip("_-")) or [name]
    start = "" if HAN.match(name) else START
    end = "" if HAN.match(name[-1:]) else END
    return start + r"[\s_-]*".join(map(re.escape, words)) + end if any(words) else "(?!)"


def any_phrase(names: Iterable[str]) -> str:
    longest_first = sorted(set(names), key=lambda name: (-len(name), name))
    return f"(?:{'|'.join(map(phrase, longest_first)) or '(?!)'})"


def may_occur(name: str, folded: str) -> bool:
    """A quick test of a text in half-width and one case, which saves compiling most phrases."""
    return _first_word(name) in folded


@lru_cache(maxsize=16_384)
def _first_word(name: str) -> str:
    return "".join(name_words(half_width(name))[:1])


def without_filler(text: str) -> str:
    return " ".join(_FILLER.sub(" ", half_width(text)).split())


def blanked(text: str, spans: Iterable[tuple[int, int]], filling: str = " ") -> str:
    if not (spans := list(spans)):
        return text
    characters = list(text)
    for start, end in spans:
        characters[start:end] = filling * (end - start)
    return "".join(characters)


def yes_or_no(answer: str) -> bool | None:
    bare = re.sub(r",? please$", "", _bare(answer))
    return True if _YES.fullmatch(bare) else False if _NO.fullmatch(bare) else None


def calls_off(answer: str) -> bool:
    return bool(_STOP.fullmatch(_bare(answer)))


def _bare(answer: str) -> str:
    return half_width(answer).casefold().strip(" \n\t\"'.!。")
