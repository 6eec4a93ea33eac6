"""Goals that went wrong, as the cases that they would make."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import tomli_w
from pydantic import JsonValue

from reachnet.contracts.base import JsonObject, canonical_json
from reachnet.contracts.goal import GoalRequest, GoalResult
from reachnet.skills.results import parse_result
from reachnet.sources.choosing import Location
from reachnet_cli.evaluation.observation import fingerprint_of
from reachnet_cli.evaluation.redacting import safe_text, without_secrets


@dataclass(frozen=True)
class PastGoal:
    result: GoalResult
    request: GoalRequest = field(default_factory=GoalRequest)
    answers: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    complaints: list[str] = field(default_factory=list)
    """Its negative feedback."""

    @property
    def fault(self) -> str:
        """Why it is a draft, if it is one."""
        if self.complaints:
            return f"Feedback: {' / '.join(self.complaints)}"
        return f"Failed: {self.result.reason}" if self.result.state == "failed" else ""

    @property
    def workers(self) -> list[str]:
        acts = self.result.plan.of_kind("act") if self.result.plan else []
        return [subtask.agent for subtask in acts]


def file_for(goal_id: str, folder: Path) -> Path:
    return folder / f"goal-{goal_id[:8]}.toml"


def case_file(
    goals: Sequence[PastGoal],
    agents: Sequence[Path],
    docs: Sequence[Location],
    folder: Path,
    secrets: tuple[str, ...] = (),
) -> str:
    """The last goal as a case in `folder`. Those before it are the conversation that led there."""
    *before, goal = goals
    turns = [turn for each in before for turn in _turns(each, _state_of(each))]
    turns += _turns(goal, _wanted_of(goal))
    case: JsonObject = {"name": f"goal {goal.result.id[:8]}"}
    case |= turns[0] if len(turns) == 1 else {"turns": list(turns)}
    named = {"agent": agents, "docs": docs}
    file: JsonObject = {
        key: [_from(folder, each) for each in places] for key, places in named.items() if places
    }
    safe = without_secrets(file | {"cases": [case]}, secrets)
    assert isinstance(safe, dict)
    remarks = (" ".join(safe_text(text, secrets).split()) for text in _remarks(goal))
    # TOML allows no control character in a comment.
    comments = ["# " + "".join(filter(str.isprintable, text))[:300] for text in remarks]
    return "\n".join([*comments, "", tomli_w.dumps(safe)])


def _turns(goal: PastGoal, expected: JsonObject) -> list[JsonObject]:
    turns: list[JsonObject] = [
        {"input": text, "expect": {"state": "input_required"}}
        for text in (goal.result.goal, *goal.answers)
    ]
    turns[-1] = {"input": turns[-1]["input"], **expected}
    if goal.request.formats:
        turns[0]["formats"] = list(goal.request.formats)
    return turns


def _state_of(goal: PastGoal) -> JsonObject:
    return {"expect": {"state": goal.result.state}, **_refused(goal, "reject")}


def _refused(goal: PastGoal, key: str) -> JsonObject:
    actions = (action for step in goal.result.steps for action in step.actions)
    nodes: list[JsonValue] = [action.node for action in actions if action.state == "rejected"]
    return {key: nodes} if nodes else {}


def _wanted_of(goal: PastGoal) -> JsonObject:
    """A draft fails until the fault is gone. A goal that went well is held to what it did."""
    result = goal.result
    if goal.complaints:
        fingerprint = fingerprint_of(result, goal.files)
        return {"expect": {"state": "completed", "differs_from": fingerprint}}
    if result.state == "failed":
        # A call that a person refused is one that should not have been proposed.
        return {"expect": {"state": "completed"}, **_refused(goal, "must_not_call")}
    sentences = result.report.sentences if result.report else []
    cited = sorted({citation.source for each in sentences for citation in each.citations})
    expect: JsonObject = {"state": result.state} | ({"cites": [*cited]} if cited else {})
    # After an answer, the calls are spread over turns in a way that the result does not tell.
    return {"expect": expect} | ({} if goal.answers else {"steps": _steps_of(result)})


def _steps_of(result: GoalResult) -> JsonValue:
    steps: list[JsonValue] = []
    previous: list[JsonValue] = []
    for action in (action for step in result.steps for action in step.actions):
        arguments = parse_result(action.input)
        if isinstance(arguments, dict) and arguments.keys() != {"turn"}:
            stated = {k: v for k, v in arguments.items() if _is_stated_exactly(k, v)}
            order: JsonObject = {"must_execute_after": previous} if previous else {}
            steps.append({"skill": action.node, "arguments": stated, **order})
            previous = [action.node]
    return steps


def _is_stated_exactly(name: str, value: JsonValue) -> bool:
    """TOML has no null, and a redacted argument would match no call."""
    is_plain = isinstance(value, str | int | float)
    return is_plain and without_secrets({name: value}) == {name: value}


def _remarks(goal: PastGoal) -> list[str]:
    ran = [
        f"It ran {action.node} with {_safe_json(action.input)} ({action.state})."
        for step in goal.result.steps
        for action in step.actions
    ]
    advice = "Say what is right with steps, must_not_call and expect."
    return [f"From goal {goal.result.id}.", *([goal.fault, *ran, advice] if goal.fault else [])]


def _safe_json(text: str) -> str:
    return canonical_json(without_secrets(parse_result(text)))


def _from(folder: Path, place: Location) -> str:
    return os.path.relpath(place, folder.resolve()) if isinstance(place, Path) else place
