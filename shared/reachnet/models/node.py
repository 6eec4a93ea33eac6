"""A chat model as a node: each attempt is one turn, paid for from the budget."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from reachnet.errors import NodeError
from reachnet.models.parsing import without_thinking
from reachnet.models.providers import Endpoint
from reachnet.models.spending import Reservations, budget_error
from reachnet.models.turn import Reply, Turn
from reachnet.nodes.context import Call
from reachnet.nodes.definition import NodeDefinition
from reachnet.nodes.function import TypedNode

if TYPE_CHECKING:
    from reachnet.models.connection import Connection


class ChatNode(TypedNode[Turn, Reply]):
    gives = Reply

    def __init__(
        self, name: str, endpoint: Endpoint, timeout_seconds: float, takes: type[Turn] = Turn
    ) -> None:
        self.takes = takes
        self.definition = NodeDefinition(
            id=f"model:{name}",
            type="chat_model",
            protocol="chat",
            endpoint=endpoint.origin,
            visibility="internal",
            description="Answers a prompt with a JSON object.",
            parameters=takes.model_json_schema(),
            idempotent=True,
            timeout_seconds=timeout_seconds,
        )
        self._endpoint = endpoint
        self._reservations = Reservations()
        self._connection: Connection | None = None
        self._connecting = asyncio.Lock()

    async def perform(self, arguments: Turn, call: Call) -> Reply:
        connection = await self._connect()
        cost = partial(connection.cost, arguments.estimated_tokens)
        wanted, meter = arguments.max_output_tokens, call.context.meter
        async with self._reservations.reserve(cost, wanted, meter) as cap:
            try:
                reply, usage = await connection.send(arguments, cap)
            except (asyncio.CancelledError, NodeError) as error:
                # A refusal is free. A turn that was given up on, or came back garbled, was read.
                if not isinstance(error, NodeError) or error.code in ("timeout", "invalid_result"):
                    call.charge(cost(0))
                raise
            call.charge(usage)
        if reply.cut_off and cap < wanted:
            raise budget_error(cost(wanted - cap), meter)
        return Reply(text=without_thinking(reply.text), cut_off=reply.cut_off)

    async def _connect(self) -> "Connection":
        async with self._connecting:
            if self._connection is None:
                self._connection = await asyncio.to_thread(_load, self._endpoint)
        return self._connection


def _load(endpoint: Endpoint) -> "Connection":
    """Takes seconds, nearly all in imports, and so runs in a thread on first use."""
    from reachnet.models.connection import Connection

    return Connection(endpoint)
