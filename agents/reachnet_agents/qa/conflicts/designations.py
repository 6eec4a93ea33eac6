"""Things that are told apart by a number or a letter: hall 3, Plant B, 二车间."""

from collections.abc import Iterator, Sequence

from reachnet.text.numbers import numbers_in
from reachnet.text.terms import FUNCTION_WORDS, stem
from reachnet_agents.qa.conflicts.cues import cue, topic_words

Designations = dict[str, set[str]]
"""The marks, by the kind of thing."""


def designations_of(text: str, headings: Sequence[str]) -> Designations:
    """The nearest text that names a thing of some kind says which one is meant."""
    predicate = cue("predicate").search(text)
    # After the verb, as in "It listens on port 8080", the mark is what is stated.
    subject = text[: predicate.start()] if predicate else ""
    found: Designations = {}
    for scope in (*headings, subject):
        own: Designations = {}
        for kind, mark in _designated(scope):
            own.setdefault(kind, set()).add(mark)
        found |= own
    return found


def name_other_things(first: Designations, second: Designations) -> bool:
    return any(not first[kind] & second[kind] for kind in first.keys() & second.keys())


def _designated(text: str) -> Iterator[tuple[str, str]]:
    for name in ("designated", "designated_zh", "designated_zh_by_letter"):
        for found in cue(name).finditer(text):
            kind, mark = found["kind"].casefold(), found["mark"]
            is_a_thing = kind not in FUNCTION_WORDS and not cue("no_thing").fullmatch(kind)
            if is_a_thing and (not kind.isascii() or topic_words(kind) or kind == "team"):
                yield stem(kind), mark if mark.isascii() else "".join(numbers_in(mark)) or mark
