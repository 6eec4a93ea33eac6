"""Sources that are each an account of one named thing, as an encyclopedia's entries are."""

from reachnet.text.language import HAN
from reachnet.text.patterns import lazy_regex
from reachnet.text.terms import FUNCTION_WORDS, WORD, terms_of
from reachnet_agents.qa.conflicts.cues import cue

_QUALIFIER = lazy_regex(r"\s*[(（][^()（）]*[)）]")
_DEFINES = lazy_regex(r" (?:is|was|are|were) (?:an?|the) |是一[个种款位名部家座]")
_OPENING = 120
_NAME_WITHIN = 30


def subject_of(title: str, opening: str) -> frozenset[str]:
    """The title's terms, if it is a name that the first sentence starts from."""
    name, start = _QUALIFIER.sub("", title), _QUALIFIER.sub("", opening)[:_OPENING]
    words = [word for word in WORD.findall(name) if word.casefold() not in FUNCTION_WORDS]
    is_restated = bool(words) and all(word in start[: len(name) + _NAME_WITHIN] for word in words)
    is_proper = sum(word[0].isupper() for word in words) > 1 or _DEFINES.search(start)
    if not is_restated or not is_proper or cue("document").search(name):
        return frozenset()
    return frozenset(terms_of(name))


def are_of_two_things(one: frozenset[str], other: frozenset[str]) -> bool:
    """A name and its longer form are one thing, and so may be a name and its translation."""
    scripts = {bool(HAN.search("".join(subject))) for subject in (one, other)}
    return bool(one - other and other - one) and len(scripts) == 1
