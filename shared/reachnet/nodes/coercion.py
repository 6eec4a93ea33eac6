"""Fills in a schema's defaults, and makes the conversions that lose nothing."""

import json
import re
from dataclasses import dataclass
from decimal import Decimal

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject
from reachnet.nodes.properties import resolved, takes_null, types_of

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,99})(\.[0-9]{1,99})?")
_SCALARS: dict[str, tuple[type, ...]] = {
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
}


@dataclass(frozen=True)
class _Shape:
    """What one part of a schema asks of a value."""

    wanted: list[str]
    fitting: frozenset[type]
    items: JsonValue
    properties: JsonObject
    defaults: JsonObject

    @classmethod
    def of(cls, part: JsonValue, root: JsonObject) -> "_Shape":
        schema = resolved(part, root)
        wanted = types_of(schema)
        fitting = frozenset(kind for name in wanted for kind in _SCALARS.get(name, ()))
        stated = schema.get("properties")
        properties = stated if isinstance(stated, dict) else {}
        return cls(wanted, fitting, schema.get("items"), properties, _defaults(properties, root))


class Coercion:
    def __init__(self, schema: JsonObject) -> None:
        self._root = schema
        # By the identity of the part, so that a schema which refers to itself has only so many.
        self._shapes: dict[int, _Shape] = {}

    def __call__(self, value: JsonValue) -> JsonValue:
        return self._coerce(value, self._shape(self._root)) if self._root else value

    def _shape(self, part: JsonValue) -> _Shape:
        if (shape := self._shapes.get(id(part))) is None:
            shape = self._shapes[id(part)] = _Shape.of(part, self._root)
        return shape

    def _coerce(self, value: JsonValue, shape: _Shape) -> JsonValue:
        if type(value) in shape.fitting:
            return value
        if isinstance(value, list):
            of_items = self._shape(shape.items)
            if of_items.fitting.issuperset(map(type, value)):
                return list(value)
            return [self._coerce(item, of_items) for item in value]
        if isinstance(value, dict):
            return self._coerce_object(value, shape) if shape.properties else value
        conversions = (_convert(value, name) for name in shape.wanted)
        return next((converted for converted in conversions if converted is not None), value)

    def _coerce_object(self, value: JsonObject, shape: _Shape) -> JsonObject:
        given = {
            name: self._coerce(item, self._shape(shape.properties.get(name)))
            for name, item in value.items()
        }
        return shape.defaults | given


def _defaults(properties: JsonObject, root: JsonObject) -> JsonObject:
    """A null that the property cannot hold only says that it is optional, as `x: str = None`."""
    return {
        name: field["default"]
        for name, field in properties.items()
        if isinstance(field, dict) and "default" in field
        if field["default"] is not None or takes_null(field, root)
    }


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
