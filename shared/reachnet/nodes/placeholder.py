"""The least value that has the shape of a JSON Schema, for a node that does not really run."""

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject
from reachnet.nodes.properties import referent

_MAX_DEPTH = 16
_BY_TYPE: dict[str, JsonValue] = {"string": "recorded", "boolean": True, "null": None}


def placeholder_for(schema: JsonObject) -> JsonValue:
    """It follows types and choices, and may still break a `pattern` or a length."""
    return _least(schema, schema, _MAX_DEPTH)


def _least(schema: JsonValue, root: JsonObject, depth: int) -> JsonValue:
    if not isinstance(schema, dict) or depth == 0:
        return None
    match schema:
        case {"const": value} | {"enum": [value, *_]} | {"default": value}:
            return value
        case {"anyOf": [first, *_]} | {"oneOf": [first, *_]} | {"allOf": [first, *_]}:
            return _least(first, root, depth - 1)
        case {"$ref": str(reference)}:
            return _least(referent(reference, root), root, depth - 1)
        case {"type": [kind, *_]}:
            return _least(schema | {"type": kind}, root, depth - 1)
        case {"type": "integer" | "number"}:
            return schema.get("minimum", 0)
        case {"type": "array"}:
            return []
        case {"type": str(kind)} if kind in _BY_TYPE:
            return _BY_TYPE[kind]
        case {"required": list(names), "properties": dict(properties)}:
            return {str(name): _least(properties.get(str(name)), root, depth - 1) for name in names}
    return {}
