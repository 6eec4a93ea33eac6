"""What the operator lets a skill touch."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from reachnet.browser.steps import Login
from reachnet.configfile import Section
from reachnet.outbound.policy import HostRule


def _checked_host(host: str) -> str:
    HostRule.parse(host)
    return host


def _checked_secret(name: str) -> str:
    if name in ("REACH_TOKEN", "REACH_DATABASE_URL"):
        raise ValueError(f"{name} is the operator's own and no skill may hold it")
    if not (name.isascii() and name.isidentifier()):
        raise ValueError("give the name of an environment variable, not its value")
    return name


Host = Annotated[str, AfterValidator(_checked_host)]
SecretName = Annotated[str, AfterValidator(_checked_secret)]


class Scope(Section):
    paths: list[Annotated[str, Field(pattern=r"^[^\x00]+$")]] = []
    """Files and folders, relative to the folder of `agent.toml`."""
    hosts: list[Host] = []
    secrets: list[SecretName] = []
    """Names of environment variables."""
    login: Login | None = None
    """How a browser skill signs in to its hosts."""

    @model_validator(mode="after")
    def _covers_its_login(self) -> Self:
        if self.login and (not self.hosts or "*" in self.hosts):
            raise ValueError("a scope with a login must name its site in 'hosts', and not as '*'")
        if self.login and (ungranted := self.login.variables - set(self.secrets)):
            raise ValueError(f"the login uses {min(ungranted)}. Add it to 'secrets'")
        return self
