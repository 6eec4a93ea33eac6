"""A planned call of a node, and what came of it."""

from pydantic import JsonValue

from reachnet.contracts.base import Contract, ParsedObject, ParsedValue
from reachnet.contracts.budget import Usage
from reachnet.errors import FailureCode, NodeError


class PlannedCall(Contract):
    id: str
    """Unique within the task, and the same each time the task's handler runs."""
    node: str
    arguments: ParsedObject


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
