"""Calls one of the routes that our processes serve beside A2A."""

from functools import cache
from typing import Any, TypeVar, cast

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
        return read_reply(reply, response.raise_for_status().content)


def read_reply(kind: type[T], content: bytes) -> T:
    return cast(T, _adapter(cast(Any, kind)).validate_json(content))


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
