"""Agent cards: read from `cards/`, and completed with what only a running server knows."""

from functools import reduce
from importlib.resources import files
from operator import or_
from typing import Any

from a2a.types import AgentCard, AgentInterface
from google.protobuf.json_format import Parse
from pydantic import BaseModel, TypeAdapter

CONTRACTS_EXTENSION = "urn:reachnet:contracts:1"
ACTION_TAG = "action"
TRIGGER_TAG = "trigger:"
"""Starts a skill's tag that holds a phrase for the router's rules."""
CHANGES_TAG = "changes"
"""On a skill that changes something, and so is no answer to a question."""
PATTERN_TAG = "pattern:"
"""Starts a tag that holds an identifier's parameter and its pattern, joined by "="."""
DATED_TAG = "dated:"
"""Starts a tag that holds the kind of thing, such as "booking", to which a skill gives a date."""
VALUE_TAG = "value:"
"""Starts a tag that holds one choice of a required parameter."""

DataParts = type[BaseModel] | tuple[type[BaseModel], ...] | None


def built_in_card(name: str) -> AgentCard:
    text = (files("reachnet_data") / "cards" / f"{name}.json").read_text("utf-8")
    return Parse(text, AgentCard())


def served_card(card: AgentCard, url: str, accepts: DataParts, returns: DataParts) -> AgentCard:
    served = AgentCard()
    served.CopyFrom(card)
    served.supported_interfaces.extend(
        AgentInterface(url=url, protocol_binding=binding, protocol_version=version)
        for version in ("1.0", "0.3")
        for binding in ("JSONRPC", "HTTP+JSON")
    )
    served.capabilities.streaming = True
    served.capabilities.push_notifications = True
    served.security_schemes["bearer"].http_auth_security_scheme.scheme = "Bearer"
    served.security_requirements.add().schemes["bearer"].SetInParent()
    contracts = {"accepts": accepts, "returns": returns}
    extension = served.capabilities.extensions.add(
        uri=CONTRACTS_EXTENSION,
        description="JSON Schemas of this agent's data parts. It also honours idempotency keys.",
    )
    extension.params.update({role: _schema(parts) for role, parts in contracts.items() if parts})
    return served


def _schema(parts: type[BaseModel] | tuple[type[BaseModel], ...]) -> dict[str, Any]:
    """Of one model, or an `anyOf` of several."""
    models = parts if isinstance(parts, tuple) else (parts,)
    return TypeAdapter(reduce(or_, models)).json_schema()


def is_worker(card: AgentCard) -> bool:
    return is_ours(card) and any(ACTION_TAG in skill.tags for skill in card.skills)


def is_ours(card: AgentCard) -> bool:
    """Whether the agent runs on this library, and so honours idempotency keys."""
    return any(extension.uri == CONTRACTS_EXTENSION for extension in card.capabilities.extensions)
