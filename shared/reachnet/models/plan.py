"""The restricted plan that a model may write, and the checks that decide which calls run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, JsonValue, WithJsonSchema, create_model, model_validator

from reachnet.contracts.base import JsonObject, canonical_json
from reachnet.nodes.definition import NodeDefinition
from reachnet.nodes.result import NodeResult, PlannedCall
from reachnet.nodes.schema import Schema

MAX_CALLS = 8

Exchange = tuple[str, str]
"""A question to the caller, and its answer."""

# Keywords by which a node may take arguments that `properties` does not name.
_OPEN_ENDED = ("additionalProperties", "patternProperties", "allOf", "anyOf", "oneOf", "if", "$ref")


class ProposedCall(BaseModel):
    node: str
    arguments: dict[str, Any]


# When a model fills in several fields, the first counts: an answer beside calls is a guess.
class Plan(BaseModel):
    calls: list[ProposedCall] | None = None
    question: str | None = None
    answer: str | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.calls or (self.question or "").strip() or (self.answer or "").strip()):
            raise ValueError("give calls, a question or an answer")
        return self


def plan_for(nodes: Mapping[str, NodeDefinition]) -> type[Plan]:
    """A plan whose schema admits only these nodes, which a server can enforce as it samples."""
    name: Any = Literal[tuple(nodes)] if nodes else str
    call: Any = create_model("Call", __base__=ProposedCall, node=(name, ...))
    forms = [_call_schema(node) for node in nodes.values()]
    item: Any = Annotated[call, WithJsonSchema({"anyOf": forms})] if nodes else call
    most = Field(None, max_length=MAX_CALLS if nodes else 0)
    return create_model("Plan", __base__=Plan, calls=(list[item] | None, most))


def _call_schema(node: NodeDefinition) -> JsonObject:
    """Names the arguments and requires none: a model that must give a value invents one."""
    arguments: JsonObject = {"type": "object", "additionalProperties": True}
    properties = node.parameters.get("properties")
    if isinstance(properties, dict) and not any(map(node.parameters.get, _OPEN_ENDED)):
        types: JsonObject = {name: _type_only(rule) for name, rule in properties.items()}
        arguments |= {"properties": types, "additionalProperties": False}
    return {
        "type": "object",
        "properties": {"node": {"type": "string", "enum": [node.id]}, "arguments": arguments},
        "required": ["node", "arguments"],
        "additionalProperties": False,
    }


def _type_only(rule: JsonValue) -> JsonObject:
    stated = rule.get("type") if isinstance(rule, dict) else None
    return {"type": stated} if stated in ("string", "integer", "number", "boolean") else {}


@dataclass
class Screening:
    runnable: list[PlannedCall] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    """Why each other call is not run. Written from the schema, never from a node's own text."""


def screen(
    proposals: Sequence[ProposedCall],
    turn: int,
    nodes: Mapping[str, NodeDefinition],
    earlier: Sequence[NodeResult],
    objection: Callable[[PlannedCall], str | None] = lambda _: None,
) -> Screening:
    screening = Screening()
    settled = {_identity(result.call): result for result in earlier if _is_settled(result, nodes)}
    planned = set()
    for number, proposal in enumerate(proposals, start=1):
        schema = Schema(nodes[proposal.node].parameters, proposal.node)
        arguments = schema.coerce(proposal.arguments)
        assert isinstance(arguments, dict)
        call = PlannedCall(id=f"call:{turn}.{number}", node=proposal.node, arguments=arguments)
        fault = _fault(schema, arguments) or _repeat(settled.get(_identity(call)))
        if reason := fault or objection(call):
            screening.refusals.append(f"{describe(call)} was not run: {reason}")
        elif _identity(call) not in planned:
            planned.add(_identity(call))
            screening.runnable.append(call)
    return screening


def describe(call: PlannedCall) -> str:
    arguments = canonical_json(call.arguments)
    return f"{call.node} with {arguments[:500]}{'…' * (len(arguments) > 500)}"


def _is_settled(result: NodeResult, nodes: Mapping[str, NodeDefinition]) -> bool:
    """A failed call with effects counts too: it may have taken effect before it failed."""
    return _was_rejected(result) or nodes[result.call.node].has_effects


def _was_rejected(result: NodeResult) -> bool:
    return result.failure is not None and result.failure.code == "rejected"


def _identity(call: PlannedCall) -> tuple[str, str]:
    return call.node, canonical_json(call.arguments)


def _fault(schema: Schema, arguments: JsonObject) -> str | None:
    problems = "; ".join(str(problem)[:300] for problem in schema.problems(arguments)[:5])
    return f"{problems}. Correct the arguments, or ask the caller." if problems else None


def _repeat(earlier: NodeResult | None) -> str | None:
    if earlier is None:
        return None
    if _was_rejected(earlier):
        return "a person did not approve it. Do not try it again."
    return f"it already ran as {earlier.call.id}. Do not repeat it."
