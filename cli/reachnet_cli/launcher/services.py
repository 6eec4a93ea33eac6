"""Finds what can be served, through entry points, so that the launcher imports no agent."""

from pathlib import Path
from typing import TYPE_CHECKING

from reachnet.errors import UsageError
from reachnet.home import BUILT_IN_NAMES

if TYPE_CHECKING:
    from reachnet.a2a.agent import Service


def find_service(target: str) -> "Service":
    """A built-in agent by name, or a worker by its agent.toml."""
    from importlib.metadata import entry_points

    from reachnet.a2a.agent import Service

    if target in BUILT_IN_NAMES:
        # Loaded only when it is created, which is in the process that serves it.
        entry = entry_points(group="reachnet.services")[target]
        return Service(target, lambda runtime: entry.load()(runtime))
    path = Path(target).expanduser()
    if not path.exists():
        raise UsageError(
            f"{target} is neither a file nor a built-in agent. "
            f"Give an agent.toml, or one of: {', '.join(BUILT_IN_NAMES)}."
        )
    load = entry_points(group="reachnet.workers")["load"].load()
    service: Service = load(path / "agent.toml" if path.is_dir() else path)
    return service
