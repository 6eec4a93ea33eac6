"""A skill's `schema.json`."""

import shlex
from typing import Annotated, Literal, Self
from urllib.parse import urljoin

from pydantic import (
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    StringConstraints,
    ValidationError,
    ValidatorFunctionWrapHandler,
    field_validator,
    model_validator,
)

from reachnet.browser.steps import Steps, check_skill_steps
from reachnet.configfile import Section
from reachnet.contracts.base import JsonObject
from reachnet.nodes.definition import TIMEOUT_TIERS, NodeDefinition, TimeoutTier, Visibility
from reachnet.sandbox.limits import SandboxLimits
from reachnet.settings import Profile

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]

BROWSER_SECONDS = 60

_HTTP_KEYS = {"method", "headers", "query", "paging"}
_SHELL_OPERATORS = {"|", "||", "&&", ";", "<", ">", ">>"}


class Paging(Section):
    items: str = ""
    """The dotted path of the list in a reply. Empty when the reply is the list."""
    next: str | None = None
    """The dotted path of the next page's address or cursor. Unset: the `Link` header."""
    parameter: str | None = None
    """The query parameter that takes the cursor or, without `next`, the page's number."""
    max_pages: int = Field(10, ge=1, le=1000)


class Execution(Section):
    command: Text | None = None
    limits: SandboxLimits = SandboxLimits()

    url: Text | None = None
    endpoints: dict[Profile, Text] = {}
    """Addresses by profile, where one differs from `url`."""
    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"] = "GET"
    headers: dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]+$")], str] = {}
    query: dict[str, str] = {}
    paging: Paging | None = None

    steps: Steps | None = None
    """For a browser. `url` is then what a relative address starts from."""

    timeout: PositiveFloat | TimeoutTier = "normal"
    idempotent: bool = False
    cache_seconds: NonNegativeFloat = 0
    calls_per_second: PositiveFloat | None = None
    invalidates: list[str] = []
    max_result_bytes: PositiveInt = 4 * 2**20

    @field_validator("method", mode="before")
    @classmethod
    def _in_capitals(cls, method: object) -> object:
        return method.upper() if isinstance(method, str) else method

    @field_validator("timeout", mode="wrap")
    @classmethod
    def _is_a_time_out(cls, timeout: object, validate: ValidatorFunctionWrapHandler) -> object:
        try:
            return validate(timeout)
        except ValidationError:
            raise ValueError(f"give seconds, or one of {', '.join(TIMEOUT_TIERS)}") from None

    @model_validator(mode="after")
    def _is_one_kind(self) -> Self:
        if bool(self.command) == bool(self.url or self.endpoints or self.steps):
            raise ValueError("give either 'command', or 'url' or 'endpoints', or 'steps'")
        if self.steps:
            check_skill_steps(self.steps)
            if foreign := self.model_fields_set & {*_HTTP_KEYS, "limits"}:
                raise ValueError(f"'{min(foreign)}' has no meaning for a browser skill")
        foreign = self.model_fields_set & (_HTTP_KEYS if self.command else {"limits"})
        if foreign:
            kind = "a command" if self.command else "an HTTP"
            raise ValueError(f"'{min(foreign)}' has no meaning for {kind} skill")
        if _SHELL_OPERATORS.intersection(self.words):
            raise ValueError("'command' runs with no shell. Put it in a script, or in sh -c '...'")
        return self

    @property
    def words(self) -> list[str]:
        return shlex.split(self.command or "")

    @property
    def timeout_seconds(self) -> float:
        if self.steps and "timeout" not in self.model_fields_set:
            return BROWSER_SECONDS
        return TIMEOUT_TIERS[self.timeout] if isinstance(self.timeout, str) else self.timeout

    def url_for(self, profile: Profile) -> str | None:
        return self.endpoints.get(profile, self.url)


class Security(Section):
    read_scope: list[str] = []
    write_scope: list[str] = []
    network: bool = False
    """A command may reach the agent's `allowed_domains`, besides its scopes' hosts."""

    @property
    def scopes(self) -> list[str]:
        return list(dict.fromkeys([*self.read_scope, *self.write_scope]))


class SkillManifest(Section):
    name: Annotated[Text, Field(max_length=128)]
    version: str = "1.0.0"
    description: Text
    cannot: str = ""
    avoid_when: str = ""
    examples: list[Text] = []
    triggers: list[Text] = []
    visibility: Visibility = "public"
    parameters: JsonObject
    returns: JsonObject | None = None
    execution: Execution
    security: Security = Security()

    @field_validator("name")
    @classmethod
    def _is_printable(cls, name: str) -> str:
        if not name.isprintable():
            raise ValueError("use one line of printable characters")
        return name

    @field_validator("parameters")
    @classmethod
    def _describes_an_object(cls, parameters: JsonObject) -> JsonObject:
        if parameters.get("type", "object") != "object":
            raise ValueError("arguments are named, so 'type' must be 'object'")
        return parameters

    def definition(
        self, profile: Profile = "production", *, has_hosts: bool = False, read_only: bool = False
    ) -> NodeDefinition:
        """`has_hosts` tells that one of its scopes names a host; `read_only` is the operator's."""
        execution, security = self.execution, self.security
        if execution.command:
            reaches_out, endpoint = has_hosts or security.network, execution.command
        elif execution.steps:
            reaches_out = any(step.submit for step in execution.steps)
            start = urljoin(execution.url_for(profile) or "", execution.steps[0].target)
            endpoint = start.partition("?")[0]
        else:
            reaches_out = execution.method != "GET"
            endpoint = f"{execution.method} {(execution.url_for(profile) or '').partition('?')[0]}"
        may_change = reaches_out or bool(security.write_scope)
        return NodeDefinition(
            id=self.name,
            type="command" if execution.command else "browser" if execution.steps else "http",
            protocol="stdio" if execution.command else "http",
            endpoint=endpoint,
            visibility=self.visibility,
            auth_scopes=security.scopes,
            description=self.description,
            cannot=self.cannot,
            avoid_when=self.avoid_when,
            examples=self.examples,
            triggers=self.triggers,
            parameters=self.parameters,
            returns=self.returns,
            timeout_seconds=execution.timeout_seconds,
            idempotent=execution.idempotent,
            dangerous=may_change and not read_only,
            calls_per_second=execution.calls_per_second,
            cache_seconds=execution.cache_seconds,
            invalidates=execution.invalidates,
            max_result_bytes=execution.max_result_bytes,
        )
