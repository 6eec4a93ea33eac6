"""Serves the agent's card, in the shape of the version that is asked for."""

import json
from collections.abc import Mapping
from email.utils import formatdate

from a2a.server.request_handlers.response_helpers import agent_card_to_dict
from a2a.utils.constants import PROTOCOL_VERSION_0_3, PROTOCOL_VERSION_1_0, VERSION_HEADER
from google.protobuf.json_format import MessageToDict
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from reachnet.a2a.addresses import CARD_PATHS
from reachnet.a2a.agent import Agent
from reachnet.a2a.cards import served_card
from reachnet.a2a.serving.calls import stated_version, version_named
from reachnet.contracts.base import sha256

_FRESH_SECONDS = 60


def card_routes(agent: Agent, url: str) -> list[Route]:
    edition = _Edition(agent, url)

    async def endpoint(request: Request) -> Response:
        nonlocal edition
        await agent.refresh_card()
        if agent.card is not edition.source:  # A worker has saved or forgotten a procedure.
            edition = _Edition(agent, url)
        return edition.response_to(request)

    return [Route(path, endpoint) for path in CARD_PATHS]


class _Edition:
    """The card as it now stands, completed and signed."""

    def __init__(self, agent: Agent, url: str) -> None:
        self.source = agent.card
        card = served_card(agent.card, url, agent.accepts, agent.returns)
        if signing_key := agent.runtime.settings.registry.signing_key:
            from reachnet.a2a.signatures import sign_card  # It loads cryptography.

            card = sign_card(card, signing_key)
        # A request that states no version gets the fields of both, since many clients state none.
        self._shapes = {
            PROTOCOL_VERSION_1_0: MessageToDict(card),
            PROTOCOL_VERSION_0_3: agent_card_to_dict(card),
        }
        self._tags = {version: _tag(shape) for version, shape in self._shapes.items()}
        self._headers = {
            "Cache-Control": f"public, max-age={_FRESH_SECONDS}",
            "Last-Modified": formatdate(usegmt=True),
            "Vary": VERSION_HEADER,
        }

    def response_to(self, request: Request) -> Response:
        version = version_named(stated_version(request))
        headers = self._headers | {"ETag": f"W/{self._tags[version]}"}
        held = request.headers.get("If-None-Match", "")
        if held == "*" or self._tags[version] in held:
            return Response(status_code=304, headers=headers)
        return JSONResponse(self._shapes[version], headers=headers)


def _tag(shape: Mapping[str, object]) -> str:
    return f'"{sha256(json.dumps(shape, sort_keys=True))}"'
