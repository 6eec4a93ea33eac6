"""The nodes that an `agent.toml` grants, for a worker or for any other program."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from reachnet.errors import ConfigurationError
from reachnet.home import Home
from reachnet.mcp import require_mcp
from reachnet.nodes.definition import Node, NodeDefinition
from reachnet.settings import Profile
from reachnet.skills.agentfile import AgentFile, load_agent_file
from reachnet.skills.loading import load_skills
from reachnet.skills.scanning import Skill, built_in_folder, find_skills

if TYPE_CHECKING:
    from reachnet.mcp.link import Link


@dataclass(frozen=True)
class Equipment:
    path: Path
    file: AgentFile
    tools: Mapping[str, Sequence[NodeDefinition]]
    """By MCP server, as each listed them when the file was read."""

    @classmethod
    def read(cls, path: Path) -> Self:
        path = path.expanduser().absolute()
        path = path / "agent.toml" if path.is_dir() else path
        file = load_agent_file(path)
        return cls(path, file, {server: _list_tools(path, file, server) for server in file.mcp})

    @property
    def folder(self) -> Path:
        return self.path.parent / "skills"

    def nodes(self, home: Home, profile: Profile) -> list[Node]:
        """Grant them with the file's scopes, and close each when done."""
        nodes = self._skills(home, profile) if self.folder.exists() or self.file.skills else []
        for server, definitions in self.tools.items():
            from reachnet.mcp.tools import ToolNode

            taken = {node.definition.id for node in nodes}
            if clashes := [each.id for each in definitions if each.id in taken]:
                raise ConfigurationError(
                    f"{self.path}: {clashes[0]!r} names more than one skill or tool. "
                    f"Give mcp.{server} a prefix."
                )
            link = _link(self.path, self.file, server)
            nodes += [ToolNode(definition, link) for definition in definitions]
        return nodes

    def _skills(self, home: Home, profile: Profile) -> list[Node]:
        return load_skills(
            self.folder,
            scopes=self.file.scopes,
            base=self.path.parent,
            allowed_domains=self.file.security.allowed_domains,
            profile=profile,
            home=home,
            read_only=self.file.security.read_only,
            built_in=self.built_in(),
        )

    def built_in(self) -> list[Skill]:
        """Those that the file grants, as it words them."""
        skills = find_skills(built_in_folder()) if self.file.skills else []
        shipped = {skill.manifest.name: skill for skill in skills}
        if unknown := self.file.skills.keys() - shipped.keys():
            raise ConfigurationError(
                f"{self.path}: [skills.{min(unknown)}] names no built-in skill. There are: "
                f"{', '.join(shipped)}. A skill of your own needs no table."
            )
        return [
            Skill(skill.file, skill.manifest.model_copy(update=grant.model_dump(exclude_none=True)))
            for name, grant in self.file.skills.items()
            for skill in [shipped[name]]
        ]


def _list_tools(path: Path, file: AgentFile, server: str) -> list[NodeDefinition]:
    try:
        require_mcp()
        from reachnet.mcp.tools import list_definitions

        return list_definitions(_link(path, file, server))
    except ConfigurationError as error:
        raise ConfigurationError(f"{path}: mcp.{server}: {error}") from error


def _link(path: Path, file: AgentFile, server: str) -> "Link":
    from reachnet.mcp.tools import link_to

    return link_to(server, file.mcp[server], path.parent, file.security.allowed_domains)
