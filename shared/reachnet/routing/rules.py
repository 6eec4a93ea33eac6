"""Rules and triggers: phrases that send a request to a candidate without a classifier."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from reachnet.routing.candidate import Candidate
from reachnet.settings import Rule
from reachnet.text.language import HAN
from reachnet.text.patterns import lazy_regex

# Chinese has no spaces, so each of its characters is a word. So is each punctuation mark.
_WORD = lazy_regex(rf"{HAN.pattern}|(?:(?!{HAN.pattern})\w)+|\S")


def matching_rules(
    request: str, rules: Sequence[Rule], candidates: Sequence[Candidate]
) -> list[Rule]:
    """The rules that the request triggers and whose target is on offer, in their given order."""
    words = _words(request) if rules else ""
    names = {candidate.name for candidate in candidates}
    return [rule for rule in rules if rule.target in names and _phrase(rule.trigger) in words]


def triggered(request: str, candidates: Sequence[Candidate]) -> list[str]:
    """The candidates whose own triggers occur. "cancel order" hides the "order" inside it."""
    words = _words(request)
    found = [
        (candidate.name, phrase)
        for candidate in candidates
        for trigger in candidate.triggers
        if (phrase := _phrase(trigger)) in words
    ]
    names = (
        name
        for name, phrase in found
        if not any(phrase != other and phrase in other for _, other in found)
    )
    return list(dict.fromkeys(names))


def _words(text: str) -> str:
    """The text with one space around each word, so that a substring is a run of whole words."""
    words = _WORD.findall(unicodedata.normalize("NFKC", text).casefold())
    return f" {' '.join(words)} "


_phrase = lru_cache(maxsize=16_384)(_words)
