"""The library under every Agent-Reach process. The names here are its public API."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reachnet.a2a.agent import Agent, Assignment
    from reachnet.a2a.content import Content, File
    from reachnet.api.agents import card, serve
    from reachnet.api.browsing import browser_node
    from reachnet.api.client import Client
    from reachnet.api.events import AcceptedEvent, Event, ResultEvent, StepEvent
    from reachnet.api.functions import node
    from reachnet.api.local import LocalNodes
    from reachnet.contracts.asking import ApprovalRequest
    from reachnet.contracts.goal import GoalResult
    from reachnet.errors import NodeError, ReachError, UsageError

__all__ = [
    "AcceptedEvent",
    "Agent",
    "ApprovalRequest",
    "Assignment",
    "Client",
    "Content",
    "Event",
    "File",
    "GoalResult",
    "LocalNodes",
    "NodeError",
    "ReachError",
    "ResultEvent",
    "StepEvent",
    "UsageError",
    "browser_node",
    "card",
    "node",
    "serve",
]

_NAMES_BY_MODULE = {
    "a2a.agent": ("Agent", "Assignment"),
    "a2a.content": ("Content", "File"),
    "api.agents": ("card", "serve"),
    "api.browsing": ("browser_node",),
    "api.client": ("Client",),
    "api.events": ("AcceptedEvent", "Event", "ResultEvent", "StepEvent"),
    "api.functions": ("node",),
    "api.local": ("LocalNodes",),
    "contracts.asking": ("ApprovalRequest",),
    "contracts.goal": ("GoalResult",),
    "errors": ("NodeError", "ReachError", "UsageError"),
}

# The SDK reads this once, at import. Its tracing wrappers cost about a quarter of a server's CPU.
os.environ.setdefault("OTEL_INSTRUMENTATION_A2A_SDK_ENABLED", "false")

if not TYPE_CHECKING:  # A type checker that saw this would accept any misspelt name.

    def __getattr__(name: str) -> object:
        # Every command imports this package, and most need little of it.
        for module, names in _NAMES_BY_MODULE.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
