"""Tells a heading or a lead-in that only names its topic from one that states something."""

import re

from reachnet.text.language import HAN
from reachnet.text.patterns import lazy_regex
from reachnet_agents.qa.support.lexicon import WORDS, normal
from reachnet_agents.qa.support.quantities import quantities_in
from reachnet_agents.qa.support.tokens import positions, tokens_of

_QUESTION = lazy_regex(
    r"\?$|^(?:how|what|why|when|where|who|which)\b|如何|怎么|怎样|什么|为何|哪|是否|多少|[吗呢]$",
    re.I,
)
_NUMBERING = lazy_regex(r"^(?:\d+(?:\.\d+)*[.)、]|\d+(?:\.\d+)+ |[一二三四五六七八九十]+、) ?")
_VERBS = frozenset(WORDS["stating_verbs"])
_SHORT_LABEL = 5


def is_question(text: str) -> bool:
    return normal(text).endswith("?")


def states_something(label: str) -> bool:
    """It does if it has an amount, a negation, a modal, or a verb after its subject."""
    text = _NUMBERING.sub("", normal(label))
    if _QUESTION.search(text):
        return False
    tokens = tokens_of(text)
    has_amount = any(
        each.units and not re.fullmatch(r"[12]\d{3}|1", each.value) for each in quantities_in(text)
    )
    is_qualified = any(positions(tokens[1:], matter) for matter in ("negation", "modality"))
    words = [token.word for token in tokens]
    has_verb = any(map(_is_verb, words[1:], words)) or _has_chinese_predicate(text)
    return has_amount or is_qualified or has_verb or words[:1] == ["no"]


def _is_verb(word: str, previous: str) -> bool:
    """After a small word it is an adjective or an infinitive, as in "Support for managed nodes"."""
    is_past = len(word) > 4 and word.endswith("ed") and not word.endswith("eed")
    return (is_past or word in _VERBS) and previous not in WORDS["before_no_verb"]


def _has_chinese_predicate(text: str) -> bool:
    """Most nouns of a title can be verbs too, so only the surest signs count."""
    if not HAN.search(text):
        return False
    is_long = len(HAN.findall(text)) > _SHORT_LABEL
    return any(text.find(verb) > 0 for verb in _VERBS if HAN.match(verb) and (is_long or verb[1:]))
