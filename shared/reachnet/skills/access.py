"""What one skill may touch, from the scopes that it names."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from reachnet.errors import ConfigurationError, PermissionNeeded
from reachnet.sandbox.mounts import PathGrant
from reachnet.skills.manifest import SkillManifest
from reachnet.skills.scopes import Scope


@dataclass(frozen=True)
class Access:
    paths: Mapping[str, Sequence[PathGrant]]
    """By scope."""
    hosts: Sequence[str]
    secrets: Sequence[str]
    logins: Mapping[str, Scope] = field(default_factory=dict)
    """The scopes that have one."""


def grant_access(
    manifest: SkillManifest, scopes: Mapping[str, Scope], base: Path, allowed_domains: Sequence[str]
) -> Access:
    security = manifest.security
    if undefined := [name for name in security.scopes if name not in scopes]:
        raise ConfigurationError(
            f"the scope {undefined[0]!r} is not defined. Add [scopes.{undefined[0]}] to agent.toml."
        )
    held = {name: scopes[name] for name in security.scopes}
    hosts = [host for scope in held.values() for host in scope.hosts]
    if security.network or not manifest.execution.command:
        hosts += allowed_domains
    paths = {
        name: [_grant(base, path, name in security.write_scope) for path in scope.paths]
        for name, scope in held.items()
    }
    secrets = [secret for scope in held.values() for secret in scope.secrets]
    return Access(paths, hosts, secrets, {name: each for name, each in held.items() if each.login})


def read_secrets(names: Iterable[str]) -> dict[str, str]:
    secrets = {name: os.environ.get(name, "") for name in names}
    if unset := [name for name, value in secrets.items() if not value]:
        raise PermissionNeeded(f"{', '.join(unset)} is not set in the agent's environment.")
    return secrets


def _grant(base: Path, stated: str, writable: bool) -> PathGrant:
    path = (base / Path(stated).expanduser()).resolve()
    return PathGrant(path, writable, is_folder=stated.endswith("/") or not path.suffix)
