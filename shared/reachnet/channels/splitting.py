"""Cuts a text where a reader would least mind."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable

# Best first: a paragraph, a line, a sentence with its citations, a clause, a word.
_BREAKS = [
    re.compile(pattern)
    for pattern in (
        r"\n\n",
        r"\n",
        r"(?:[。！？]|[.!?](?=\s))[”」）]?+(?: ?\[\d+\])*+",
        r"[，；、]",
        r" ",
    )
]


def split_off(text: str, room: int, size: Callable[[str], int]) -> tuple[str, str]:
    """The first piece that fits in `room`, and the rest. Only white space between them is lost."""
    lengths = range(min(len(text), room) + 1)
    end = bisect_right(lengths, room, key=lambda length: size(text[:length])) - 1
    if end == len(text):
        return text, ""
    for pattern in _BREAKS:
        # It reads past the end, so that a break is not taken in the middle of itself.
        found = (each.end() for each in pattern.finditer(text, end // 2, end + 40))
        if ends := [each for each in found if each <= end]:
            return text[: ends[-1]].rstrip(), text[ends[-1] :].lstrip("\n").removeprefix(" ")
    while end > room // 8 and unicodedata.combining(text[end]):
        end -= 1
    return text[:end], text[end:]
