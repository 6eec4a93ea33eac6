"""Measures of a report's wording, shared by those who write to a limit and those who check it."""

import re
import unicodedata
from collections.abc import Iterator

from reachnet.text.language import HAN
from reachnet.text.patterns import lazy_regex

_INVISIBLE = lazy_regex(r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_LATIN = "A-Za-zÀ-ɏ0-9"


def count_words(text: str) -> int:
    """Each Chinese character is a word, as a limit in 字 counts it. Punctuation is not."""
    others = HAN.sub(" ", text).split()
    return len(HAN.findall(text)) + sum(any(map(str.isalnum, word)) for word in others)


def mentions(text: str, term: str) -> bool:
    return any(mentions_of(term, plain(text)))


def mentions_of(term: str, text: str) -> Iterator[re.Match[str]]:
    """In a plain text: whole words in any case, and plurals, with spaces and hyphens alike."""
    if not (words := plain(term).split()):
        return iter(())
    body = r"[\s_-]*".join(map(re.escape, words))
    before = f"(?<![{_LATIN}])" if re.match(f"[{_LATIN}]", words[0]) else ""
    after = f"(?:e?s)?(?![{_LATIN}])" if re.match(f"[{_LATIN}]", words[-1][-1]) else ""
    return re.finditer(before + body + after, text, re.IGNORECASE)


def plain(text: str) -> str:
    """Without the widths and invisible characters that could disguise a word."""
    return _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
