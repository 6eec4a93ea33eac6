"""Finds the skill that a follow-up names in a word, which is too little for the classifier."""

from collections import Counter
from collections.abc import Sequence

from reachnet.routing.candidate import Candidate
from reachnet.routing.verbs import disclaims, verb_of
from reachnet.text.phrases import name_words

_VAGUE = frozenset(
    {"get", "set", "do", "make", "new", "send", "check", "change", "update", "find", "show"}
    | {"user", "customer", "info", "and", "to", "by", "for", "of"}
)
_ASKS_ABOUT = frozenset({"what", "how", "why", "when", "where", "who", "which", "has", "was", "is"})


def named_skill(text: str, skills: Sequence[Candidate], noun: str) -> str | None:
    """The only skill of whose name the text has a word that is in no other's, as "refund" is."""
    words = name_words(text)
    if _ASKS_ABOUT.intersection(words[:1]):
        return None
    said = {word.removesuffix(end) for word in words for end in ("", "s", "d", "ed", "ing")}
    counts = Counter(word for skill in skills for word in set(name_words(skill.name)))
    telling = {word for word, count in counts.items() if count == 1} - _VAGUE - {*noun.split()}
    named = [skill for skill in skills if telling & said & set(name_words(skill.name))]
    return named[0].name if len(named) == 1 and not disclaims(named[0], verb_of(text)) else None
