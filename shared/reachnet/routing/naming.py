"""Finds the skill that a follow-up names in a word, which is too little for the classifier."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files

from reachnet.routing.candidate import Candidate
from reachnet.routing.verbs import disclaims, verb_of
from reachnet.text.mood import is_inquiry
from reachnet.text.notices import notice_in
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import any_phrase, name_words
from reachnet.text.places import gives_street

_VAGUE = frozenset(
    {"get", "set", "do", "make", "new", "send", "check", "change", "update", "find", "show"}
    | {"user", "customer", "info", "and", "to", "by", "for", "of"}
)
_NOTIFYING = frozenset({"notify", "notification", "inform", "remind", "message", "contact"})

_DATE = lazy_regex(
    r"\d{4}[-/]\d\d?[-/]\d|\d ?月 ?\d|\d(?:st|nd|rd|th)? (?:of )?(?-i:[A-Z])[a-z]{2,8},? \d{4}"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.? \d",
    re.IGNORECASE,
)


def named_skill(text: str, skills: Sequence[Candidate], noun: str) -> str | None:
    """The only skill of whose name the text has a word that is in no other's, as "refund" is."""
    if is_inquiry(text):
        skills = [skill for skill in skills if skill.answers]
    named = _named_by(text, skills, noun)
    notifiers = notifiers_among(skills)
    if notifiers and (notice := notice_in(text)):
        # "Tell them about the refund" refunds nothing.
        named = [skill for skill in _named_by(notice, skills, noun) if skill in notifiers]
        named = named or [skill for skill in notifiers if "remind" not in _words_of(skill.name)]
    if not named and _DATE.search(text):
        # "Make it May 9" names no skill, and only one takes both a booking and a date.
        named = [skill for skill in skills if noun in skill.dated]
    return named[0].name if len(named) == 1 and not disclaims(named[0], verb_of(text)) else None


def spoken_of(text: str, skills: Sequence[Candidate], noun: str = "") -> list[str]:
    """Each skill that the text has a word for that is no other's, in whatever mood."""
    named = [skill.name for skill in _named_by(text, skills, noun)]
    return [skill.name for skill in notifiers_among(skills) if notice_in(text)] or named


def notifiers_among(skills: Sequence[Candidate]) -> list[Candidate]:
    return [skill for skill in skills if _NOTIFYING & _words_of(skill.name) and not skill.answers]


def speaks_of(text: str, skills: Sequence[Candidate], noun: str) -> bool:
    """Whether the text has a telling word of any of these skills' names, in whatever mood."""
    words = {word for skill in skills for word in _words_of(skill.name)}
    return bool(_said(text) & words - _VAGUE - {*noun.split()})


def other_words_for(word: str) -> list[str]:
    return _table().get(word, [])


def _named_by(text: str, skills: Sequence[Candidate], noun: str) -> list[Candidate]:
    said = _said(text) - _VAGUE - {*noun.split()}
    holders = [(skill, words) for skill in skills if (words := said & _words_of(skill.name))]
    counts = Counter(word for _, words in holders for word in words)
    return [skill for skill, words in holders if any(counts[word] == 1 for word in words)]


@lru_cache(maxsize=4096)
def _words_of(name: str) -> frozenset[str]:
    return frozenset(name_words(name))


def _said(text: str) -> set[str]:
    endings = ("", "s", "d", "ed", "led", "ing", "ling", "lation")
    said = {word.removesuffix(end) for word in name_words(text) for end in endings}
    said |= {word for word, pattern in _synonyms().items() if pattern.search(text)}
    if not said & _synonyms().keys() and gives_street(text):
        said.add("address")
    return said


@cache
def _table() -> dict[str, list[str]]:
    return tomllib.loads((files(__package__) / "synonyms.toml").read_text("utf-8"))


@cache
def _synonyms() -> dict[str, re.Pattern[str]]:
    return {
        word: re.compile(any_phrase(others), re.IGNORECASE) for word, others in _table().items()
    }
