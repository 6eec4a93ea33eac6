"""Reads what a remark wants of a report: which form, for how long, and how surely."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from reachnet.contracts.intent import Form
from reachnet.memory import cues, form_cues, list_cues
from reachnet.memory.aspects import forms_in, states_a_minimum, without_cues
from reachnet.memory.bearing import bearing_of, only_praises, says_nothing
from reachnet.text.comparison import names_in
from reachnet.text.patterns import lazy_regex
from reachnet.text.terms import words_of

Scope = Literal["standing", "one_off"]
Unmet = Literal["minimum", "other_language"]

# Lists of names hold commas and "and", so each is put aside before clauses are told apart.
_LISTS = {
    "allowed_terms": list_cues.ALLOWED,
    "avoided_terms": list_cues.AVOIDED,
    "unwanted_sections": list_cues.UNWANTED_SECTIONS,
    "sections": list_cues.SECTIONS,
}
_FIRST_MARK = 0xE000
_MARK = lazy_regex("[\ue000-\uf8ff]")
_WIDE_LATIN = lazy_regex("[０-９Ａ-Ｚａ-ｚ]+")
_QUOTED = lazy_regex(r"[\"“「][^\"”」]*[\"”」]")
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Wish:
    form: Form
    """One aspect of it. A share below 1 stands for "shorter"."""
    scope: Scope | None = None
    is_hedged: bool = False
    """Said with a "maybe", or only guessed at."""
    topic: str = ""


@dataclass(frozen=True)
class Remark:
    wishes: list[Wish]
    rest: str
    """Its words that ask for no form."""
    unmet: list[Unmet]
    """What it asks for that no report can be held to."""


@dataclass(frozen=True)
class _Clause:
    forms: list[Form]
    scope: Scope | None
    rest: str
    is_guess: bool
    unmet: list[Unmet]


def read_remark(text: str) -> Remark:
    text = _WIDE_LATIN.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    wishes: list[Wish] = []
    rest: list[str] = []
    unmet: list[Unmet] = []
    for sentence in filter(str.strip, cues.SENTENCE_END.split(_MARK.sub("", text))):
        sentence = cues.PREAMBLE.sub("", " ".join(sentence.replace("’", "'").split()))
        sentence, lists = _without_lists(sentence)
        for stretch in cues.CONTRAST.split(sentence):
            topic, stretch = _without_topic(stretch)
            clauses = list(_clauses(stretch, lists))
            hedged = bool(cues.HEDGE.search(stretch))
            if _says_only_once(clauses):
                wishes = [replace(wish, scope=wish.scope or "one_off") for wish in wishes]
            for clause, scope in zip(clauses, _scopes(clauses), strict=True):
                wishes += [Wish(f, scope, hedged or clause.is_guess, topic) for f in clause.forms]
                unmet += clause.unmet
            rest += [topic, *(clause.rest for clause in clauses)]
    return Remark(wishes, " ".join(rest), list(dict.fromkeys(unmet)))


def _without_lists(sentence: str) -> tuple[str, list[Form]]:
    lists: list[Form] = []
    for aspect, cue in _LISTS.items():
        position = 0
        while match := cue.search(sentence, position):
            group = match.lastindex or 0
            listed = _listed(match[group])
            names = [name for name in _names(listed) if not list_cues.NOT_A_NAME.match(name)]
            position = match.start() + 1
            if names and not list_cues.NARRATION.search(sentence[: match.start()]):
                is_open = match.end(group) == match.end()
                end = match.start(group) + len(listed) if is_open else match.end()
                lasting = " always " if cues.STANDING.match(match[0]) else ""
                mark = chr(_FIRST_MARK + len(lists))
                sentence = f"{sentence[: match.start()]}{lasting}{mark}{sentence[end:]}"
                lists.append(Form.model_validate({aspect: names}))
    return sentence, lists


def _listed(text: str) -> str:
    """Up to the next instruction, which is not looked for inside quotation marks."""
    masked = _QUOTED.sub(lambda quoted: "x" * len(quoted[0]), _MARK.split(text)[0])
    end = list_cues.END_OF_NAMES.search(masked)
    return text[: end.start() if end else len(masked)]


def _names(listed: str) -> list[str]:
    names = (re.sub(r"(?i)^(?:the|an?|any) ", "", name) for name in names_in(listed))
    return [name for name in names if words_of(name) and len(name) <= _LONGEST_NAME]


def _without_topic(stretch: str) -> tuple[str, str]:
    if not (match := cues.TOPIC.search(stretch)):
        return "", stretch
    group = match.lastindex or 0
    topic = _listed(match[group])
    end = match.start(group) + len(topic) if match.end(group) == match.end() else match.end()
    return topic.strip(), f"{stretch[: match.start()]} {stretch[end:]}"


def _clauses(stretch: str, lists: Sequence[Form]) -> Iterator[_Clause]:
    texts = cues.CLAUSE_END.split(cues.JOINED_FORMATS.sub(r"\1/", stretch))
    is_praise = only_praises(texts)
    for text in texts:
        listed = [lists[ord(mark) - _FIRST_MARK] for mark in _MARK.findall(text)]
        is_compliment = is_praise and form_cues.QUALITY.search(text)
        named = [] if is_compliment else forms_in(text)
        bearing = bearing_of(text, any(form.length for form in named)) if named else "none"
        forms = listed if bearing == "none" else [*listed, *named]
        unmet: list[Unmet] = ["minimum"] if bearing != "none" and states_a_minimum(text) else []
        if cues.OTHER_LANGUAGE.search(text) and bearing_of(text, False) != "none":
            unmet.append("other_language")
        scope: Scope | None = None
        if cues.STANDING.search(text):
            scope = "standing"
        # "It was too long this time" tells of the past, and sets no bound on the wish.
        elif cues.ONE_OFF.search(text) and not re.search(r"(?i)\btoo \w|\bwas\b|太|有点", text):
            scope = "one_off"
        rest = cues.ONE_OFF.sub(" ", cues.STANDING.sub(" ", text))
        rest = without_cues(rest) if forms else rest
        yield _Clause(forms, scope, rest, bearing == "guessed" and not listed, unmet)


def _says_only_once(clauses: Sequence[_Clause]) -> bool:
    """As "Just this once." does, of what came before it."""
    is_bare = all(not each.forms and says_nothing(each.rest, cues.FILLER) for each in clauses)
    return is_bare and any(each.scope == "one_off" for each in clauses)


def _scopes(clauses: Sequence[_Clause]) -> Iterator[Scope | None]:
    """A clause with none of its own takes the last one stated, or else a "this time" to come."""
    stated = [clause.scope for clause in clauses if clause.scope]
    scope: Scope | None = "one_off" if stated[:1] == ["one_off"] else None
    for clause in clauses:
        scope = clause.scope or scope
        yield scope
