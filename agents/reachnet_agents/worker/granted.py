"""An agent that `agent.toml` grants, as a node that takes a request in words."""

from pydantic import JsonValue

from reachnet.a2a.client import AgentClient
from reachnet.a2a.content import Content
from reachnet.a2a.peer import Peer
from reachnet.contracts.base import JsonObject
from reachnet.errors import NodeError, UsageError
from reachnet.nodes.agent import AgentNode, Letter
from reachnet.nodes.context import Call, CallContext
from reachnet.nodes.definition import Node
from reachnet.skills.access import read_secrets
from reachnet.skills.agentfile import GrantedAgent

REQUEST = "request"

_PARAMETERS: JsonObject = {
    "type": "object",
    "required": [REQUEST],
    "additionalProperties": False,
    "properties": {
        REQUEST: {"type": "string", "minLength": 1, "description": "What to do, in plain words."}
    },
}


class GrantedAgentNode(Node):
    def __init__(self, name: str, agent: GrantedAgent, client: AgentClient, seconds: float) -> None:
        self._agent = agent
        self._client = client
        self._remote = AgentNode(
            name,
            client,
            self._locate,
            description=agent.description,
            idempotent=agent.read_only,
            timeout_seconds=seconds,
        )
        self.definition = self._remote.definition.model_copy(
            update={
                "visibility": "public",
                "endpoint": agent.url,
                "parameters": _PARAMETERS,
                "triggers": agent.triggers,
                "dangerous": not agent.read_only,
            }
        )

    async def run(self, arguments: JsonObject, call: Call) -> JsonValue:
        reply = await self._remote.perform(Letter(content=Content(str(arguments[REQUEST]))), call)
        if reply.failure:
            raise NodeError("failed", f"{self.definition.id}: {reply.failure}")
        data = reply.content.data or {}
        # A worker's data part repeats its text.
        return {"text": reply.content.text} | {
            key: value for key, value in data.items() if value != reply.content.text
        }

    async def _locate(self, _: CallContext) -> Peer:
        name, url, variable = self.definition.id, self._agent.url, self._agent.token_variable
        token = read_secrets([variable])[variable] if variable else None
        try:
            card = await self._client.card(name, url)
        except UsageError as error:
            raise NodeError("denied", str(error)) from error
        return Peer(name, url, card, (lambda: token) if token else None)
