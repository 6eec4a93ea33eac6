"""Which of the two working languages a text is in."""

import re
from typing import Literal

from reachnet.text.patterns import lazy_regex

Language = Literal["en", "zh"]

HAN = lazy_regex(r"[\u3400-\u9fff]")
_LATIN_WORD = lazy_regex(r"[A-Za-z][\w-]*", re.ASCII)


def language_of(text: str) -> Language:
    if text.isascii():
        return "en"
    # Words, not letters, are counted: Chinese technical text is full of long Latin names.
    return "zh" if len(HAN.findall(text)) > len(_LATIN_WORD.findall(text)) else "en"
