"""A rehearsal: a scratch home on which calls are recorded, and none has an effect.

Only a folder in the home makes one, so no message, header or token can begin or end it. It takes
away and never grants: a dangerous call still needs its approval, and then still does not run.
"""

import os
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pydantic import JsonValue, TypeAdapter

from reachnet.contracts.base import Contract, JsonObject
from reachnet.errors import NodeError
from reachnet.files import write_atomically
from reachnet.home import Home
from reachnet.nodes.context import Call
from reachnet.nodes.definition import Node, NodeDefinition
from reachnet.nodes.placeholder import placeholder_for
from reachnet.nodes.result import NodeResult

_FOLDER = "rehearsal"


class StatedResult(Contract):
    """What a node gives in place of running."""

    value: JsonValue = None
    error: str | None = None


class RecordedCall(Contract):
    node: str
    is_skill: bool = True
    """False for the network's own work: a dispatch, a search, a model's turn."""
    arguments: JsonObject = {}
    value: JsonValue = None
    error: str | None = None
    began: float = 0.0
    ended: float = 0.0
    """On the machine's monotonic clock, which all of its processes share."""


@dataclass(frozen=True)
class Rehearsal:
    folder: Path

    @classmethod
    def begin(cls, home: Home) -> "Rehearsal":
        """For a new home, before any process starts on it."""
        rehearsal = cls(home.folder(_FOLDER))
        rehearsal.prepare({})
        return rehearsal

    @classmethod
    def on(cls, home: Home) -> "Rehearsal | None":
        folder = home.root / _FOLDER
        return cls(folder) if folder.is_dir() else None

    def prepare(self, results: Mapping[str, StatedResult]) -> None:
        """Forget the calls so far, and state what nodes give from now on."""
        write_atomically(self.folder / "results", _results().dump_json(dict(results)))
        (self.folder / "calls").write_bytes(b"")

    def stated(self, node: str) -> StatedResult | None:
        return _results().validate_json((self.folder / "results").read_bytes()).get(node)

    def stand_in(self, node: Node) -> Node:
        self._append("nodes", node.definition.id)
        return _StandIn(node, self)

    def note(self, result: NodeResult, definition: NodeDefinition | None) -> None:
        """`definition` is None for a node that the agent does not have."""
        now, is_skill = time.monotonic(), definition is None or _is_skill(definition)
        call = RecordedCall(
            node=result.call.node,
            is_skill=is_skill,
            arguments=result.call.arguments if is_skill else {},
            value=result.value if is_skill else None,
            error=result.failure.message if result.failure else None,
            began=now - result.seconds,
            ended=now,
        )
        self._append("calls", call.model_dump_json())

    def calls(self) -> list[RecordedCall]:
        calls = map(RecordedCall.model_validate_json, self._lines("calls"))
        return sorted(calls, key=lambda call: call.began)

    def nodes(self) -> set[str]:
        """Every node that has been granted to an agent on this home."""
        return {line.decode() for line in self._lines("nodes")}

    def _append(self, name: str, line: str) -> None:
        # One write in append mode, since several processes share the file.
        descriptor = os.open(self.folder / name, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        try:
            os.write(descriptor, f"{line}\n".encode())
        finally:
            os.close(descriptor)

    def _lines(self, name: str) -> list[bytes]:
        path = self.folder / name
        return path.read_bytes().splitlines() if path.exists() else []


class _StandIn(Node):
    def __init__(self, node: Node, rehearsal: Rehearsal) -> None:
        self.definition = node.definition
        self._node = node
        self._rehearsal = rehearsal

    async def run(self, arguments: JsonObject, call: Call) -> JsonValue:
        definition = self.definition
        if stated := self._rehearsal.stated(definition.id):
            if stated.error is not None:
                raise NodeError("failed", stated.error)
            return stated.value
        # Even a read-only agent would keep the task, in a home that is not the scratch one.
        if definition.dangerous or _is_granted_agent(definition):
            return placeholder_for(definition.returns or {})
        return await self._node.run(arguments, call)


def _is_skill(definition: NodeDefinition) -> bool:
    is_outside = definition.type in ("command", "http", "mcp", "browser")
    return definition.dangerous or is_outside or _is_granted_agent(definition)


def _is_granted_agent(definition: NodeDefinition) -> bool:
    return definition.type == "agent" and definition.visibility == "public"


def _results() -> TypeAdapter[dict[str, StatedResult]]:
    return TypeAdapter(dict[str, StatedResult])
