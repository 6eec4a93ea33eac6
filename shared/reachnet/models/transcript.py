"""What has happened in a pursuit, and the bounded view of it that the model gets each turn."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject, canonical_json
from reachnet.models.plan import Exchange, describe
from reachnet.models.prompt import Prompt, describe_offer, instructions
from reachnet.nodes.definition import NodeDefinition
from reachnet.nodes.digest import digest
from reachnet.nodes.result import NodeResult

_LINE_CHARACTERS = 160
_SAID_BY_THE_LINES = frozenset({"title", "type", "properties", "required"})


@dataclass
class Transcript:
    request: str
    results: list[NodeResult] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    """Of the last plan only."""

    def prompt(
        self, nodes: Iterable[NodeDefinition], digest_characters: int, window: int
    ) -> Prompt:
        # What stays the same comes first, so that a server can reuse its work from the last turn.
        texts = {f"node {node.id}": _describe_node(node) for node in nodes}
        texts["request"] = self.request
        for number, (question, answer) in enumerate(self.exchanges, start=1):
            texts[f"question {number}"] = question
            texts[f"answer {number} from the caller"] = answer
        older = max(len(self.results) - window, 0)
        if older:
            texts["summary of earlier calls"] = _compacted(self.results[:older], digest_characters)
        for result in self.results[older:]:
            texts[f"made {result.call.id}"] = describe(result.call)
            texts[f"result {result.call.id}"] = digest(result, digest_characters)
        if self.refusals:
            texts["calls not run"] = "\n".join(self.refusals)
        return Prompt(instructions("reachnet.models", "planning"), texts, shows_form=True)


def _compacted(results: Sequence[NodeResult], characters: int) -> str:
    """A count of all, then a line for as many of the latest as fit."""

    def state(result: NodeResult) -> str:
        return result.failure.code if result.failure else "completed"

    counts = Counter(f"{result.call.node} {state(result)}" for result in results)
    total = ", ".join(f"{kind}: {count}" for kind, count in counts.items())[:characters]
    lines: list[str] = []
    left = characters - len(total)
    for result in reversed(results):
        line = f"{result.call.id}: {describe(result.call)[:_LINE_CHARACTERS]}: {state(result)}"
        if (left := left - len(line) - 1) < 0:
            break
        lines.append(line)
    return "\n".join([total, *reversed(lines)])


def _describe_node(node: NodeDefinition) -> str:
    offer = describe_offer(node.id, node.description, node.cannot, node.avoid_when)
    return "\n".join([offer, "Arguments:", *_describe_parameters(node.parameters)])


def _describe_parameters(schema: JsonObject) -> Iterator[str]:
    """A line for each. Shown a whole schema, a small model copies it in place of the values."""
    properties, required = schema.get("properties"), schema.get("required")
    for name, rule in properties.items() if isinstance(properties, dict) else ():
        need = "required" if isinstance(required, list) and name in required else "optional"
        yield f"- {name} ({need}): {_describe_rule(rule, {'title'})}"
    if rest := _describe_rule(schema, _SAID_BY_THE_LINES):
        yield rest


def _describe_rule(rule: JsonValue, omitted: Container[str]) -> str:
    if not isinstance(rule, dict):
        return canonical_json(rule)
    return ", ".join(f"{key} {canonical_json(rule[key])}" for key in rule if key not in omitted)
