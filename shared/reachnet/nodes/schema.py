"""Holds values to a JSON Schema, after the conversions that lose nothing."""

import json
import re
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject
from reachnet.errors import ConfigurationError

if TYPE_CHECKING:
    from jsonschema_rs import Validator

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]{1,99})?")
_NESTING = (dict, list)
_TYPES: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "array": (list,),
    "object": (dict,),
    "null": (type(None),),
}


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
        if not is_ours:
            _ = self._validator

    @cached_property
    def _validator(self) -> "Validator":
        import jsonschema_rs

        try:
            # Offline, so that a `$ref` can reach neither the network nor the disk.
            return jsonschema_rs.validator_for(self._schema, offline=True, mask="the value")
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            problem = str(error).splitlines()[0]
            message = f"{self._owner} is not a valid JSON Schema: {problem}"
            raise ConfigurationError(message) from error

    def coerce(self, value: JsonValue) -> JsonValue:
        """Fill in defaults, and convert scalars where converting back gives the same value."""
        return _coerce(value, self._schema, self._schema) if self._schema else value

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


def deeper_than(value: JsonValue, limit: int) -> bool:
    level = [value] if isinstance(value, _NESTING) else []
    for _ in range(limit):
        if not level:
            break
        insides = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for inside in insides for item in inside if isinstance(item, _NESTING)]
    return bool(level)


def _coerce(value: JsonValue, schema: JsonValue, root: JsonObject) -> JsonValue:
    schema = _dereference(schema, root)
    if isinstance(value, list):
        return [_coerce(item, schema.get("items"), root) for item in value]
    if isinstance(value, dict):
        return _coerce_object(value, schema, root)
    stated = schema.get("type")
    wanted = [str(name) for name in (stated if isinstance(stated, list) else [stated])]
    if any(type(value) in _TYPES.get(name, ()) for name in wanted):
        return value
    conversions = (_convert(value, name) for name in wanted)
    return next((converted for converted in conversions if converted is not None), value)


def _coerce_object(value: JsonObject, schema: JsonObject, root: JsonObject) -> JsonObject:
    properties = schema.get("properties")
    if not isinstance(properties, dict):
        return value
    defaults = {
        name: field["default"]
        for name, field in properties.items()
        if isinstance(field, dict) and "default" in field
    }
    given = {name: _coerce(item, properties.get(name), root) for name, item in value.items()}
    return defaults | given


def _dereference(schema: JsonValue, root: JsonObject) -> JsonObject:
    if isinstance(schema, dict) and str(schema.get("$ref")).startswith("#/"):
        steps = str(schema["$ref"]).split("/")[1:]
        schema = root
        for step in steps:
            schema = schema.get(step) if isinstance(schema, dict) else None
    return schema if isinstance(schema, dict) else {}


def _convert(value: JsonValue, wanted: str) -> JsonValue:
    """The same value as the wanted type, or none if there is no such thing."""
    if isinstance(value, bool) or value is None:
        return None
    if wanted == "string":
        return str(value)
    if wanted == "boolean" and isinstance(value, str):
        return {"true": True, "false": False}.get(value.lower())
    # A leading zero marks a code, not a number, and so does not match.
    if wanted in ("integer", "number") and _NUMBER.fullmatch(str(value)):
        exact = Decimal(str(value))
        number = int(exact) if wanted == "integer" else json.loads(str(value))
        return number if Decimal(str(number)) == exact else None
    return None
