"""What a task leaves for later ones: the things that its user named, and no tool's words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from reachnet.contracts.action import Scene, Subject
from reachnet.contracts.base import JsonObject, canonical_json
from reachnet.nodes.result import NodeResult
from reachnet.redaction import mask_secret_fields
from reachnet.skills.placeholders import as_text
from reachnet.text.phrases import half_width, name_words, phrase
from reachnet.text.references import CODE_WORDS
from reachnet_agents.worker.arguments.parameters import Parameter
from reachnet_agents.worker.arguments.shapes import shapes
from reachnet_agents.worker.repertoire import Repertoire

MAX_SUBJECTS = 10

_MAX_VALUE_CHARACTERS = 200
_MAX_UNSAID = 20


@dataclass(frozen=True)
class Said:
    """All that came from the user in one task."""

    text: str
    """The request, and the answers to questions."""
    values: Sequence[JsonObject] = ()
    """Arguments that were given as data, picked from a list, or said in an earlier task."""

    def holds(self, parameter: Parameter, value: JsonValue) -> bool:
        plain = half_width(self.text)
        if any(each.get(parameter.name) == value for each in self.values):
            return True
        if parameter.kind == "text" and not parameter.is_code:
            return bool(re.search(phrase(as_text(value)), plain, re.IGNORECASE))
        return any(parameter.accepted(found) == value for *_, found in shapes(parameter, plain))


def scene_of(results: Sequence[NodeResult], said: Said, repertoire: Repertoire) -> Scene:
    subjects: list[Subject] = []
    unsaid: list[str] = []
    for result in (result for result in results if result.call.node in repertoire.nodes):
        skill, arguments = result.call.node, result.call.arguments
        parameters, is_dangerous = repertoire.parameters[skill], repertoire.is_dangerous(skill)
        used = [p for p in repertoire.identifiers_of(skill) if p.name in arguments]
        own = _as_said(used, arguments, said)
        unsaid += [p.name for p in used if p.name not in own]
        unsaid += _new_identifiers(result.value, arguments)
        # A choice locates the thing only if a lookup found it there.
        locating = [p for p in parameters if p.kind == "choice" and p.required]
        found = not is_dangerous and not result.failure
        if own:
            details = _as_said(locating, arguments, said) if found else {}
            subjects.append(Subject(identifiers=own, details=details))
    called = {value for subject in subjects for value in subject.identifiers.values()}
    subjects += [
        Subject(identifiers={name: value})
        for name, value in _mentioned(said.text, repertoire)
        if value not in called
    ]
    offers = [offer for result in results if (offer := repertoire.offers.get(result.call.node))]
    lookups = (each.name for each in reversed(offers) if each.answers and not each.dangerous)
    return Scene(
        subjects=_merged(subjects)[:MAX_SUBJECTS],
        unsaid=sorted(set(unsaid))[:_MAX_UNSAID],
        lookup=next(lookups, ""),
        actions=list(dict.fromkeys(each.name for each in offers if not each.answers)),
    )


def _as_said(parameters: Sequence[Parameter], arguments: JsonObject, said: Said) -> dict[str, str]:
    stated = ((p, arguments[p.name]) for p in parameters if p.name in arguments)
    own = {p.name: value for p, value in stated if said.holds(p, value)}
    texts = {name: canonical_json(value) for name, value in own.items() if not _is_secret(name)}
    return {name: text for name, text in texts.items() if len(text) <= _MAX_VALUE_CHARACTERS}


def _is_secret(name: str) -> bool:
    return mask_secret_fields({name: "value"}) != {name: "value"}


def _new_identifiers(value: JsonValue, arguments: JsonObject, depth: int = 3) -> Iterator[str]:
    """The fields in which a result names something else, such as the ticket that it opened."""
    if depth and isinstance(value, dict):
        for name, item in value.items():
            if CODE_WORDS.intersection(name_words(name)[-1:]) and item not in arguments.values():
                yield name[:60]
            yield from _new_identifiers(item, arguments, depth - 1)
    elif depth and isinstance(value, list):
        for item in value[:MAX_SUBJECTS]:
            yield from _new_identifiers(item, arguments, depth - 1)


def _mentioned(text: str, repertoire: Repertoire) -> Iterator[tuple[str, str]]:
    """A request that ran nothing has still changed the subject."""
    for parameter in repertoire.identifiers:
        for *_, value in shapes(parameter, half_width(text)) if parameter.kind == "pattern" else ():
            if not _is_secret(parameter.name):
                yield parameter.name, canonical_json(value)


def _merged(subjects: Sequence[Subject]) -> list[Subject]:
    merged: dict[tuple[str, ...], Subject] = {}
    for subject in subjects:
        key = tuple(sorted(subject.identifiers.values()))
        details: Mapping[str, str] = merged[key].details if key in merged else {}
        merged[key] = subject.model_copy(update={"details": {**details, **subject.details}})
    return list(merged.values())
