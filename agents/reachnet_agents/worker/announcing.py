"""Registers a worker with the coordinator of another home."""

import asyncio
import logging

from reachnet.a2a.addresses import address_of, is_loopback, name_at
from reachnet.a2a.client import REQUEST_SECONDS, AgentClient
from reachnet.a2a.credentials import read_secret
from reachnet.a2a.failures import failures_of
from reachnet.a2a.fetching import fetch_card
from reachnet.a2a.parsing import parse_card
from reachnet.contracts.operating import Registration
from reachnet.errors import NodeError, ReachError, UsageError
from reachnet.home import Home
from reachnet.identity.tokens import is_named
from reachnet.nodes.rehearsal import Rehearsal
from reachnet.skills.agentfile import CoordinationSection

PAUSES = (0.5, 1, 2, 4, 8, 15, 30, *[60] * 60)
"""Between attempts, while the coordinator is not answering: about an hour in all."""

_log = logging.getLogger(__name__)


def is_out_of_reach(table: CoordinationSection) -> bool:
    """A coordinator on another machine would take the worker's loopback address for its own."""
    endpoint = table.discovery_endpoint
    return bool(endpoint and not is_loopback(endpoint) and not table.url)


async def announce(name: str, table: CoordinationSection, home: Home, client: AgentClient) -> None:
    endpoint = table.discovery_endpoint
    if not endpoint or is_out_of_reach(table) or Rehearsal.on(home):
        return
    for pause in (*PAUSES, None):
        if name_at(home, endpoint):  # This home's coordinator finds the worker by itself.
            return
        try:
            await _register(name, table, endpoint, home, client)
            return
        except ReachError as error:
            if pause is None or not (isinstance(error, NodeError) and error.transient):
                _log.warning("%s could not register at %s: %s", name, endpoint, error)
                return
            await asyncio.sleep(pause)


async def _advertised(name: str, home: Home, client: AgentClient) -> str:
    url = home.address(name) or ""
    return address_of(parse_card((await fetch_card(client.http(url), name, url)).text))


async def _register(
    name: str, table: CoordinationSection, endpoint: str, home: Home, client: AgentClient
) -> None:
    variable = table.token_variable
    token = read_secret(variable) if variable else ""
    fix = (
        f"Make a token there with `reach token create {name} --scope register`, put it in a "
        "variable, and name that in coordination.token_variable."
    )
    if token and not is_named(token):
        raise UsageError(f"{variable} holds no named token, and a worker takes no other. {fix}")
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    registration = Registration(url=table.url or await _advertised(name, home, client), name=name)
    with failures_of("The coordinator", endpoint, if_denied=fix):
        response = await client.http(endpoint).post(
            endpoint,
            json=registration.model_dump(exclude_defaults=True),
            headers=headers,
            timeout=REQUEST_SECONDS,
        )
        response.raise_for_status()
