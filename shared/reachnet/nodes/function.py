"""A typed Python function as a node."""

from abc import abstractmethod
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from pydantic import BaseModel, JsonValue, ValidationError

from reachnet.contracts.base import JsonObject, explain
from reachnet.errors import NodeError
from reachnet.nodes.context import Call
from reachnet.nodes.definition import TIMEOUT_TIERS, Node, NodeDefinition, Visibility

ArgumentsT = TypeVar("ArgumentsT", bound=BaseModel)
ResultT = TypeVar("ResultT", bound=BaseModel)


class TypedNode(Node, Generic[ArgumentsT, ResultT]):
    """A node whose arguments and result are models, for `Executor.invoke`."""

    takes: type[ArgumentsT]
    gives: type[ResultT]

    async def run(self, arguments: JsonObject, call: Call) -> JsonValue:
        try:
            typed = self.takes.model_validate(arguments)
        except ValidationError as error:
            message = f"{self.definition.id}: {explain(error)}."
            raise NodeError("invalid_arguments", message) from error
        return (await self.perform(typed, call)).model_dump(mode="json")

    @abstractmethod
    async def perform(self, arguments: ArgumentsT, call: Call) -> ResultT:
        """Make one attempt, as `Node.run` does."""


class FunctionNode(TypedNode[ArgumentsT, ResultT]):
    def __init__(
        self,
        node_id: str,
        function: Callable[[ArgumentsT, Call], Awaitable[ResultT]],
        takes: type[ArgumentsT],
        gives: type[ResultT],
        *,
        description: str,
        idempotent: bool = False,
        dangerous: bool = False,
        private: bool = False,
        visibility: Visibility = "public",
        timeout_seconds: float = TIMEOUT_TIERS["normal"],
        max_result_bytes: int = 4 * 2**20,
    ) -> None:
        self.takes = takes
        self.gives = gives
        self._function = function
        self.definition = NodeDefinition(
            id=node_id,
            type="function",
            protocol="python",
            description=description,
            parameters=takes.model_json_schema(),
            returns=gives.model_json_schema(),
            idempotent=idempotent,
            dangerous=dangerous,
            private=private,
            visibility=visibility,
            timeout_seconds=timeout_seconds,
            max_result_bytes=max_result_bytes,
        )

    async def perform(self, arguments: ArgumentsT, call: Call) -> ResultT:
        return await self._function(arguments, call)
