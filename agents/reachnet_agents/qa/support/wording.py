"""Checks of wording alone: clipped clauses, and headings that only name a topic."""

from collections.abc import Sequence

from reachnet.text.numbers import with_plain_numbers
from reachnet.text.patterns import lazy_regex
from reachnet.text.terms import FUNCTION_WORDS, stem, word_list

_TOKEN = lazy_regex(r"-?\d+(?:\.\d+)*|[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+|[%$€£¥<>=≤≥≠+?]")
# A comma alone also sets off a list's items, an apposition or an opening condition.
_CLAUSE_BREAK = lazy_regex(r"[;。]|[.!](?= )|, (?:and|while|whereas) |,(?:同时|并且|而且)")
_SPELLINGS = (
    ("can't", "can not"),
    ("cannot", "can not"),
    ("won't", "will not"),
    ("n't", " not"),
    ("percent", "%"),
)
_ARTICLES = frozenset({"a", "an", "the", "的", "了"})
_QUALIFIERS = word_list("qualifying")
_NEUTRAL = frozenset(map(stem, word_list("neutral")))


def only_names_a_topic(heading: str, texts: Sequence[str]) -> bool:
    """Whether a heading is a label such as "Summary", or a short phrase from one of the texts."""
    for label in sorted((word for word in _NEUTRAL if not word.isascii()), key=len, reverse=True):
        heading = heading.replace(label, " ")
    tokens = _tokens(heading)
    if any(token in _QUALIFIERS for token in tokens):
        return False
    subject = [word for word in _subject(tokens) if word not in _NEUTRAL]
    phrase = f" {' '.join(subject)} "
    return not subject or any(
        phrase in f" {' '.join(_subject(held))} "
        and (len(subject) == 1 or not _QUALIFIERS.intersection(held))
        for held in map(_tokens, texts)
    )


def _subject(tokens: Sequence[str]) -> list[str]:
    return [stem(token) for token in tokens if token not in FUNCTION_WORDS]


def repeats_clauses(sentence: str, quote: str) -> bool:
    """Whether it is the quote's opening clauses, and nothing in the rest qualifies them."""
    claimed = _tokens(sentence)
    # Only the end may be left off: a later clause can depend on an earlier one for its subject.
    clauses = [_tokens(clause) for clause in _CLAUSE_BREAK.split(_normal(quote))]
    kept: list[str] = []
    for place, clause in enumerate(clauses):
        kept += clause
        if kept == claimed:
            return not any(_QUALIFIERS.intersection(rest) for rest in clauses[place + 1 :])
    return False


def _normal(text: str) -> str:
    text = with_plain_numbers(text).casefold().replace("’", "'")
    for short, full in _SPELLINGS:
        text = text.replace(short, full)
    return text


def _tokens(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(_normal(text)) if token not in _ARTICLES]
