"""Takes arguments, by name, from the steps that ran before."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from reachnet.contracts.action import ActionStep
from reachnet.contracts.base import JsonObject
from reachnet.skills.results import parsed_or_none
from reachnet_agents.worker.arguments.parameters import Parameter
from reachnet_agents.worker.arguments.reading import distinct

_DEPTH = 3


@dataclass(frozen=True)
class Earlier:
    arguments: JsonValue
    result: JsonValue

    @classmethod
    def of(cls, step: ActionStep) -> "Earlier":
        # A long result arrives cut, and is then not JSON.
        return cls(parsed_or_none(step.input), parsed_or_none(step.output))

    def values_for(self, parameter: Parameter) -> list[JsonValue]:
        found = [value for name in _names(parameter) for value in _named(name, self.result, _DEPTH)]
        if not found and _is_shared(parameter):
            found = _named(parameter.name, self.arguments, 0)
        return [value for value in map(parameter.accepted, found) if value is not None]


def candidates_for(parameter: Parameter, steps: Iterable[Earlier]) -> list[JsonValue]:
    return distinct([value for step in steps for value in step.values_for(parameter)])


def may_supply(parameter: Parameter, takes: Sequence[Parameter], returns: JsonObject) -> bool:
    """Whether a skill that has yet to run may give a value for `parameter`."""
    if _is_shared(parameter) and any(p.required and p.name == parameter.name for p in takes):
        return True
    if "properties" not in returns:
        # Whatever else it returns, a skill that makes something tells its identifier.
        return parameter.is_code
    return any(_named(name, returns, 2 * _DEPTH) for name in _names(parameter))


def _names(parameter: Parameter) -> list[str]:
    """A ticket's `id` is a `ticket_id`, if a pattern can confirm it."""
    is_confirmable = parameter.kind == "pattern" and parameter.is_code
    return [parameter.name, "id"] if is_confirmable else [parameter.name]


def _is_shared(parameter: Parameter) -> bool:
    """Two steps may well concern one order, but one's amount or message is not the other's."""
    return parameter.is_distinctive or parameter.is_code


def _named(name: str, value: JsonValue, depth: int) -> list[JsonValue]:
    if isinstance(value, dict) and name in value:
        return [value[name]]
    if not depth or not isinstance(value, dict | list):
        return []
    items = value.values() if isinstance(value, dict) else value
    return [found for item in items for found in _named(name, item, depth - 1)]
