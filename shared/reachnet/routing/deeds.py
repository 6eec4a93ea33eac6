"""Holds a request's verb against what a skill does.

To an encoder, "cancel my booking" is much like "books a room": it reads the subject, not the deed.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from reachnet.routing.candidate import Candidate
from reachnet.routing.synonyms import any_wording, other_words_for, said_in, table
from reachnet.routing.verbs import claims, disclaims, from_verb, verb_of
from reachnet.text.language import HAN
from reachnet.text.notices import notice_in
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import QUOTED, name_words
from reachnet.text.references import without_codes
from reachnet.text.terms import stem

VAGUE = frozenset(
    {"get", "set", "do", "make", "new", "send", "check", "change", "update", "find", "show"}
    | {"user", "customer", "info", "and", "to", "by", "for", "of"}
)
"""Words of a skill's name that say nothing of what it is for."""

_VAGUE_IN_CHINESE = frozenset({"修改", "更改", "更换", "更新", "设置", "发送"})
_CARRYING_OUT = VAGUE | {"arrange", "complete", "give", "handle", "initiate", "issue", "proceed"}
_CARRYING_OUT |= {"process", "put", "run", "trigger"}
_REVERSING = ("un", "de", "dis")
_LONGEST_PART = 200
_PART = lazy_regex(r"[,;:.!?。\n]| (?:and|then|but|so) |然后|并且?")
_A_GIVEN_ONE = lazy_regex(r"(?<=\w )(?:the|that|this|my|our|its|their) \w+", re.IGNORECASE)
_CHINESE_LEAD = lazy_regex(rf"(?:^|[.。] ?)({HAN.pattern}{{2}})")
_CHINESE_END = lazy_regex("(?:[掉吧了]*|一下)$")
# In speech, 续借 is cut to 续一下, and 批准 to 批了. But 取一下 is not short for 取消.
_CUT_SHORT = lazy_regex(
    r"[退续批停关删催付加订撤封冻](?=[了掉吧]|个(?![款钱])|一?下| ?[\dA-Z两三四五六七八九十]|$)"
)
_DENIED = lazy_regex(
    r"(?:(?<!why )\bnot|\bnever|n['’]t(?! (?:you|we)))\b(?:(?! so )[^,;.])*", re.IGNORECASE
)
_NOT_ASKED = lazy_regex("已|被|无法|不能")


@dataclass(frozen=True)
class _Deed:
    """What a skill does."""

    verb: str
    words: frozenset[str]
    """Its verb, or what a vague one is done to: "add" or "address", and never "seats"."""
    in_chinese: frozenset[str]

    def is_in(self, text: str) -> bool:
        forms = (_is_form_of(word, own) for word in name_words(text) for own in self.words)
        cut_short = _CUT_SHORT.findall(text)
        spoken = (verb in text or verb[0] in cut_short for verb in self.in_chinese)
        return bool(said_in(text) & self.words) or any(forms) or any(spoken)


@dataclass(frozen=True)
class _Lead:
    """The verb that leads a part of a request, if its direction is known."""

    verb: str = ""
    direction: str = ""
    rest: str = ""


def rules_out(request: str, candidate: Candidate) -> bool:
    return disclaims(candidate, verb_of(request)) or _opposes(request, candidate)


def undoes(text: str) -> bool:
    return _lead_of(without_codes(text)).direction == "undoes"


def mentions_deed(text: str, skill: Candidate) -> bool:
    return _deed_of(skill).is_in(text)


def names_deed(text: str, skill: Candidate) -> bool:
    """Whether it asks for what the skill does, and does not only speak of its subject."""
    deed, verb, lead = _deed_of(skill), verb_of(text), _lead_of(without_codes(text))
    if lead.direction == "undoes":
        return deed.is_in(lead.verb)
    if not (lead.direction or verb in _CARRYING_OUT or deed.is_in(verb)):
        # "The refund" may be asked for, and as well be blocked, disputed or lifted.
        text = _A_GIVEN_ONE.sub(lambda given: "" if deed.is_in(given[0]) else given[0], text)
    return deed.is_in(_DENIED.sub(" ", text))


def _opposes(request: str, candidate: Candidate) -> bool:
    """Whether a part of it asks for the reverse of what the candidate does, and none for that."""
    actions = [each for each in candidate.parts or [candidate] if each.acts]
    parts = _PART.split(without_codes(QUOTED.sub(" ", request))) if actions else []
    against = {part for part in parts if all(_reverses(part, action) for action in actions)}
    others = (part for part in parts if part not in against)
    return bool(against) and not any(names_deed(p, action) for p in others for action in actions)


def _reverses(part: str, action: Candidate) -> bool:
    deed, lead, said = _deed_of(action), _lead_of(part), verb_of(part)
    if any(said == start + deed.verb or deed.verb == start + said for start in _REVERSING):
        return not claims(action, said)
    if not lead.verb or not (direction := _directions().get(deed.verb)):
        return False
    if lead.direction == direction:
        # "Undo the cancellation" is no cancellation.
        return direction == "undoes" and deed.is_in(lead.rest)
    return not (deed.is_in(lead.verb) or claims(action, lead.verb))


@lru_cache(maxsize=256)
def _lead_of(part: str) -> _Lead:
    """In Chinese it may come last, as in 把预订取消掉."""
    plain, leads = " ".join(part.split())[:_LONGEST_PART], []
    for direction, pattern in _patterns().items():
        for found in pattern.finditer(plain):
            before, after = plain[: found.start()], plain[found.end() :]
            is_last = direction == "undoes" and HAN.match(found[0]) and _CHINESE_END.match(after)
            if not from_verb(before) or (is_last and not _NOT_ASKED.search(before)):
                leads.append(_Lead(found[0], direction, f"{before} {after}"))
    # "Drop the buyer a note" drops nothing.
    return next((lead for lead in leads if lead.verb not in notice_in(plain)), _Lead())


def _deed_of(skill: Candidate) -> _Deed:
    return _read_deed(skill.name.rpartition(":")[2], skill.description, " ".join(skill.patterns))


@lru_cache(maxsize=4096)
def _read_deed(name: str, description: str, identifiers: str) -> _Deed:
    named, opening = name_words(name), stem("".join(name_words(description)[:1]))
    described = [verb for verb in _directions() if stem(verb) == opening]
    telling = [word for word in named if word not in VAGUE]
    verbs = [word for word in telling if word in _directions() or stem(word) == opening]
    roots = [verb for verb in _directions() if any(_is_form_of(word, verb) for word in telling)]
    own = {*verbs[:1]} or {*telling, *roots} - {*name_words(identifiers)}
    words = frozenset(own | {*described} - VAGUE)
    others = (other for word in words for other in other_words_for(word) if HAN.match(other))
    in_chinese = frozenset({*_CHINESE_LEAD.findall(description), *others} - _VAGUE_IN_CHINESE)
    return _Deed([*described, *named, name][0], words, in_chinese)


def _is_form_of(word: str, verb: str) -> bool:
    """As "suspension", "approval" and "reminder" are."""
    is_long = len(verb) > 4 and word.startswith(verb[:-1])
    return is_long and word[len(verb) - 1 :].endswith(("ion", "al", "er"))


@cache
def _directions() -> dict[str, str]:
    return {verb: way for way, verbs in table("directions").items() for verb in verbs}


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    def of(direction: str) -> re.Pattern[str]:
        verbs = table("directions")[direction]
        wordings = [each for verb in verbs for each in (verb, *other_words_for(verb))]
        return re.compile(any_wording(wordings), re.IGNORECASE)

    return {direction: of(direction) for direction in ("undoes", "does")}
