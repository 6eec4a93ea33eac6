"""An agent's message in a person's language: all of it, or none.

Errors, notices and rulings are worded where nobody knows who will read them, and travel as text.
"""

from functools import partial
from typing import NamedTuple

from reachnet.text.language import Language
from reachnet.text.locators import in_language, reason_in_language
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrasebook import spoken_language
from reachnet.text.translating import translation_of

_BETWEEN_SENTENCES = lazy_regex(r"(?<=[.。])(?<!\bp\.)(?<!\bpp\.) +")
_ENDS_IN_CHINESE = lazy_regex(r"[。？！]\W*$")


class Message(NamedTuple):
    language: Language
    """What frames it must be in this too."""
    text: str


def message_for(language: Language, text: str) -> Message:
    if language != "en":
        lines = [_line_in(language, line) for line in text.split("\n")]
        if None not in lines:
            return Message(language, "\n".join(line or "" for line in lines))
    return Message(_language_of(text), text)


def _line_in(language: Language, line: str) -> str | None:
    if (reason := reason_in_language(line, language)) != line:
        return reason
    said = [_sentence_in(language, each) for each in _BETWEEN_SENTENCES.split(line)]
    return None if None in said else "".join(filter(None, said))


def _sentence_in(language: Language, sentence: str) -> str | None:
    if not sentence or _language_of(sentence) == language:
        return sentence
    locator = partial(in_language, language=language)
    return translation_of(sentence, language, "messages.toml", "sentences", locator)


def _language_of(text: str) -> Language:
    """Its last mark says more than its words, of which many may be names."""
    if _ENDS_IN_CHINESE.search(text):
        return "zh"
    return "en" if text.endswith(".") else spoken_language(text)
