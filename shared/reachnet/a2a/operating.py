"""Calls one of the routes that our processes serve beside A2A."""

from typing import TypeVar

from pydantic import BaseModel, TypeAdapter

from reachnet.a2a.client import REQUEST_SECONDS, AgentClient
from reachnet.a2a.failures import failures_of
from reachnet.home import COORDINATOR

T = TypeVar("T")


async def operate(
    client: AgentClient,
    url: str,
    token: str,
    method: str,
    path: str,
    reply: type[T],
    body: BaseModel | None = None,
    agent: str = COORDINATOR,
    seconds: float = REQUEST_SECONDS,
) -> T:
    with failures_of(agent, url):
        response = await client.http(url).request(
            method,
            url + path,
            content=body.model_dump_json() if body else None,
            headers={"Authorization": f"Bearer {token}"},
            timeout=seconds,
        )
        return TypeAdapter(reply).validate_json(response.raise_for_status().content)
