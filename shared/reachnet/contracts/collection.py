"""A set of sources, as the operator records it. Goals and subtasks carry only its id."""

from pathlib import Path
from typing import Literal, get_args

from pydantic import Field

from reachnet.contracts.base import Contract, JsonObject, sha256

DEFAULT_COLLECTION = "default"
READER = "research"
"""The one agent that needs a collection's folders themselves."""

Trust = Literal["low", "normal", "high"]


class SkillSource(Contract):
    path: Path
    """The skill's folder."""
    parameter: str | None = None
    """Where the question goes, if the skill's schema leaves that open."""
    arguments: JsonObject = {}


class Collection(Contract):
    name: str = ""
    """That of the named collection which this is, or is a part of."""
    paths: list[Path] = []
    """Absolute paths of folders or single files."""
    excluded: list[Path] = []
    """Folders inside those that are not read, such as the output folder."""
    urls: list[str] = Field([], repr=False)
    skills: list[SkillSource] = []
    trust: Trust = "normal"
    whole: bool = Field(False, exclude_if=lambda whole: not whole)
    """A goal gets all of it, in order. Left out when false, so that other ids stay as they are."""

    @property
    def id(self) -> str:
        """It states the trust, which so holds whichever `reach.toml` the network has read."""
        return f"{self.trust}:{self.name}:{sha256(self.model_dump_json())[:16]}"

    @property
    def label(self) -> str:
        """What sets its files apart from another's of the same names."""
        if self.name or not self.paths:
            return self.name
        return (self.paths[0] if self.paths[0].is_dir() else self.paths[0].parent).name

    @property
    def is_empty(self) -> bool:
        return not (self.paths or self.urls or self.skills)


def is_configured(collection_id: str) -> bool:
    """Whether an id is one of the network's own. Those made while it runs hold a colon."""
    return ":" not in collection_id


def sent_id(user: str, origin: str, trust: Trust) -> str:
    """Of documents that a user has sent from another machine."""
    return f"{trust}:sent:{user}:{origin}"


def sender_of(collection_id: str) -> str | None:
    match collection_id.split(":"):
        case [_, "sent", user, _] if stated_trust(collection_id):
            return user
    return None


def stated_trust(collection_id: str) -> Trust | None:
    levels: tuple[Trust, ...] = get_args(Trust)
    return next((level for level in levels if collection_id.startswith(f"{level}:")), None)
