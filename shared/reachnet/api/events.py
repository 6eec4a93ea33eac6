"""A goal's task as a result, and as the events that lead to it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal

from a2a.types import Role, Task

from reachnet.a2a.content import Content
from reachnet.a2a.tasks import result_of, state_name, status_of
from reachnet.contracts.asking import ApprovalRequest, Waiting
from reachnet.contracts.base import Contract
from reachnet.contracts.goal import GoalResult, GoalState, Step
from reachnet.errors import UsageError

_STATES: dict[str, GoalState] = {"working": "working", "canceled": "canceled"}


class AcceptedEvent(Contract):
    """The goal is stored, and will finish whatever becomes of its caller."""

    type: Literal["accepted"] = "accepted"
    id: str


class StepEvent(Contract):
    """A step has begun, ended or paused."""

    type: Literal["step"] = "step"
    id: str
    step: Step


class ResultEvent(Contract):
    """The last event: the goal has ended, or waits for a person."""

    type: Literal["result"] = "result"
    id: str
    result: GoalResult


Event = AcceptedEvent | StepEvent | ResultEvent


class GoalEvents:
    """Turns the snapshots of one goal, which repeat and may skip, into each event once."""

    def __init__(
        self, emit: Callable[[Event], None], warn: Callable[[str], None] | None = None
    ) -> None:
        """`warn` hears why the goal is held up."""
        self._emit = emit
        self._warn = warn
        self._reason = ""
        self._seen: set[tuple[str, str, str]] = set()

    def accept(self, task: Task) -> None:
        self._emit(AcceptedEvent(id=task.id))

    def progress(self, status: Content) -> None:
        with suppress(UsageError):
            if result := status.read(GoalResult):
                self._emit_steps(result)
                if self._warn and result.state == "working":
                    if result.reason not in ("", self._reason):
                        self._warn(result.reason)
                    self._reason = result.reason

    def conclude(self, result: GoalResult) -> None:
        self._emit_steps(result)
        self._emit(ResultEvent(id=result.id, result=result))

    def _emit_steps(self, result: GoalResult) -> None:
        for step in result.steps:
            if (key := (step.subtask, step.agent, step.state)) not in self._seen:
                self._seen.add(key)
                self._emit(StepEvent(id=result.id, step=step))


def approvals_before(task: Task) -> list[ApprovalRequest]:
    """Those that it asked for at its earlier pauses, which its history holds."""
    asked: list[ApprovalRequest] = []
    for message in task.history:
        if message.role == Role.ROLE_AGENT:
            with suppress(UsageError):
                asked += (Content.from_parts(message.parts).read(Waiting) or Waiting()).approvals
    return asked


def goal_result(task: Task) -> GoalResult:
    status = status_of(task)
    state = _STATES.get(state_name(task), "failed")
    if data := result_of(task).data or status.data:
        result = GoalResult.model_validate(data)
        # A goal that an earlier release cancelled holds the result of its last pause.
        return result.canceled() if state == "canceled" != result.state else result
    goal = Content.from_parts(task.history[0].parts).text if task.history else ""
    return GoalResult(id=task.id, goal=goal, state=state, reason=status.text)
