"""What the operator lets a skill touch."""

from typing import Annotated

from pydantic import AfterValidator, Field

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
