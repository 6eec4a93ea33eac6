"""The terms by which text is searched: English stems, and Chinese characters and their pairs."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from importlib.resources import files

from reachnet.text.language import HAN
from reachnet.text.patterns import lazy_regex

WORD = lazy_regex(r"[\u3400-\u9fff]+|\d+(?:[.,]\d+)+|[^\W_\u3400-\u9fff]+")

_ASCII_WORD = lazy_regex(r"[0-9]+(?:[.,][0-9]+)+|[a-z0-9]+")
"""What `WORD` finds in lower-case ASCII, in half the time."""

_LONGEST_TITLE = 8
_NEARLY = 0.6
_BRITISH_ENDINGS = (
    (lazy_regex(r"(?<=\w{3})is(?=(?:e[drs]?|ing|ations?)$)"), "iz"),
    (lazy_regex(r"(?<=\w{3})our(?=s?$)"), "or"),
    (lazy_regex(r"(?<=lic|def|off)ence"), "ense"),
)


def word_list(name: str) -> frozenset[str]:
    lines = (files("reachnet.text") / "words" / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


FUNCTION_WORDS = word_list("function")
_IRREGULAR = dict(pair.split(":") for pair in word_list("irregular"))


def words_of(text: str) -> list[str]:
    """Lower-case words and numbers, and unbroken runs of Chinese."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def terms_of(text: str) -> list[str]:
    terms: list[str] = []
    for word in words_of(text):
        if not word.isascii() and HAN.match(word):
            terms += word
            terms += pairs_of(word)
        elif word not in FUNCTION_WORDS:
            terms.append(stem(word))
    return terms


def are_worded_alike(one: str, other: str) -> bool:
    """Whether two texts have nearly the same words, whatever their figures."""
    first, second = ({term for term in terms_of(text) if term.isalpha()} for text in (one, other))
    return len(first & second) >= _NEARLY * len(first | second) > 0


def compounds_of(headings: Iterable[str]) -> list[str]:
    """Short headings as one word, so that "ClusterQueue" finds the page "Cluster Queue"."""
    return [
        stem("".join(words))
        for words in map(words_of, headings)
        if 2 <= len(words) <= 3 and "".join(words).isascii()
    ]


def pairs_of(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    if (number := word.replace(",", "")).replace(".", "").isdecimal():
        return number
    from Stemmer import Stemmer

    word = _IRREGULAR.get(word, word)
    for ending, american in _BRITISH_ENDINGS:
        word = ending.sub(american, word)
    # A stemmer may not be shared between threads, and a new one costs little.
    return str(Stemmer("english", 0).stemWord(word.replace(",", "")))


def title_key(title: str) -> str:
    """One index term for a whole title."""
    return "@" + "".join(words_of(title))


def title_keys_in(text: str) -> set[str]:
    """The keys of all the short runs of words in a text, any of which may be a title."""
    units = [unit for word in words_of(text) for unit in (word if HAN.match(word) else [word])]
    return {
        "@" + "".join(units[start : start + length])
        for start in range(len(units))
        for length in range(1, _LONGEST_TITLE + 1)
    }
