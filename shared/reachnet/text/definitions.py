"""Sentences that say what something is, as "A cohort is a group of queues." does."""

from collections.abc import Iterable

from reachnet.text.patterns import lazy_regex
from reachnet.text.terms import terms_of

_VERB = lazy_regex(r" (?:is|are) (?:an?|the) | refers to |是一[个种款套项组]|是指|指的是")
_DEFINITION = lazy_regex(
    r"(?:^|(?<=[.。]))\s*+([^.。,，:：()（）]{1,50}?)\s{0,40}(?:[(（][^()（）]{1,80}[)）]\s*)?"
    f"(?:{_VERB.pattern})"
)


def definition_key(terms: Iterable[str]) -> str:
    """One index term for a whole subject, however its Chinese was cut into words."""
    units = {unit for term in terms for unit in ([term] if term.isascii() else term)}
    return "=" + "+".join(sorted(units))


def defined_in(text: str) -> list[str]:
    if not _VERB.search(text):  # Far quicker than trying each sentence.
        return []
    return [
        definition_key(terms)
        for subject in _DEFINITION.findall(text)
        if (terms := terms_of(subject))
    ]
