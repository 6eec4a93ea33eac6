"""A goal as the questions that are researched for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from reachnet.text.form import read_form
from reachnet.text.language import HAN
from reachnet.text.question import (
    Keyword,
    Question,
    keywords_of,
    read_question,
    subject_words,
    written_words,
)
from reachnet.text.terms import terms_of

MAX_PARTS = 8

_ASKING = "what|when|where|who|which|why|how"
_AUXILIARY = "can|may|must|should|will|is|are|do|does|did"
_OPENS_ASKING = re.compile(rf"(?:{_ASKING}|{_AUXILIARY}|explain|describe)\b", re.IGNORECASE)
_NEXT_QUESTION = re.compile(r"(?<=[?？])(?![\"'”’)）])\s*|[;；]\s*|，\s*(?:以及|另外，?|还有)")
_JOINED_QUESTION = re.compile(
    rf",? and (?=(?:how|when|where|why|what)\b)|, and (?=(?:who|{_AUXILIARY})\b)"
    r"|(?<=多少|多久|什么|几天|哪些)，",
    re.IGNORECASE,
)
_LISTED = re.compile(r",? and |, |、|以及|(?<=\w\w)[和与及](?=\w\w)", re.IGNORECASE)
_REFERS_BACK = re.compile(r"\b(?:it|its|they|them|their|this|that|these|those|one)\b|[它这其该]")
_LETTER = re.compile(r"\b[A-Z]\b", re.ASCII)
_LONGEST_TOPIC = 4


@dataclass(frozen=True)
class Part:
    label: str
    """As the goal words it."""
    question: Question
    own: tuple[Keyword, ...]
    """The words that make it differ from the other parts, which its evidence must touch."""
    is_guessed: bool = False
    """Whether only an "and" or a comma sets it apart."""
    rivals: tuple[str, ...] = ()
    """The labels of what it is compared with."""

    def is_of_a_rival(self, headings: Sequence[str], text: str) -> bool:
        """By the words, or else the nearest heading, that name any of the things compared."""
        if _names(text, self.label):
            return False
        for heading in reversed(headings):
            named = [name for name in (self.label, *self.rivals) if _names(heading, name)]
            if named:
                return self.label not in named
        return False


def _names(text: str, name: str) -> bool:
    """The "A" of "Plant A" is no term, but is all that sets it apart from Plant B."""
    letters = set(_LETTER.findall(name)) <= set(_LETTER.findall(text))
    return letters and set(terms_of(text)) >= set(terms_of(name)) > set()


def parts_of(goal: str) -> list[Part]:
    """None when the goal asks one thing."""
    subject, form = read_form(goal)
    whole = read_question(goal)
    if form.sections:
        parts = [_topic(name, f"{whole.text} {name}", whole) for name in form.sections]
    elif form.compare:
        aspect = _without(whole.text, form.compare)
        parts = [
            replace(
                _topic(name, f"{name} {aspect}", whole),
                rivals=tuple(other for other in form.compare if other != name),
            )
            for name in form.compare
        ]
    else:
        parts = _questions(subject) or _topics(whole)
    language, share = whole.answer_language, whole.wanted_words // max(len(parts), 1)
    return [
        replace(part, question=replace(part.question, answer_language=language, wanted_words=share))
        for part in parts[:MAX_PARTS]
    ]


def _topic(label: str, text: str, whole: Question) -> Part:
    question = replace(read_question(text.strip()), language=whole.language, wants_breadth=True)
    return Part(
        label, replace(question, wants_definition=text.strip() == label), keywords_of(label)
    )


def _without(text: str, names: list[str]) -> str:
    for name in names:
        text = text.replace(name, " ")
    return " ".join(word for word in subject_words(text) if word not in ("vs", "versus"))


def _questions(subject: str) -> list[Part]:
    texts = [
        text.strip()
        for sentence in _NEXT_QUESTION.split(subject)
        for text in (_JOINED_QUESTION.split(sentence) if _may_join(sentence) else [sentence])
        if keywords_of(text)
    ]
    if len(texts) < 2:
        return []
    context = " ".join(_whole_words(texts[0]))
    parts = []
    for place, text in enumerate(texts):
        leans = place and (_REFERS_BACK.search(text) or len(subject_words(text)) < 2)
        question = read_question(f"{context}: {text}" if leans else text)
        breadth = read_question(f"{text}?").wants_breadth
        parts.append(Part(text, replace(question, wants_breadth=breadth), keywords_of(text)))
    return parts


def _whole_words(text: str) -> list[str]:
    """Its subject words. The segmenter cuts 年假 in two, and 假 alone is any kind of leave."""
    words = subject_words(text)
    for first, second in pairwise(written_words(text)):
        if len(first + second) == 2 and second in words and keywords_of(first):
            joined = first + second if HAN.match(first) and first not in words else second
            words[words.index(second)] = joined
    return words


def _may_join(sentence: str) -> bool:
    return bool(_OPENS_ASKING.match(sentence)) or not sentence.isascii()


def _topics(whole: Question) -> list[Part]:
    """The items of "a briefing on leave, expenses and security"."""
    names = [name.strip(" .。") for name in _LISTED.split(whole.text)]
    are_topics = all(0 < len(keywords_of(name)) <= _LONGEST_TOPIC for name in names)
    if not whole.wants_breadth or len(names) < 2 or not are_topics or _OPENS_ASKING.match(names[0]):
        return []
    return [replace(_topic(name, name, whole), is_guessed=True) for name in names]
