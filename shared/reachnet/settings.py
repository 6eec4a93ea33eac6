"""The network's settings: flags win over variables, and variables over `reach.toml`."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt

from reachnet.audit.settings import AuditSettings, TelemetrySettings
from reachnet.browser.settings import BrowserSettings
from reachnet.channels.settings import Channel, ChannelName
from reachnet.configfile import Section, load_config
from reachnet.contracts.base import sha256
from reachnet.contracts.budget import Budget
from reachnet.contracts.collection import DEFAULT_COLLECTION, Trust, stated_trust
from reachnet.errors import ConfigurationError, UsageError
from reachnet.exposure import ServerSettings
from reachnet.identity.caller import WEB_PREFIX, origin_of
from reachnet.skills.scopes import Host
from reachnet.sources.choosing import Catalog, Location, defaults_at
from reachnet.sources.tables import CollectionName, NamedCollection, WebSettings
from reachnet.upkeep.settings import RetentionSettings

CONFIG_FILE = Path("reach.toml")

Profile = Literal["test", "production"]


class Limits(Section):
    body_bytes: PositiveInt = 16 * 2**20
    goal_characters: PositiveInt = 8_000
    active_tasks: PositiveInt = 1_000
    held_bytes: PositiveInt = 32 * 2**20
    caller_tasks: PositiveInt = 16
    caller_connections: PositiveInt = 128
    caller_requests_per_minute: PositiveInt = 1_200
    rework_rounds: NonNegativeInt = 2
    max_iterations: PositiveInt = 10
    digest_characters: int = Field(2_500, ge=200)
    agent_seconds: PositiveFloat = 300
    restart_seconds: float = Field(30, ge=0)
    drain_seconds: float = Field(20, ge=0)
    lease_seconds: float = Field(10, ge=1)
    goal_seconds: PositiveFloat = 900
    goal_tokens: PositiveInt = 200_000
    goal_usd: PositiveFloat = 2.0

    @property
    def budget(self) -> Budget:
        return Budget(tokens=self.goal_tokens, usd=self.goal_usd, seconds=self.goal_seconds)


class Webhook(Section):
    kind: Literal["generic", "slack", "dingtalk", "wecom"] = "generic"
    url_variable: str
    """The environment variable that holds the address, which is itself a secret."""
    secret_variable: str | None = None


class ApprovalSettings(Section):
    expire_seconds: PositiveFloat = 24 * 3600
    webhooks: list[Webhook] = []


class PushSettings(Section):
    allowed_hosts: list[Host] = ["*"]
    """Where a caller's webhook may be. A private address must itself be listed."""
    attempts: int = Field(12, ge=1, le=100)


class Rule(Section):
    """Sends a request that contains `trigger` to `target`."""

    trigger: str = Field(min_length=1)
    target: str
    threshold: float = Field(0.0, ge=0, le=1)
    """The least confidence that the classifier must also have in the target."""


class RoutingSettings(Section):
    rules: list[Rule] = []


class SigningKey(Section):
    id: str = Field(min_length=1)
    file: Path


class RegistrySettings(Section):
    cards: Path = Path("cards")
    refresh_seconds: float = Field(300, ge=1)
    keys: dict[str, Path] = {}
    """Public keys that vouch for cards, by the id that a signature names."""
    require_signatures: bool = False
    signing_key: SigningKey | None = None
    """Signs the cards that this network serves."""


class MemorySettings(Section):
    scene_max_records: int = Field(200, ge=2)
    min_confidence: float = Field(0.7, ge=0, le=1)
    """A rule of less confidence is not applied until it is approved."""
    grants: dict[str, list[str]] = {}
    """For a worker, the other workers whose scenes of a user it is shown."""


class Settings(Section):
    # Defaults are constructed, since to validate them would build validators in every command.
    model: str | None = None
    models: dict[str, str] = {}
    """Chat models by agent name, where one differs from `model`."""
    profile: Profile = "production"
    default_sources: list[Location] = Field([], alias="docs", repr=False)
    """What serves a goal that names no collection. If empty, all named collections do."""
    collections: dict[CollectionName, NamedCollection] = {}
    web: WebSettings = WebSettings.model_construct()
    browser: BrowserSettings = BrowserSettings.model_construct()
    server: ServerSettings = ServerSettings.model_construct()
    limits: Limits = Limits.model_construct()
    approvals: ApprovalSettings = ApprovalSettings.model_construct()
    channels: dict[ChannelName, Channel] = {}
    push: PushSettings = PushSettings.model_construct()
    audit: AuditSettings = AuditSettings.model_construct()
    retention: RetentionSettings = RetentionSettings.model_construct()
    telemetry: TelemetrySettings = TelemetrySettings.model_construct()
    routing: RoutingSettings = RoutingSettings.model_construct()
    registry: RegistrySettings = RegistrySettings.model_construct()
    memory: MemorySettings = MemorySettings.model_construct()

    def model_for(self, agent: str) -> str | None:
        return self.models.get(agent, self.model)

    @property
    def docs(self) -> Catalog:
        # The file is in the working folder, so its relative paths resolve as a flag's do.
        named = {name: table.collection(name) for name, table in self.collections.items()}
        defaults = defaults_at(self.default_sources, named)
        return Catalog(named=named, defaults=defaults, web=sha256(self.web.model_dump_json()))

    def trust_of(self, collection: str) -> Trust:
        if collection.startswith(WEB_PREFIX):
            return self.web.trust
        name = origin_of(collection).removeprefix(f"{DEFAULT_COLLECTION}.")
        if name in self.collections:
            return self.collections[name].trust
        return stated_trust(collection) or "normal"


def load_settings(docs: Sequence[Location] = (), file: Path = CONFIG_FILE) -> Settings:
    stated = load_config(file, Settings) if file.exists() else Settings.model_construct()
    try:
        named = stated.docs.named
    except UsageError as error:
        raise ConfigurationError(f"{file}: {error}") from error
    if empty := [name for name, each in named.items() if each.is_empty]:
        raise ConfigurationError(
            f"{file}: collections.{empty[0]} is empty. Give it paths, urls or skills."
        )
    return stated.model_copy(
        update={
            "model": os.environ.get("REACH_MODEL") or stated.model,
            "default_sources": list(docs) or stated.default_sources,
        }
    )
