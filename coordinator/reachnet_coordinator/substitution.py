"""Puts the subject of "What about …?" in the place of its counterpart in the earlier goal."""

import re
from collections.abc import Iterator, Sequence

from reachnet.memory.recalling import vectors_of
from reachnet.text.form import read_form
from reachnet.text.language import HAN
from reachnet.text.question import subject_words, written_words
from reachnet.text.terms import stem

Span = tuple[int, int]

_LONGEST_PHRASE = 3
_MOST_PHRASES = 64
_ALIKE = 0.66
_PREPOSITION = re.compile(r"(?i)(?:(for|in|at|on|with|during) |在|对于?)?(?:(?:the|an?|our|my) )?")


async def substituted(goal: str, other: str) -> str:
    """The counterpart ends in the same word, or is nearest in meaning. With none, it is added."""
    lead = _PREPOSITION.match(other)
    name = other[lead.end() :] if lead else other
    spans = list(_phrases(goal))[:_MOST_PHRASES]
    if span := _with_same_head(goal, spans, name) or await _nearest(goal, spans, name):
        return goal[: span[0]] + name + goal[span[1] :]
    subject = read_form(goal)[0].rstrip("?.!？。！")
    if HAN.search(subject):
        return goal.replace(subject, f"{name}的{subject}") if subject in goal else f"{name}：{goal}"
    added = f"{subject} {other if lead and lead[1] else f'for {other}'}"
    return goal.replace(subject, added) if subject in goal else f"{name}: {goal}"


def _phrases(goal: str) -> Iterator[Span]:
    """Each short run of the words that name the goal's subject."""
    subjects = set(subject_words(read_form(goal)[0]))
    run: list[Span] = []
    end = 0
    for word in written_words(goal):
        start = goal.find(word, end)
        if word.casefold() not in subjects or goal[end:start].strip(" -"):
            run = []
        end = start + len(word)
        if word.casefold() in subjects:
            run = [*run[1 - _LONGEST_PHRASE :], (start, end)]
            yield from ((first, end) for first, _ in run)


def _with_same_head(goal: str, spans: Sequence[Span], name: str) -> Span | None:
    """As "annual leave" is to "sick leave", and 年假 to 病假."""
    words = written_words(name)
    if not words or (len(words) < 2 and not HAN.match(name[-1])):
        return None
    alike = [
        span
        for span in spans
        if _head(own := written_words(goal[slice(*span)])) == _head(words)
        and len(own) <= len(words)
    ]
    return max(alike, key=lambda span: span[1] - span[0], default=None)


def _head(words: Sequence[str]) -> str:
    return words[-1][-1] if HAN.match(words[-1]) else stem(words[-1].casefold())


async def _nearest(goal: str, spans: Sequence[Span], name: str) -> Span | None:
    vectors = await vectors_of([name, *(goal[start:end] for start, end in spans)]) if spans else []
    scored = [(float(v @ vectors[0]), span) for v, span in zip(vectors[1:], spans, strict=False)]
    likeness, span = max(scored, default=(0.0, None))
    return span if likeness >= _ALIKE else None
