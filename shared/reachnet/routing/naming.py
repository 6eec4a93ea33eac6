"""Finds the skill that a follow-up names in a word, which is too little for the classifier."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import lru_cache

from reachnet.routing.candidate import Candidate
from reachnet.routing.deeds import VAGUE, rules_out
from reachnet.routing.synonyms import are_listed, said_in
from reachnet.text.fragments import asks_to_set
from reachnet.text.mood import is_inquiry
from reachnet.text.named_days import named_days
from reachnet.text.notices import notice_in
from reachnet.text.patterns import kept_regex, lazy_regex
from reachnet.text.phrases import any_phrase, half_width, name_words
from reachnet.text.places import gives_street
from reachnet.text.references import noun_of

_NOTIFYING = frozenset({"notify", "notification", "inform", "remind", "message", "contact"})

_YEAR = lazy_regex(r"(?<![\w-])\d{4} ?年|,? \d{4}(?![\w-])", re.ASCII)
_DATE = lazy_regex(r"\d{4}[-/.]\d\d?[-/.]\d\d?")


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
    named = named or [skill for skill in skills if is_given_its_value(text, skill, noun)]
    return named[0].name if len(named) == 1 and not rules_out(text, named[0]) else None


def spoken_of(text: str, skills: Sequence[Candidate], noun: str = "") -> list[str]:
    """Each skill that the text has a word for that is no other's, in whatever mood."""
    named = [skill.name for skill in _named_by(text, skills, noun)]
    return [skill.name for skill in notifiers_among(skills) if notice_in(text)] or named


def notifiers_among(skills: Sequence[Candidate]) -> list[Candidate]:
    return [skill for skill in skills if _NOTIFYING & _words_of(skill.name) and not skill.answers]


def speaks_of(text: str, skills: Sequence[Candidate], noun: str) -> bool:
    """Whether the text has a telling word of any of these skills' names, in whatever mood."""
    words = {word for skill in skills for word in _words_of(skill.name)}
    return bool(_said(text) & words - VAGUE - {*noun.split()})


def is_given_its_value(text: str, skill: Candidate, noun: str) -> bool:
    """Whether it says what the thing's date or choice should become, as "make it May 9" does."""
    plain, spans = _YEAR.sub("", half_width(text)), []
    if noun in skill.dated:
        spans += [found.span() for found in _DATE.finditer(plain)]
        spans += [(start, end) for start, end, _ in named_days(plain, date.today(), True)]
    if skill.acts and noun in map(noun_of, skill.patterns):
        choices = kept_regex(any_phrase(skill.values), re.IGNORECASE)
        spans += [found.span() for found in choices.finditer(plain)]
    return asks_to_set(plain, spans)


def _named_by(text: str, skills: Sequence[Candidate], noun: str) -> list[Candidate]:
    said = _said(text) - VAGUE - {*noun.split()}
    holders = [(skill, words) for skill in skills if (words := said & _words_of(skill.name))]
    counts = Counter(word for _, words in holders for word in words)
    return [skill for skill, words in holders if any(counts[word] == 1 for word in words)]


@lru_cache(maxsize=4096)
def _words_of(name: str) -> frozenset[str]:
    return frozenset(name_words(name))


def _said(text: str) -> set[str]:
    said = said_in(text)
    return said | {"address"} if not are_listed(said) and gives_street(text) else said
