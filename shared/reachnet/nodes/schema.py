"""Holds values to a JSON Schema, after the conversions that lose nothing."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject
from reachnet.errors import ConfigurationError
from reachnet.nodes.coercion import Coercion

if TYPE_CHECKING:
    from jsonschema_rs import Validator

_NESTING = (dict, list)
_TYPES = "string, integer, number, boolean, array, object and null"


@dataclass(frozen=True)
class Problem:
    field: str
    """A dotted path, empty for the value as a whole."""
    message: str

    def __str__(self) -> str:
        return f"{self.field}: {self.message}" if self.field else self.message


class Schema:
    def __init__(self, schema: JsonObject, owner: str, is_ours: bool = False) -> None:
        """One of ours is compiled when it is first used. Any other may be wrong, so that is now."""
        self._schema = schema
        self._owner = owner
        self._coercion = Coercion(schema)
        if not is_ours:
            _ = self._validator

    @cached_property
    def _validator(self) -> "Validator":
        import jsonschema_rs

        try:
            # Offline, so that a `$ref` can reach neither the network nor the disk.
            return jsonschema_rs.validator_for(self._schema, offline=True, mask="the value")
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            message = f"{self._owner} is not a valid JSON Schema: {_fault_in_schema(error)}"
            raise ConfigurationError(message) from error

    def coerce(self, value: JsonValue) -> JsonValue:
        """Fill in defaults, and convert scalars where converting back gives the same value."""
        return self._coercion(value)

    def problems(self, value: JsonValue) -> list[Problem]:
        problems = []
        for error in self._validator.iter_errors(value):
            from jsonschema_rs import ValidationErrorKind

            path = [str(step) for step in error.instance_path]
            if isinstance(error.kind, ValidationErrorKind.Required):
                problems.append(Problem(".".join([*path, error.kind.property]), "is required"))
            else:
                problems.append(Problem(".".join(path), error.message))
        return problems


def _fault_in_schema(error: Exception) -> str:
    path = [str(step) for step in getattr(error, "instance_path", ())]
    if path[-1:] == ["type"]:
        return f"{'.'.join(path)} must be one of {_TYPES}, or a list of those."
    return ": ".join(filter(None, [".".join(path), str(error).splitlines()[0]]))


def deeper_than(value: JsonValue, limit: int) -> bool:
    level = [value] if isinstance(value, _NESTING) else []
    for _ in range(limit):
        if not level:
            break
        insides = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for inside in insides for item in inside if isinstance(item, _NESTING)]
    return bool(level)
