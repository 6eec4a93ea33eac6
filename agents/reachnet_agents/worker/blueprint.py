"""A worker's `agent.toml` and skills, read and checked."""

import logging
import shlex
from dataclasses import dataclass
from pathlib import Path

from reachnet.a2a.client import AgentClient
from reachnet.channels.catalog import granted_definitions
from reachnet.errors import ConfigurationError
from reachnet.home import Home
from reachnet.nodes.definition import Node
from reachnet.settings import Settings
from reachnet.skills.agentfile import AgentFile
from reachnet.skills.equipment import Equipment
from reachnet_agents.worker.announcing import is_out_of_reach
from reachnet_agents.worker.granted import GrantedAgentNode
from reachnet_agents.worker.repertoire import Repertoire

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Blueprint:
    path: Path
    file: AgentFile
    equipment: Equipment

    @classmethod
    def read(cls, path: Path) -> "Blueprint":
        equipment = Equipment.read(path)
        path, file = equipment.path, equipment.file
        if is_out_of_reach(file.coordination):
            _log.warning(
                "%s will not register at %s, which cannot reach loopback. Set coordination.url.",
                file.agent.name,
                file.coordination.discovery_endpoint,
            )
        return cls(path, file, equipment)

    def build(
        self, home: Home, settings: Settings, client: AgentClient
    ) -> tuple[list[Node], Repertoire]:
        """Channels are in the repertoire but not among the nodes, since they need a runtime."""
        file, folder = self.file, self.equipment.folder
        nodes: list[Node] = [
            GrantedAgentNode(name, agent, client, file.agent.timeout_seconds)
            for name, agent in file.agents.items()
        ]
        if not (folder.is_dir() or nodes or file.mcp or file.channels or file.skills):
            start = shlex.join(["reach", "skills", "new", "NAME", "--skills", str(folder)])
            raise ConfigurationError(
                f"{self.path} has no folder skills/ beside it. Start a skill with: {start}"
            )
        nodes += self.equipment.nodes(home, settings.profile)
        try:
            channels = granted_definitions(file.channels, settings.channels)
            return nodes, Repertoire(file, [*(node.definition for node in nodes), *channels])
        except ConfigurationError as error:
            raise ConfigurationError(f"{self.path}: {error}") from error
