"""The checker's word lists, and the one spelling of a text that every check reads."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from importlib.resources import files

from reachnet.text.markup import without_colour_codes
from reachnet.text.patterns import lazy_regex

_CITATION_MARK = lazy_regex(r"\[\^?\d{1,3}(?: ?[,–-] ?\d{1,3})*\]")
_SHORT_SCALE = lazy_regex(r"([$€£¥]\d[\d,.]*)(k|m|bn)\b", re.IGNORECASE)
# Chinese may touch a Latin name, as in Kueue只支持Job.
_OUTSIDE_A_WORD = "(?!(?<=[a-z])[a-z])"
_SCALES = {"k": "thousand", "m": "million", "bn": "billion"}
_TYPOGRAPHY = str.maketrans("’‘“”–—‐‑", "''\"\"----")


def data_file(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


WORDS: dict[str, list[str]] = {
    name: [word.replace("_", " ") for word in words.split()]
    for name, words in tomllib.loads(data_file("words.toml")).items()
}


def normal(text: str) -> str:
    """Without the differences that carry no meaning: widths, curly quotes and citation marks."""
    text = unicodedata.normalize("NFKC", without_colour_codes(text)).translate(_TYPOGRAPHY)
    text = _SHORT_SCALE.sub(lambda found: f"{found[1]} {_SCALES[found[2].lower()]}", text)
    return " ".join(_CITATION_MARK.sub(" ", text).split())


def any_of(words: Iterable[str]) -> str:
    """A pattern for the longest of the words that is there."""
    return "|".join(re.escape(word) for word in sorted(words, key=lambda word: (-len(word), word)))


def whole_words(pattern: str) -> re.Pattern[str]:
    """English is matched as whole words, with or without a plural "s". Line breaks are ignored."""
    words = pattern.replace("\n", "")
    return lazy_regex(f"{_OUTSIDE_A_WORD}(?:{words})s?{_OUTSIDE_A_WORD}", re.IGNORECASE)
