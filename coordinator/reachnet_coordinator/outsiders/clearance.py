"""Whether a third party may take a role in one goal."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from reachnet.contracts.collection import DEFAULT_COLLECTION, sender_of
from reachnet.contracts.goal import Role
from reachnet.contracts.operating import ATTACHMENTS
from reachnet.errors import UsageError
from reachnet.runtime import Runtime
from reachnet.sources.choosing import NAME_PREFIX, Catalog
from reachnet_coordinator.journal import Goal
from reachnet_coordinator.registry import KnownAgent
from reachnet_coordinator.registry.grants import sources_of, uncovered


@dataclass(frozen=True)
class Clearance:
    sources: Sequence[str]
    """All that the goal reads, but for the public web."""
    catalog: Catalog
    is_operators: bool

    @classmethod
    async def of(cls, goal: Goal, runtime: Runtime) -> "Clearance":
        collections, sources = runtime.collections, [ATTACHMENTS] * bool(goal.files)
        implied = [] if goal.files else goal.default_collections
        for key in collections.expand(goal.collections or implied):
            if sender_of(key):
                sources.append(ATTACHMENTS)
            elif key != DEFAULT_COLLECTION or collections.catalog.defaults:
                sources += sources_of(await collections.resolve(key), collections.catalog)
        return cls(list(dict.fromkeys(sources)), collections.catalog, goal.by_admin)

    def require(self, agent: KnownAgent, role: Role) -> None:
        if obstacle := self.obstacle(agent, role):
            raise UsageError(obstacle)

    def obstacle(self, agent: KnownAgent, role: Role) -> str:
        if not agent.enrolment:
            return ""
        if role == "publishing":
            return f"{agent.name} is a third party, and only an agent of this home may publish."
        if role == "qa" and self.is_operators:
            # A reviewer is never chosen, only named, and here by the one who gives grants.
            return ""
        if agent.enrolment.held_is_stranger:
            return (
                f"{agent.name} now has a card with another name or signer, so its grants do not "
                f"count. Review it with: {shlex.join(['reach', 'agents', 'show', agent.name])}"
            )
        missing = uncovered(self.sources, agent.grants.get(role, ()), self.catalog)
        if role in agent.grants and not missing:
            return ""
        command = ["reach", "agents", "grant", agent.name, "--role", role]
        for source in missing:
            command += self._flags(source)
        return (
            f"{agent.name} is a third party, and is not granted {role} on what this goal reads. "
            f"The operator allows it with: {shlex.join(command)}"
        )

    def _flags(self, source: str) -> list[str]:
        if source == ATTACHMENTS:
            return ["--attachments"]
        # Other callers are never told where the operator's documents are.
        is_shown = self.is_operators or source.startswith(NAME_PREFIX)
        return ["--collection", source if is_shown else DEFAULT_COLLECTION]
