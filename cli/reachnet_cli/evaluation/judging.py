"""Holds what a turn did against what its case expects. Every function here is pure."""

import difflib
import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase

from pydantic import JsonValue

from reachnet.contracts.base import canonical_json
from reachnet.nodes.rehearsal import RecordedCall
from reachnet.text.shortening import shortened
from reachnet_cli.evaluation.cases import Expectation, ExpectedStep, Turn
from reachnet_cli.evaluation.observation import Observation
from reachnet_cli.evaluation.outcomes import Fault

_SHOWN_CHARACTERS = 200


def judge(
    turn: Turn, seen: Observation, nodes: Collection[str], earlier: Sequence[RecordedCall] = ()
) -> list[Fault]:
    """`nodes` are all that exist, and `earlier` the calls of the case's turns before this one."""
    return [
        *(Fault(kind="case", message=text) for text in _unknown_names(turn, nodes)),
        *(Fault(kind="path", message=text) for text in _path_faults(turn, seen.calls, earlier)),
        *(Fault(kind="answer", message=text) for text in _answer_faults(turn.expect, seen)),
    ]


def fits(expected: JsonValue, actual: JsonValue) -> bool:
    """Equal, except that an object may have further keys."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        return all(key in actual and fits(value, actual[key]) for key, value in expected.items())
    if isinstance(expected, list) and isinstance(actual, list):
        return len(expected) == len(actual) and all(map(fits, expected, actual))
    return expected == actual and isinstance(expected, bool) == isinstance(actual, bool)


def _unknown_names(turn: Turn, nodes: Collection[str]) -> Iterator[str]:
    # A misspelt name in `must_not_call` would otherwise pass for ever.
    for name in sorted(turn.named_nodes.difference(nodes)):
        nearest = difflib.get_close_matches(name, nodes, 1)
        yield f"There is no skill {name!r}." + "".join(f" Did you mean {n!r}?" for n in nearest)


def _path_faults(
    turn: Turn, calls: Sequence[RecordedCall], earlier: Sequence[RecordedCall]
) -> Iterator[str]:
    steps, before = turn.steps or [], [*earlier, *calls]
    paired = _pair(steps, calls, before)
    spare = [call for number, call in enumerate(calls) if number not in paired]
    for step in (step for number, step in enumerate(steps) if number not in paired.values()):
        namesakes = [call for call in spare if call.node == step.skill]
        if not namesakes:
            wanted = f" with {_shown(step.arguments)}" if step.arguments else ""
            yield f"{step.skill} was not called{wanted}."
            continue
        call = max(namesakes, key=lambda call: fits(step.arguments, call.arguments))
        spare.remove(call)
        yield from _step_faults(step, call, before)
    is_closed = turn.steps is not None and not turn.allow_other_steps
    for call in spare:
        called = f"{call.node} was called" + (
            f" with {_shown(call.arguments)}" * bool(call.arguments)
        )
        if call.node in turn.must_not_call:
            yield f"{called}, and must not be."
        elif is_closed and call.is_skill:
            yield f"{called}, which no step expects."


def _pair(
    steps: Sequence[ExpectedStep], calls: Sequence[RecordedCall], before: Sequence[RecordedCall]
) -> dict[int, int]:
    """Steps by call, as many as can be: a loose step gives its call up to a stricter one."""
    paired: dict[int, int] = {}

    def place(step: int, tried: set[int]) -> bool:
        for number, call in enumerate(calls):
            is_candidate = number not in tried and call.node == steps[step].skill
            if is_candidate and not any(_step_faults(steps[step], call, before)):
                tried.add(number)
                if number not in paired or place(paired[number], tried):
                    paired[number] = step
                    return True
        return False

    for step in range(len(steps)):
        place(step, set())
    return paired


def _step_faults(
    step: ExpectedStep, call: RecordedCall, before: Sequence[RecordedCall]
) -> Iterator[str]:
    for name, value in step.arguments.items():
        if name not in call.arguments:
            yield f"{step.skill} got no {name}; expected {_shown(value)}."
        elif not fits(value, call.arguments[name]):
            got = _shown(call.arguments[name])
            yield f"{step.skill} got {name}={got}; expected {_shown(value)}."
    ended = {other.node for other in before if other is not call and other.ended <= call.began}
    for name in step.must_execute_after:
        if name not in ended:
            yield f"{step.skill} must run after {name}, which had not run."


def _answer_faults(expect: Expectation, seen: Observation) -> Iterator[str]:
    if seen.state != expect.state:
        reason = f" {_cut(seen.reason)}" if seen.reason else ""
        yield f"The state is {seen.state}; expected {expect.state}.{reason}"
    yield from _text_faults(expect, seen.text)
    for path, value in expect.fields.items():
        if not (found := _at(seen.value, path)):
            yield f"The result has no field {path}."
        elif not fits(value, found[0]):
            yield f"{path} is {_shown(found[0])}; expected {_shown(value)}."
    for noun, wanted, names in (
        ("cited sources", expect.cites, seen.sources),
        ("published files", expect.files, seen.files),
    ):
        for pattern in wanted:
            if not any(name == pattern or fnmatchcase(name, pattern) for name in names):
                yield f"{pattern} is not among the {noun}: {_listing(names)}."
    if expect.approvals is not None and set(expect.approvals) != set(seen.approvals):
        asked, expected = _listing(seen.approvals), _listing(expect.approvals)
        yield f"Approval was asked for {asked}; expected {expected}."
    if expect.differs_from == seen.fingerprint:
        yield "The answer is the same as the one that was found wanting."


def _text_faults(expect: Expectation, text: str) -> Iterator[str]:
    plain = _plain(text)
    for wanted in expect.contains:
        if _plain(wanted) not in plain:
            yield f"The answer lacks {wanted!r}."
    for unwanted in expect.not_contains:
        if _plain(unwanted) in plain:
            yield f"The answer holds {unwanted!r}."
    for pattern in expect.matches:
        if not re.search(pattern, text):
            yield f"The answer does not match /{pattern}/."
    if expect.max_characters and len(text) > expect.max_characters:
        yield f"The answer has {len(text)} characters; expected at most {expect.max_characters}."


def _at(value: JsonValue, path: str) -> list[JsonValue]:
    """The value at a dotted path, or nothing: null is a value too."""
    for key in path.split("."):
        if isinstance(value, dict) and key in value:
            value = value[key]
        elif isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            return []
    return [value]


def _plain(text: str) -> str:
    """As a reader sees it: without case, line breaks and Markdown's escapes."""
    return " ".join(re.sub(r"\\([^\w\s]|_)", r"\1", text).casefold().split())


def _listing(names: Sequence[str]) -> str:
    return ", ".join(dict.fromkeys(names)) or "none"


def _shown(value: JsonValue) -> str:
    return _cut(canonical_json(value))


def _cut(text: str) -> str:
    return shortened(" ".join(text.split()), _SHOWN_CHARACTERS)
