"""A sentence as the units that are compared: words, Chinese characters, numbers and set phrases."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from reachnet.text.language import HAN
from reachnet.text.numbers import located_numbers
from reachnet.text.patterns import lazy_regex
from reachnet.text.terms import FUNCTION_WORDS, stem
from reachnet_agents.qa.support.lexicon import WORDS, any_of, data_file

Stance = tuple[str, str]
"""A matter, such as modality, and a position on it, such as possible."""

CLAUSE_ENDS = frozenset(",;")
QUALIFYING = ("negation", "modality", "condition", "bound")
"""The matters on which saying nothing is a position too."""


def _read_stances() -> dict[str, frozenset[Stance]]:
    stances: dict[str, set[Stance]] = defaultdict(set)
    for matter, positions in tomllib.loads(data_file("contrasts.toml")).items():
        for position, words in positions.items():
            for word in words.split():
                spelling = word.replace("_", " ") if matter in QUALIFYING else stem(word)
                stances[spelling].add((matter, position))
    return {word: frozenset(held) for word, held in stances.items()}


_STANCES = _read_stances()
_PHRASES = [
    word
    for word in (*_STANCES, *WORDS["plain"], *WORDS["limiting"])
    if " " in word or HAN.match(word)
]
# Trying each phrase at each place is slow, so only those of the script at hand are tried.
_PHRASE = (
    rf"(?=[a-z]+\W)(?:{any_of(filter(str.isascii, _PHRASES))})"
    rf"|(?-i:{any_of(filterfalse(str.isascii, _PHRASES))})"
)
_TOKEN = lazy_regex(
    rf"(?:{_PHRASE})(?:(?<![a-z])|\b)|can(?=not\b|'t\b)|[a-z]+(?=n't\b)|n?'t\b|'s\b"
    r"|[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+|[%$€£¥<>=≤≥≠+?,;:、&/|]",
    re.IGNORECASE,
)
_SPELLINGS = {"n't": "not", "'t": "not", "wo": "will", "percent": "%", "、": ",", ":": ","}
_ARTICLES = frozenset(WORDS["articles"])


class Token(NamedTuple):
    key: str
    """The same for spellings that mean the same."""
    word: str
    start: int
    end: int
    stances: frozenset[Stance] = frozenset()
    is_number: bool = False
    is_capital: bool = False

    @property
    def is_content(self) -> bool:
        return self.is_number or (self.word[0].isalnum() and self.word not in FUNCTION_WORDS)


@lru_cache(maxsize=1024)
def tokens_of(text: str) -> list[Token]:
    """The tokens of a text in normal spelling, without its articles. Callers share the list."""
    tokens: list[Token] = []
    position = 0
    for value, start, end in located_numbers(text):
        if text[start : start + 2] != "一定":
            tokens += _words(text, position, start)
            tokens.append(Token(value, value, start, end, is_number=True))
            position = end
    return tokens + _words(text, position, len(text))


def positions(tokens: Iterable[Token], matter: str) -> set[str]:
    return {position for token in tokens for about, position in token.stances if about == matter}


def _words(text: str, start: int, end: int) -> list[Token]:
    tokens = []
    for match in _TOKEN.finditer(text, start, end):
        word = match[0].casefold()
        word = _SPELLINGS.get(word, word)
        is_capital = match[0][0].isupper()
        if word in _ARTICLES and (match[0] != "A" or not match.start()):
            continue
        key = stem(word) if word.isascii() and word.isalpha() else word
        is_month = word == "may" and is_capital and match.start() > 0
        word = "May" if is_month else word
        stances = frozenset() if is_month else _stances_of(word, key)
        tokens.append(Token(key, word, *match.span(), stances, is_capital=is_capital))
    return tokens


@lru_cache(maxsize=8192)
def _stances_of(word: str, key: str) -> frozenset[Stance]:
    # "Willing" and "cans" are no modal verbs, though their stems are.
    by_stem = (stance for stance in _STANCES.get(key, ()) if stance[0] not in QUALIFYING)
    return _STANCES.get(word, frozenset()).union(by_stem)
