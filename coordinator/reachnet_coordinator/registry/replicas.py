"""The processes that serve one agent's name, when several homes share a database."""

import asyncio
import socket
from collections import Counter
from dataclasses import replace
from importlib.metadata import version

import httpx
from a2a.types import AgentCard

from reachnet.a2a.client import AgentClient
from reachnet.a2a.serving.gate import HEALTH_PATH
from reachnet.contracts.operating import Replica
from reachnet.errors import NodeError
from reachnet.home import Home
from reachnet_coordinator.registry.known import KnownAgent

PROBE_SECONDS = 2.0


class Rotation:
    """Gives each call to the next live replica."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._turns = Counter[str]()

    def next_of(self, agent: KnownAgent) -> KnownAgent:
        directory = self._home.directory
        if not (directory and agent.local and (urls := self._home.replicas(agent.name))):
            return agent
        # A temporary network has its own settings and documents, so it prefers its own processes.
        if directory.has_joined:
            urls = [url for url in urls if not directory.is_shunned(url)] or urls
            self._turns[agent.name] += 1
        url, card = urls[self._turns[agent.name] % len(urls)], AgentCard()
        card.CopyFrom(agent.card)
        for interface in card.supported_interfaces:
            interface.url = url
        return replace(agent, url=url, card=card)


async def replicas_of(agent: KnownAgent, home: Home, client: AgentClient) -> list[Replica]:
    if not (home.database_url and agent.local):
        return []
    places = [(each.url, each.host, each.release) for each in home.others(agent.name)]
    if own := home.own_address(agent.name):
        places.insert(0, (own, socket.gethostname(), version("reachnet")))
    answers = await asyncio.gather(*(_answers(url, client) for url, _, _ in places))
    return [
        Replica(url=url, host=host, release=release, healthy=healthy)
        for (url, host, release), healthy in zip(places, answers, strict=True)
    ]


async def _answers(url: str, client: AgentClient) -> bool:
    try:
        return (await client.pool(url).get(url + HEALTH_PATH, timeout=PROBE_SECONDS)).is_success
    except (httpx.HTTPError, NodeError):
        return False
