"""An agent as its caller knows it."""

from collections.abc import Callable
from dataclasses import dataclass

from a2a.types import AgentCard

from reachnet.contracts.credential import Credential
from reachnet.telemetry.spans import trace_headers


@dataclass(frozen=True)
class Peer:
    name: str
    url: str
    card: AgentCard
    token: Callable[[], str] | None = None
    """Called for each request, since a grant may expire while a task works."""
    credential: Credential | None = None
    """For a third party, which is never given a `token` of this network."""
    known_as: str = ""
    """What a person gives `reach call` to reach it, if that is not its name."""

    def headers(self) -> dict[str, str]:
        """For one request."""
        bearer = {"Authorization": f"Bearer {self.token()}"} if self.token else {}
        return bearer | trace_headers()
