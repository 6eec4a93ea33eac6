"""The word lists of conflict detection."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from reachnet.text.question import keywords_of
from reachnet.text.terms import stem


def cue(name: str) -> re.Pattern[str]:
    return _compiled(_tables()["cues"][name])


def named_in(text: str, table: str) -> frozenset[str]:
    """The names of the table's patterns that the text holds."""
    return frozenset(name for name, pattern in _patterns(table).items() if pattern.search(text))


def made_positive(text: str) -> tuple[str, int]:
    """The text with each negation undone, and how many there were."""
    negations = 0
    for pattern, positive in _tables()["positives"].items():
        text, count = _compiled(pattern).subn(positive, text)
        negations += count
    return text, negations


def rewritten(text: str, table: str) -> str:
    for pattern, replacement in _tables()[table].items():
        text = _compiled(pattern).sub(replacement, text)
    return text


def all_words(text: str) -> frozenset[str]:
    """Its words less numbers, with one word for each set of common synonyms."""
    keywords = keywords_of(rewritten(text, "synonyms"))
    words = (each.terms[0] + "".join(pair[1:] for pair in each.terms[1:]) for each in keywords)
    return frozenset(word for word in words if not re.fullmatch(r"v?[\d.]+|q\d", word))


def topic_words(text: str) -> frozenset[str]:
    """Its words, less those that only say what kind of document it is."""
    return all_words(text) - _listed("generic")


def telling_words(text: str) -> frozenset[str]:
    """Its words, less those that a rule can be stated with or without."""
    return all_words(text) - _listed("idle")


@cache
def _listed(name: str) -> frozenset[str]:
    words = _tables()["words"][name].split()
    return frozenset(map(stem, words)).union(*map(all_words, words))


@cache
def _patterns(table: str) -> dict[str, re.Pattern[str]]:
    return {name: _compiled(pattern) for name, pattern in _tables()[table].items()}


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE | re.ASCII)


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))
