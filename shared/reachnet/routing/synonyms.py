"""The words that skills are commonly named by, and the other ways in which people say them."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from reachnet.text.phrases import any_phrase, name_words, phrase

_ENDINGS = ("", "s", "d", "ed", "led", "ing", "ling", "lation")
_PARTICLES = frozenset({"away", "back", "down", "off", "on"})


def other_words_for(word: str) -> list[str]:
    return table("synonyms").get(word, [])


def said_in(text: str) -> set[str]:
    """Its words without their endings, and those of which it has a synonym."""
    said = {word.removesuffix(end) for word in name_words(text) for end in _ENDINGS}
    return said | {word for word, pattern in _patterns().items() if pattern.search(text)}


def are_listed(words: set[str]) -> bool:
    return not words.isdisjoint(table("synonyms"))


def any_wording(phrases: list[str]) -> str:
    """A pattern for them, in which "call off" is also "call the whole thing off"."""
    pairs = (each.split() for each in phrases if each.count(" ") == 1)
    apart = [
        rf"{phrase(verb)}(?: \S+){{1,3}} {phrase(end)}" for verb, end in pairs if end in _PARTICLES
    ]
    return f"(?:{'|'.join([any_phrase(phrases), *apart])})"


@cache
def table(name: str) -> dict[str, list[str]]:
    return tomllib.loads((files(__package__) / f"{name}.toml").read_text("utf-8"))


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    return {
        word: re.compile(any_wording(others), re.IGNORECASE)
        for word, others in table("synonyms").items()
    }
