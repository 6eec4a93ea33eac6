"""What one turn did, at any level."""

from dataclasses import dataclass, field

from pydantic import JsonValue

from reachnet.contracts.base import canonical_json, sha256
from reachnet.contracts.goal import GoalResult
from reachnet.nodes.rehearsal import RecordedCall


@dataclass(frozen=True)
class Observation:
    state: str
    text: str = ""
    value: JsonValue = None
    reason: str = ""
    calls: list[RecordedCall] = field(default_factory=list)
    approvals: list[str] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    fingerprint: str = ""
    tokens: int = 0


def fingerprint_of(result: GoalResult, files: list[str]) -> str:
    """The same for two runs that say and do the same, whatever their ids and times."""
    said = [sentence.text for sentence in result.report.sentences] if result.report else []
    done = [f"{each.node}{each.input}" for step in result.steps for each in step.actions]
    return sha256(canonical_json([result.state, *said, *done, *sorted(files)]))[:16]
