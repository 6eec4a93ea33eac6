"""Reads the properties of a node's parameter schema."""

import re
from urllib.parse import unquote

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject

_MAX_REFERENCES = 8
_ORDINARY_WORDS = ("the", "check", "Please", "customer", "Customer", "two words")


def property_of(root: JsonObject, name: str) -> tuple[JsonObject, bool]:
    """Its schema, or that of one item if it is a list, and whether it is a list."""
    stated = root.get("properties")
    schema = resolved(stated.get(name) if isinstance(stated, dict) else None, root)
    if type_of(schema) != "array":
        return schema, False
    own = {key: schema[key] for key in ("description", "default") if key in schema}
    return own | resolved(schema.get("items"), root), True


def names_in(root: JsonObject) -> list[str]:
    stated = root.get("properties")
    return list(dict.fromkeys([*(stated if isinstance(stated, dict) else ()), *required_in(root)]))


def required_in(root: JsonObject) -> list[str]:
    return [str(name) for name in _items(root.get("required"))]


def types_of(schema: JsonObject) -> list[str]:
    stated = schema.get("type")
    return [stated] if isinstance(stated, str) else [str(name) for name in _items(stated)]


def type_of(schema: JsonObject) -> str:
    return next((name for name in types_of(schema) if name != "null"), "string")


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


def takes_null(schema: JsonObject, root: JsonObject) -> bool:
    """As far as its types and choices tell."""
    for branch in _objects(schema.get("anyOf") or schema.get("oneOf")) or [schema]:
        whole = resolved(branch, root)
        is_a_choice = None in _items(whole.get("enum", [None]))
        if is_a_choice and "null" in (types_of(whole) or ["null"]):
            return True
    return False


def resolved(part: JsonValue, root: JsonObject) -> JsonObject:
    """The schema behind local references, and behind "this or null"."""
    schema = dict(part) if isinstance(part, dict) else {}
    for _ in range(_MAX_REFERENCES):
        branches = _objects(schema.get("anyOf") or schema.get("allOf"))
        branches = [branch for branch in branches if branch.get("type") != "null"]
        if "$ref" in schema:
            schema = referent(str(schema.pop("$ref")), root) | schema
        elif len(branches) == 1:
            schema.pop("anyOf" if "anyOf" in schema else "allOf")
            schema = branches[0] | schema
    return schema


def referent(reference: str, root: JsonObject) -> JsonObject:
    """Empty unless the reference is a JSON pointer to a part of the same schema."""
    place, *steps = unquote(reference).split("/")
    found: JsonValue = root if place == "#" else None
    for step in steps:
        if isinstance(found, list):
            found = {str(position): item for position, item in enumerate(found)}
        name = step.replace("~1", "/").replace("~0", "~")
        found = found.get(name) if isinstance(found, dict) else None
    return found if isinstance(found, dict) else {}


def _items(value: JsonValue) -> list[JsonValue]:
    return value if isinstance(value, list) else []


def _objects(value: JsonValue) -> list[JsonObject]:
    return [item for item in _items(value) if isinstance(item, dict)]
