"""`/relay/NAME/...`: hands a request to one of this network's agents, which checks its token."""

from collections.abc import AsyncIterator
from contextlib import suppress
from urllib.parse import quote

import httpx
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from reachnet.a2a.client import AgentClient
from reachnet.a2a.failures import failures_of
from reachnet.a2a.serving.gate import refusal
from reachnet.a2a.serving.guarded import ANY_SCOPE, Missing, guarded_route
from reachnet.errors import NodeError
from reachnet.home import COORDINATOR, Home

_PASSED_ON = ("authorization", "content-type", "accept", "a2a-version", "a2a-extensions")
_PASSED_BACK = ("content-type", "retry-after")


def relay_routes(home: Home, client: AgentClient) -> list[Route]:
    async def relay(request: Request) -> Response:
        name = request.path_params["name"]
        if name == COORDINATOR or not (url := home.addresses().get(name)):
            raise Missing(
                "No running agent has that name. `reach agents list` shows those there are."
            )
        http = client.http(url)
        outgoing = http.build_request(
            request.method,
            f"{url}/{quote(request.path_params['path'], safe='/:')}",
            params=request.url.query,
            headers={key: request.headers[key] for key in _PASSED_ON if key in request.headers},
            content=await request.body(),
        )
        try:
            with failures_of(name, url):
                reply = await http.send(outgoing, stream=True, follow_redirects=False)
        except NodeError as error:
            return refusal(502, str(error))
        headers = {key: reply.headers[key] for key in _PASSED_BACK if key in reply.headers}
        return StreamingResponse(_body_of(reply), reply.status_code, headers)

    path = "/relay/{name}/{path:path}"
    return [guarded_route(method, path, ANY_SCOPE, relay) for method in ("GET", "POST", "DELETE")]


async def _body_of(reply: httpx.Response) -> AsyncIterator[bytes]:
    try:
        with suppress(httpx.HTTPError, NodeError):  # The caller sees it end early.
            async for chunk in reply.aiter_raw():
                yield chunk
    finally:
        await reply.aclose()
