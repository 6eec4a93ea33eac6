"""Turns a folder of skills into definitions, or into nodes that can be called."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from reachnet.browser.settings import find_chromium
from reachnet.errors import ConfigurationError
from reachnet.home import Home
from reachnet.nodes.definition import Node, NodeDefinition
from reachnet.settings import Profile, load_settings
from reachnet.skills.access import Access, grant_access
from reachnet.skills.manifest import Execution
from reachnet.skills.scanning import Skill, distinctly_named, find_skills
from reachnet.skills.scopes import Scope


def read_definitions(folder: Path) -> list[NodeDefinition]:
    """For routing and listing. Without the scopes, `dangerous` is what the skill alone shows."""
    return [skill.manifest.definition() for skill in find_skills(folder)]


def load_skills(
    folder: Path,
    *,
    scopes: Mapping[str, Scope],
    base: Path,
    allowed_domains: Sequence[str],
    profile: Profile,
    home: Home,
    read_only: Collection[str] = (),
    built_in: Sequence[Skill] = (),
) -> list[Node]:
    """The nodes name their scopes in `auth_scopes`, so grant them with `scopes`."""
    own = find_skills(folder) if folder.exists() or not built_in else []
    skills = distinctly_named([*built_in, *own])
    if unknown := sorted(set(read_only) - {skill.manifest.name for skill in skills}):
        raise ConfigurationError(
            f"security.read_only names {unknown[0]!r}, but {folder} has no such skill."
        )
    nodes = []
    for skill in skills:
        try:
            access = grant_access(skill.manifest, scopes, base, allowed_domains)
            nodes.append(_node(skill, access, profile, home, skill.manifest.name in read_only))
        except ConfigurationError as error:
            raise ConfigurationError(f"{skill.file}: {error}") from error
    return nodes


def _node(skill: Skill, access: Access, profile: Profile, home: Home, read_only: bool) -> Node:
    # Imported here, so that routing and listing load neither the sandbox nor an HTTP client.
    execution = skill.manifest.execution
    definition = skill.manifest.definition(
        profile, has_hosts=bool(access.hosts), read_only=read_only
    )
    if execution.command:
        from reachnet.nodes.command import CommandNode

        return CommandNode(definition, execution, access, skill.file.parent.resolve(), home)
    if execution.steps:
        return load_browser_skill(definition, execution, access, profile, home)
    from reachnet.nodes.http import HttpNode

    return HttpNode(definition, execution, access, profile)


def load_browser_skill(
    definition: NodeDefinition, execution: Execution, access: Access, profile: Profile, home: Home
) -> Node:
    settings = load_settings().browser
    find_chromium(settings)
    from reachnet.browser.node import BrowserNode

    base = execution.url_for(profile) or ""
    return BrowserNode(definition, execution.steps or [], base, access, home, settings)
