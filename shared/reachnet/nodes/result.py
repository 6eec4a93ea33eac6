"""A planned call of a node, and what came of it."""

from pydantic import BaseModel, JsonValue

from reachnet.contracts.base import Contract, JsonObject, ParsedValue
from reachnet.contracts.budget import Usage
from reachnet.errors import FailureCode, NodeError


class PlannedCall(Contract):
    id: str
    """Unique within the task, and the same each time the task's handler runs."""
    node: str
    arguments: JsonObject

    @classmethod
    def of(cls, call_id: str, node: str, arguments: BaseModel) -> "PlannedCall":
        """A model's dump is JSON already, so it is not walked again."""
        return cls.model_construct(
            id=call_id, node=node, arguments=arguments.model_dump(mode="json")
        )


class NodeFailure(Contract):
    code: FailureCode
    message: str


class NodeResult(Contract):
    call: PlannedCall
    """With the arguments as they were run, after coercion."""
    value: ParsedValue = None
    failure: NodeFailure | None = None
    seconds: float = 0.0
    usage: Usage = Usage()

    def unwrap(self) -> JsonValue:
        if self.failure:
            raise NodeError(self.failure.code, self.failure.message)
        return self.value
