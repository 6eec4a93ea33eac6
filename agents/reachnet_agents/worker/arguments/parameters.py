"""A skill's parameters, as the readers of text need them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from pydantic import JsonValue, TypeAdapter, ValidationError

from reachnet.contracts.base import JsonObject
from reachnet.errors import ConfigurationError
from reachnet.nodes.definition import NodeDefinition
from reachnet.nodes.properties import (
    choices_of,
    names_in,
    pattern_of,
    property_of,
    required_in,
    type_of,
)
from reachnet.nodes.schema import Schema
from reachnet.routing.traits import acts
from reachnet.skills.placeholders import as_text
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import name_words
from reachnet.text.references import CODE_WORDS

Kind = Literal[
    "choice", "pattern", "email", "date", "period", "uri", "number", "boolean", "json", "text"
]

_KINDS: dict[str, Kind] = {"integer": "number", "number": "number", "boolean": "boolean"}
_FORMATS: dict[str, Kind] = {"email": "email", "date": "date", "uri": "uri", "url": "uri"}
_FORMATS |= {"period": "period"}
_REMOVING = lazy_regex(r"exclud|remov|skip|ignor|omit|[排剔移删]除|去掉", re.IGNORECASE)
_SETTING = frozenset({"set", "change", "update", "switch", "select", "choose"})
_NOT_POSTAL = frozenset({"email", "mail", "ip", "mac", "web", "wallet", "server", "host"})
_SEARCH_NAMES = frozenset({"query", "q", "keyword", "keywords", "search", "term", "topic"})
_PROSE_NAMES = (
    _SEARCH_NAMES
    | {
        "title",
        "subject",
        "summary",
        "message",
        "text",
        "body",
        "content",
        "description",
        "details",
    }
    | {"comment", "note", "reason", "problem", "issue", "request", "prompt", "question"}
)


@dataclass(frozen=True)
class Parameter:
    name: str
    required: bool
    """It is required, and has no default."""
    schema: JsonObject
    """Of one item, when the parameter is a list."""
    is_list: bool
    owner: Schema
    removes: bool = False
    """Its skill is there to take things out, so "exclude X" names X as its value."""
    looks_ahead: bool = False
    """Its skill changes something, so "Friday" is the coming one."""
    is_subject: bool = False
    """It is a choice that its skill is named for, as `service` is in `restart_service`."""

    @cached_property
    def kind(self) -> Kind:
        stated = type_of(self.schema)
        if self.choices:
            return "choice"
        if stated in ("object", "array"):
            return "json"
        if known := _KINDS.get(stated) or _FORMATS.get(str(self.schema.get("format"))):
            return known
        return "pattern" if self.pattern else "text"

    @property
    def is_distinctive(self) -> bool:
        """Whether its values can be told by their look alone."""
        return self.kind in ("choice", "pattern", "email", "date", "period", "uri")

    @cached_property
    def is_code(self) -> bool:
        return not CODE_WORDS.isdisjoint(self.words[-1:])

    @property
    def is_search(self) -> bool:
        return not _SEARCH_NAMES.isdisjoint(self.words)

    @cached_property
    def is_prose(self) -> bool:
        """Whether it takes a phrase or more, and not a name."""
        return self.kind == "text" and not _PROSE_NAMES.isdisjoint(self.words[-1:])

    @property
    def is_optional_body(self) -> bool:
        """Whether unlabelled words go to it, and not to an optional subject beside it."""
        return not self.required and self.words[-1:] in (["text"], ["message"], ["body"])

    @cached_property
    def is_place(self) -> bool:
        is_address = self.words[-1:] in (["address"], ["地址"])
        return self.kind == "text" and is_address and _NOT_POSTAL.isdisjoint(self.words)

    @property
    def description(self) -> str:
        return str(self.schema.get("description", ""))

    @cached_property
    def choices(self) -> list[JsonValue]:
        return choices_of(self.schema)

    @cached_property
    def aliases(self) -> dict[str, list[str]]:
        """Other words for the choices, by choice."""
        stated = self.schema.get("aliases")
        return {} if stated is None else TypeAdapter(dict[str, list[str]]).validate_python(stated)

    @cached_property
    def pattern(self) -> str | None:
        return pattern_of(self.schema)

    @cached_property
    def words(self) -> list[str]:
        return name_words(self.name)

    def accepted(self, value: JsonValue) -> JsonValue:
        """The value as the skill takes it, or none if its schema refuses it."""
        value = [value] if self.is_list and not isinstance(value, list) else value
        arguments = self.owner.coerce({self.name: value})
        assert isinstance(arguments, dict)
        fields = (problem.field for problem in self.owner.problems(arguments))
        refused = any(f"{field}.".startswith(f"{self.name}.") for field in fields)
        return None if refused else arguments[self.name]


def identifiers_of(parameters: Sequence[Parameter], is_dangerous: bool) -> list[Parameter]:
    """Those that say which thing a call is about, as opposed to what it should become."""
    single = [p for p in parameters if not p.is_list and p.kind != "choice"]
    codes = [p for p in single if p.is_code or p.kind in ("pattern", "email")]
    names = [p for p in single if p.required and p.kind == "text"]
    names = [p for p in names if not (p.is_prose or p.is_place)]
    names = names or [p for p in parameters if p.is_subject]
    if is_dangerous:
        return ([p for p in codes if p.required and p.is_code] or codes or names)[:1]
    return codes or names


def parameters_of(definition: NodeDefinition) -> list[Parameter]:
    root = definition.parameters
    owner = Schema(root, f"'parameters' of {definition.id}")
    removes = bool(_REMOVING.search(definition.id) or _REMOVING.match(definition.description))
    named = set(name_words(definition.id))
    # The choice of `set_mode` is what a thing should become, and must be said each time.
    named = named if named.isdisjoint(_SETTING) else set()
    parameters = []
    for name in names_in(root):
        schema, is_list = property_of(root, name)
        needed = name in required_in(root) and "default" not in schema
        is_alone = list(required_in(root)) == [name] and needed and not is_list
        is_subject = is_alone and bool(choices_of(schema)) and named >= set(name_words(name))
        traits = (removes, acts(definition), is_subject)
        parameters.append(Parameter(name, needed, schema, is_list, owner, *traits))
        _check_aliases(parameters[-1], definition.id)
    return parameters


def _check_aliases(parameter: Parameter, skill: str) -> None:
    place = f"'aliases' of {parameter.name} in the skill {skill}"
    try:
        unknown = set(parameter.aliases) - {as_text(choice) for choice in parameter.choices}
    except ValidationError as error:
        raise ConfigurationError(f'Write {place} like {{"value": ["other name"]}}.') from error
    if unknown:
        raise ConfigurationError(f"{place} names {min(unknown)!r}, which is not in its enum.")
