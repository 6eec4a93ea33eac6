"""A worker's `agent.toml`."""

import re
import shlex
from pathlib import Path
from typing import Annotated, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt, model_validator

from reachnet.channels.settings import ChannelName, GrantedChannel
from reachnet.configfile import Section, load_config
from reachnet.contracts.base import JsonObject
from reachnet.home import BUILT_IN_NAMES
from reachnet.nodes.definition import Visibility
from reachnet.skills.manifest import Text
from reachnet.skills.scopes import Host, Scope, SecretName

AGENT_FILE = "agent.toml"


def checked_name(name: str) -> str:
    if not re.fullmatch(r"[\w-][\w. -]{0,59}", name):
        raise ValueError(
            "use up to 60 letters, digits, spaces, '-', '_' and '.', and do not start with a dot"
        )
    return name


def _checked_own_name(name: str) -> str:
    # Some file systems ignore case, and the name becomes a file's.
    if name.casefold() in BUILT_IN_NAMES:
        raise ValueError(f"{name!r} is the name of a built-in agent. Choose another")
    return name


def _checked_url(address: str) -> str:
    parts = urlsplit(address)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("write the address like http://host:port")
    if parts.username or parts.password:
        raise ValueError("the address may hold no user name and no password")
    return address


def _checked_address(address: str) -> str:
    return _checked_url(address).removesuffix("/.well-known/agent-card.json").rstrip("/")


Name = Annotated[Text, AfterValidator(checked_name)]
Address = Annotated[Text, AfterValidator(_checked_address)]


class AgentSection(Section):
    name: Annotated[Name, AfterValidator(_checked_own_name)]
    description: Text
    model: str | None = None
    max_iterations: PositiveInt = 10
    timeout_seconds: PositiveFloat = 60


class MemorySection(Section):
    working_window: PositiveInt = 50
    scene_max_records: PositiveInt = 200


class SecuritySection(Section):
    allowed_domains: list[Host] = []
    max_args_depth: PositiveInt = 5
    read_only: list[str] = []
    """Skills that change nothing, and so need no approval."""


class CoordinationSection(Section):
    discovery_endpoint: Address | None = None
    token_variable: SecretName | None = None
    """Holds the token of the coordinator there."""
    url: Address | None = None
    """Where that coordinator reaches the worker, if not on loopback."""


class ProcedureStep(Section):
    skill: Text
    arguments: JsonObject = {}
    """In a text, `{skill.field}` stands for a field of an earlier step's result."""


class Procedure(Section):
    description: Text
    examples: list[Text] = []
    triggers: list[Text] = []
    steps: list[ProcedureStep] = Field(min_length=1)


class GrantedSkill(Section):
    """One of the built-in skills. What is stated here replaces its own."""

    description: Text | None = None
    examples: list[Text] | None = None
    triggers: list[Text] | None = None
    visibility: Visibility | None = None


class GrantedAgent(Section):
    url: Address
    description: Text
    triggers: list[Text] = []
    token_variable: SecretName | None = None
    read_only: bool = False
    """Asking it changes nothing, and so needs no approval."""


class McpServer(Section):
    command: Text | None = None
    variables: list[SecretName] = []
    secrets: list[SecretName] = []
    """With `variables`, a command's whole environment. These must be set, and are masked."""
    url: Annotated[Text, AfterValidator(_checked_url)] | None = None
    token_variable: SecretName | None = None
    tools: list[Text] = []
    """Those that are granted. With none, all that the server lists."""
    read_only: list[Text] = []
    """Tools that change nothing, and so need no approval."""
    prefix: str = Field("", pattern=r"^[\w-]{0,32}$")
    timeout_seconds: PositiveFloat = 30

    @property
    def words(self) -> list[str]:
        return shlex.split(self.command or "")

    @model_validator(mode="after")
    def _require_one_transport(self) -> Self:
        if bool(self.words) == bool(self.url):
            raise ValueError("give either command or url")
        if self.url and (self.variables or self.secrets):
            raise ValueError("variables and secrets are for a command. A url takes token_variable")
        if self.command and self.token_variable:
            raise ValueError("token_variable is for a url. A command takes secrets")
        return self


class AgentFile(Section):
    agent: AgentSection
    memory: MemorySection = MemorySection()
    security: SecuritySection = SecuritySection()
    scopes: dict[str, Scope] = {}
    coordination: CoordinationSection = CoordinationSection()
    skills: dict[Name, GrantedSkill] = {}
    procedures: dict[Name, Procedure] = {}
    agents: dict[Name, GrantedAgent] = {}
    mcp: dict[Name, McpServer] = {}
    channels: dict[ChannelName, GrantedChannel] = {}


def load_agent_file(path: Path) -> AgentFile:
    return load_config(path, AgentFile)
