"""Whether a candidate does, or says that it cannot do, what a request's verb asks for."""

import re
from collections.abc import Iterable

from reachnet.routing.candidate import Candidate
from reachnet.text.language import HAN
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import name_words, phrase, without_filler

_LEAD_IN = lazy_regex(
    r"^(?:(?:so|then|do not|don t|(?:d |m )?(?:want|need|like|wish|trying)|help|actually|let s"
    r"|go ahead|maybe|wanna)(?: |$)|(?:想要?|需要|要|能不能|能否|能|可不可以|可以"
    r"|那就?|还是|直接) ?)+",
    re.IGNORECASE,
)
_QUESTION_WORDS = frozenset({"how", "what", "when", "where", "whether", "which", "who", "why"})


def from_verb(request: str) -> str:
    """Without filler, and without an opening such as "I want to"."""
    return _LEAD_IN.sub("", without_filler(request))


def verb_of(request: str) -> str:
    """The first word that carries meaning. Most Chinese verbs have two characters."""
    words = name_words(from_verb(request)) or [""]
    return words[0][:2] if HAN.match(words[0]) else words[0]


def claims(candidate: Candidate, verb: str) -> bool:
    texts = (
        text.replace("_", " ")
        for each in (candidate, *candidate.parts)
        for text in (each.name, each.description, *each.examples, *each.triggers)
    )
    return _occurs(verb, texts)


def disclaims(candidate: Candidate, verb: str) -> bool:
    """Whether the verb occurs only where the candidate says what it cannot do."""
    refusals = (each.cannot for each in (candidate, *candidate.parts))
    return verb not in _QUESTION_WORDS and _occurs(verb, refusals) and not claims(candidate, verb)


def _occurs(verb: str, texts: Iterable[str]) -> bool:
    pattern = re.compile(phrase(verb), re.IGNORECASE)
    return any(map(pattern.search, texts))
