"""In a skill's texts, `{name}` stands for an argument and `${NAME}` for a secret."""

import re
from collections.abc import Callable, Iterable, Mapping
from urllib.parse import quote

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject, canonical_json
from reachnet.errors import ConfigurationError, NodeError
from reachnet.text.patterns import lazy_regex

PLACEHOLDER = lazy_regex(r"(?P<secret>\$?)\{(?P<name>[\w.-]+)\}")


def names_in(texts: Iterable[str], secret: bool) -> set[str]:
    found = (match for text in texts for match in PLACEHOLDER.finditer(text))
    return {match["name"] for match in found if bool(match["secret"]) == secret}


def require_parameters(names: set[str], parameters: JsonObject) -> None:
    properties = parameters.get("properties")
    if unknown := names - set(properties if isinstance(properties, dict) else ()):
        raise ConfigurationError(f"{{{min(unknown)}}} is not one of parameters.properties.")


def given_texts(arguments: JsonObject) -> dict[str, str]:
    return {name: as_text(value) for name, value in arguments.items() if value is not None}


def fill_in(
    text: str,
    given: Mapping[str, str],
    secrets: Mapping[str, str],
    escape: Callable[[str], str] = str,
) -> str:
    return PLACEHOLDER.sub(
        lambda found: escape((secrets if found["secret"] else given)[found["name"]]), text
    )


def as_text(value: JsonValue) -> str:
    return value if isinstance(value, str) else canonical_json(value)


def as_segment(text: str) -> str:
    # Some servers decode a path before they resolve its dots, so escaping is not enough.
    if not text or {".", ".."} & set(re.split(r"[/\\]", text)):
        raise NodeError("invalid_arguments", "A value in the address cannot be empty, . or ..")
    return quote(text, safe="")
