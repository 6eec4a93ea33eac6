"""The references by which a procedure's step takes arguments from earlier results."""

import re
from collections.abc import Mapping

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject
from reachnet.errors import ConfigurationError, RunError
from reachnet.nodes.definition import NodeDefinition
from reachnet.skills.agentfile import Procedure
from reachnet.skills.placeholders import as_text
from reachnet.text.patterns import lazy_regex

_REFERENCE = lazy_regex(r"\{(?P<skill>[\w -]+)\.(?P<path>[\w.-]+)\}")


def check_procedure(name: str, procedure: Procedure, nodes: Mapping[str, NodeDefinition]) -> None:
    earlier: list[str] = []
    for number, step in enumerate(procedure.steps, 1):
        place = f"step {number} of the procedure {name}"
        if step.skill not in nodes:
            known = ", ".join(nodes)
            raise ConfigurationError(f"{place} names no skill: {step.skill!r}. There are: {known}.")
        stated = nodes[step.skill].parameters.get("properties")
        if isinstance(stated, dict) and (unknown := step.arguments.keys() - stated.keys()):
            raise ConfigurationError(f"{place}: {step.skill} has no parameter {min(unknown)!r}.")
        for reference in _REFERENCE.finditer(as_text(step.arguments)):
            if reference["skill"] not in earlier:
                raise ConfigurationError(f"{place}: {reference[0]} names no earlier step.")
        earlier.append(step.skill)


def bind(arguments: JsonObject, results: Mapping[str, JsonValue]) -> JsonObject:
    """A text that is one reference and nothing else takes the type of what it refers to."""
    return {name: _bound(value, results) for name, value in arguments.items()}


def _bound(value: JsonValue, results: Mapping[str, JsonValue]) -> JsonValue:
    if isinstance(value, dict):
        return bind(value, results)
    if isinstance(value, list):
        return [_bound(item, results) for item in value]
    if not isinstance(value, str):
        return value
    if whole := _REFERENCE.fullmatch(value):
        return _referent(whole, results)
    return _REFERENCE.sub(lambda reference: as_text(_referent(reference, results)), value)


def _referent(reference: re.Match[str], results: Mapping[str, JsonValue]) -> JsonValue:
    value = results.get(reference["skill"])
    for step in reference["path"].split("."):
        fields = (
            {str(i): item for i, item in enumerate(value)} if isinstance(value, list) else value
        )
        if not isinstance(fields, dict) or step not in fields:
            raise RunError(f"The result of {reference['skill']} has no {reference['path']}.")
        value = fields[step]
    return value
