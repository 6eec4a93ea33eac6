"""Reads the properties of a node's parameter schema."""

import re

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject

_MAX_REFERENCES = 8
_ORDINARY_WORDS = ("the", "check", "Please", "customer", "Customer", "two words")


def property_of(root: JsonObject, name: str) -> tuple[JsonObject, bool]:
    """Its schema, or that of one item if it is a list, and whether it is a list."""
    stated = root.get("properties")
    schema = _resolved(stated.get(name) if isinstance(stated, dict) else None, root)
    if type_of(schema) != "array":
        return schema, False
    own = {key: schema[key] for key in ("description", "default") if key in schema}
    return own | _resolved(schema.get("items"), root), True


def names_in(root: JsonObject) -> list[str]:
    stated = root.get("properties")
    return list(dict.fromkeys([*(stated if isinstance(stated, dict) else ()), *required_in(root)]))


def required_in(root: JsonObject) -> list[str]:
    return [str(name) for name in _items(root.get("required"))]


def type_of(schema: JsonObject) -> str:
    stated = _items(schema.get("type")) or [schema.get("type", "string")]
    return next((str(name) for name in stated if name != "null"), "string")


def choices_of(schema: JsonObject) -> list[JsonValue]:
    branches = [schema, *_objects(schema.get("oneOf") or schema.get("anyOf"))]
    constants = [branch["const"] for branch in branches if "const" in branch]
    return [value for value in _items(schema.get("enum")) or constants if value is not None]


def pattern_of(schema: JsonObject) -> str | None:
    """The schema's pattern without its anchors, unless it would match ordinary words."""
    stated = str(schema.get("pattern", ""))
    bare = re.sub(r"(?<![\\\[])\^|(?<!\\)\$(?=[|)]|$)|\\[AZzb]", "", stated)
    if stated.startswith("^") and not stated.endswith("$"):
        bare = rf"(?:{bare})(?:[\w-]*\w)?"
    try:
        compiled = re.compile(f"(?:{bare})", re.ASCII)
    except re.error:
        return None
    is_loose = not stated or any(compiled.fullmatch(word) for word in _ORDINARY_WORDS)
    return None if is_loose else compiled.pattern


def _resolved(schema: JsonValue, root: JsonObject) -> JsonObject:
    """The schema behind local references, and behind "this or null"."""
    resolved = dict(schema) if isinstance(schema, dict) else {}
    for _ in range(_MAX_REFERENCES):
        branches = _objects(resolved.get("anyOf") or resolved.get("allOf"))
        branches = [branch for branch in branches if branch.get("type") != "null"]
        if "$ref" in resolved:
            resolved = _referent(str(resolved.pop("$ref")), root) | resolved
        elif len(branches) == 1:
            resolved.pop("anyOf" if "anyOf" in resolved else "allOf")
            resolved = branches[0] | resolved
    return resolved


def _referent(reference: str, root: JsonObject) -> JsonObject:
    found: JsonValue = root
    for step in reference.split("/")[1:]:
        found = found.get(step) if isinstance(found, dict) else None
    return found if isinstance(found, dict) else {}


def _items(value: JsonValue) -> list[JsonValue]:
    return value if isinstance(value, list) else []


def _objects(value: JsonValue) -> list[JsonObject]:
    return [item for item in _items(value) if isinstance(item, dict)]
