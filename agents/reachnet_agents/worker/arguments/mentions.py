"""The spans of a text that may be a parameter's value, each with how sure that is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import chain, islice

from pydantic import JsonValue

from reachnet.contracts.base import canonical_json
from reachnet.skills.results import parsed_or_none
from reachnet.text.patterns import kept_regex
from reachnet.text.phrases import (
    QUOTED,
    any_phrase,
    half_width,
    may_occur,
    name_words,
    phrase,
    yes_or_no,
)
from reachnet_agents.worker.arguments.parameters import Parameter
from reachnet_agents.worker.arguments.shapes import shapes

_SYNONYMS = {
    "from": ["从", "由"],
    "source": ["from", "从"],
    "origin": ["from", "从"],
    "start": ["from", "since", "从"],
    "to": ["into", "到", "给", "至", "成"],
    "target": ["to", "into", "到", "成"],
    "destination": ["to", "到", "去"],
    "end": ["to", "until", "到", "至"],
    "title": ["titled", "called", "named", "标题"],
    "name": ["called", "named", "名称", "姓名", "名字"],
    "subject": ["主题"],
    "message": ["消息", "内容"],
    "body": ["正文", "内容"],
    "description": ["描述"],
    "comment": ["评论", "备注"],
    "note": ["备注"],
    "reason": ["because", "原因", "理由", "因为"],
    "priority": ["优先级"],
    "quantity": ["数量"],
    "amount": ["金额"],
    "date": ["日期"],
    "city": ["城市"],
    "query": ["关键词"],
    "email": ["邮箱"],
}
_LINK = r"\s*(?:(?:is|of|as|to)\s+|[是为:#$¥€£]\s*)?"
_ASSIGNED_VALUE = (
    rf"{QUOTED.pattern}|\{{.*\}}|\[.*?\]"
    r"|(?:[^\s,;。、]|(?<=\d),(?=\d))+?(?=[.!?]?(?:$|[\s;。、]|,\D))"
)
_LABEL_REACH = 48
_MAX_MENTIONS = 100


class Certainty(IntEnum):
    BARE = 0
    """A number or a code that nothing labels."""
    DISTINCTIVE = 1
    LABELLED = 2
    QUOTED = 3
    QUOTED_AND_LABELLED = 4
    ASSIGNED = 5


@dataclass(frozen=True)
class Mention:
    parameter: str
    start: int
    end: int
    value: JsonValue
    """None when the text gives the parameter a value that its schema refuses, or too many."""
    certainty: Certainty

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end


def labels(parameter: Parameter, among: Sequence[Parameter]) -> str:
    """A pattern for the words that name this parameter and no other."""
    return _labels(parameter.name, tuple(other.name for other in among if other is not parameter))


@lru_cache(maxsize=4096)
def _labels(name: str, others: tuple[str, ...]) -> str:
    taken = {word for other in others for word in _names(other)}
    return any_phrase([name, *(_names(name) - taken)])


def may_be_labelled(parameter: Parameter, text: str) -> bool:
    folded = text.casefold()
    return any(may_occur(name, folded) for name in (parameter.name, *_names(parameter.name)))


def mentions(parameters: Sequence[Parameter], text: str) -> list[Mention]:
    found = []
    for parameter in parameters:
        label = labels(parameter, parameters)
        every = chain(
            _assigned(parameter, text),
            _shaped(parameter, text, label),
            _quoted(parameter, text, label),
        )
        own = list(islice(every, _MAX_MENTIONS + 1))
        too_many = Mention(parameter.name, 0, 0, None, Certainty.ASSIGNED)
        found += own if len(own) <= _MAX_MENTIONS else [too_many]
    # A quotation that is some parameter's whole value is not free text as well.
    shaped = {(m.start - 1, m.end + 1) for m in found if m.certainty < Certainty.QUOTED}
    return [m for m in found if m.certainty != Certainty.QUOTED or (m.start, m.end) not in shaped]


def value_of(parameter: Parameter, written: str) -> JsonValue:
    """The value that this text states and nothing more, or none."""
    written = written.strip()
    written = written[1:-1] if QUOTED.fullmatch(written) else written
    if parameter.kind == "json" or (parameter.is_list and written.startswith("[")):
        value = parsed_or_none(written)
        return None if value is None else parameter.accepted(value)
    if parameter.kind == "text":
        return parameter.accepted(written) if written else None
    if parameter.kind == "boolean" and (truth := yes_or_no(written)) is not None:
        return parameter.accepted(truth)
    whole = (0, len(written))
    values = [value for *span, value in shapes(parameter, half_width(written)) if (*span,) == whole]
    return parameter.accepted(values[0]) if len(set(map(canonical_json, values))) == 1 else None


@lru_cache(maxsize=4096)
def _names(name: str) -> frozenset[str]:
    words = name_words(name)
    return frozenset(words).union(*(_SYNONYMS.get(word, []) for word in words))


def _assigned(parameter: Parameter, text: str) -> Iterator[Mention]:
    plain = half_width(text)
    if "=" not in plain:
        return
    for found in re.finditer(
        rf"{phrase(parameter.name)}\s*=\s*({_ASSIGNED_VALUE})", plain, re.IGNORECASE
    ):
        start, end = found.span(1)
        # A choice may have several words, and Chinese goes on after a value with no space.
        ends = [stop for begin, stop, _ in shapes(parameter, plain) if begin == start]
        end = max(ends) if ends and parameter.kind != "text" else end
        stated = value_of(parameter, text[start:end])
        yield Mention(parameter.name, found.start(), end, stated, Certainty.ASSIGNED)


def _shaped(parameter: Parameter, text: str, label: str) -> Iterator[Mention]:
    plain = half_width(text)
    for start, end, value in shapes(parameter, plain):
        certainty = Certainty.DISTINCTIVE if parameter.is_distinctive else Certainty.BARE
        following = kept_regex(rf"[\s-]?{label}", re.IGNORECASE).match(plain, end)
        # In "from A to B", the word after A is the label of B.
        if _is_labelled(plain, start, label) or (following and not _leads(following[0])):
            certainty = Certainty.LABELLED
        accepted = parameter.accepted(value)
        if accepted is not None or certainty == Certainty.LABELLED:
            yield Mention(parameter.name, start, end, accepted, certainty)


def _quoted(parameter: Parameter, text: str, label: str) -> Iterator[Mention]:
    for found in QUOTED.finditer(text) if parameter.kind == "text" else ():
        labelled = _is_labelled(half_width(text), found.start(), label)
        certainty = Certainty.QUOTED_AND_LABELLED if labelled else Certainty.QUOTED
        yield Mention(parameter.name, *found.span(), value_of(parameter, found[0]), certainty)


def _is_labelled(text: str, start: int, label: str) -> bool:
    before = kept_regex(rf"{label}{_LINK}$", re.IGNORECASE)
    return bool(before.search(text, max(0, start - _LABEL_REACH), start))


def _leads(label: str) -> bool:
    return label.strip().lower() in ("from", "to", "into", "since", "until", *"从由到给至成去")
