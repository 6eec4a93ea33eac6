"""Finds the skill that a follow-up names in a word, which is too little for the classifier."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from reachnet.routing.candidate import Candidate
from reachnet.routing.verbs import disclaims, verb_of
from reachnet.text.phrases import END, any_phrase, name_words
from reachnet.text.places import gives_street

_VAGUE = frozenset(
    {"get", "set", "do", "make", "new", "send", "check", "change", "update", "find", "show"}
    | {"user", "customer", "info", "and", "to", "by", "for", "of"}
)
# "Has it been refunded?" and 退款了吗 ask how things stand, and not for a refund.
_ASKS_ABOUT = re.compile(
    rf"^\W*(?:what(?! about)|how(?! about| do i| can i)|why|when|where|who|which|has|was|did"
    rf"|is(?! it (?:possible|ok|too late)| there)){END}"
    r"|(?<![能以])[^能以]{2}了(?:吗|没)|是什么|是多少|哪|怎么样|什么时候|有没有(?!办法)",
    re.IGNORECASE,
)


def asks_about(text: str) -> bool:
    return bool(_ASKS_ABOUT.search(text))


def named_skill(text: str, skills: Sequence[Candidate], noun: str) -> str | None:
    """The only skill of whose name the text has a word that is in no other's, as "refund" is."""
    words = name_words(text)
    said = {word.removesuffix(end) for word in words for end in ("", "s", "d", "ed", "ing")}
    said |= {word for word, pattern in _synonyms().items() if pattern.search(text)}
    if not said & _synonyms().keys() and gives_street(text):
        said.add("address")
    if asks_about(text):
        said &= {"status"}
    counts = Counter(word for skill in skills for word in set(name_words(skill.name)))
    telling = {word for word, count in counts.items() if count == 1} - _VAGUE - {*noun.split()}
    named = [skill for skill in skills if telling & said & set(name_words(skill.name))]
    return named[0].name if len(named) == 1 and not disclaims(named[0], verb_of(text)) else None


@cache
def _synonyms() -> dict[str, re.Pattern[str]]:
    table = tomllib.loads((files(__package__) / "synonyms.toml").read_text("utf-8"))
    return {word: re.compile(any_phrase(others), re.IGNORECASE) for word, others in table.items()}
