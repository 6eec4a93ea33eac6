"""Reads what `reach agents grant` and `revoke` name, and says what is granted."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from reachnet.contracts.collection import DEFAULT_COLLECTION
from reachnet.contracts.operating import AgentEntry, GrantChange, GrantedRole
from reachnet.errors import UsageError
from reachnet.settings import load_settings
from reachnet.sources.choosing import NAME_PREFIX, locate
from reachnet.sources.tables import is_collection_name


def change_of(
    roles: Sequence[str], collections: Sequence[str], attachments: bool, must_exist: bool
) -> GrantChange:
    if unknown := [role for role in roles if role not in get_args(GrantedRole)]:
        raise UsageError(
            f"{unknown[0]!r} is no role for a third party. "
            f"Choose from: {', '.join(get_args(GrantedRole))}."
        )
    sources = [_source(each, must_exist) for each in collections]
    fields = {"roles": roles, "collections": sources, "attachments": attachments}
    return GrantChange.model_validate(fields)


def _source(stated: str, must_exist: bool) -> str:
    """A collection's name wins over a path. Whether the network has it is for that to say."""
    if stated == DEFAULT_COLLECTION or stated in load_settings().collections:
        return NAME_PREFIX + stated
    location = locate(stated, ())
    if isinstance(location, Path) and not os.path.lexists(location):
        if is_collection_name(stated):
            return NAME_PREFIX + stated
        if must_exist:
            raise UsageError(f"--collection {stated} does not exist. Check the path.")
    return str(location)


def describe_grants(agent: AgentEntry) -> str:
    lines = [
        f"Granted {role} on: {', '.join(sources) or 'no documents, only the web'}"
        for role, sources in sorted(agent.grants.items())
    ]
    return "\n".join(lines) or "Granted: nothing"
