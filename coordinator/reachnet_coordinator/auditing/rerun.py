"""Takes a goal through the real `Execution` again, with its recorded results in place of agents."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from pydantic import ValidationError

from reachnet.a2a.content import Content
from reachnet.contracts.asking import Question, Waiting
from reachnet.contracts.budget import Budget
from reachnet.contracts.goal import GoalResult, Step
from reachnet.contracts.manuscript import CheckRequest
from reachnet.contracts.ruling import Ruling
from reachnet.contracts.standards import Ground, Standard
from reachnet.contracts.verdict import Verdict
from reachnet.home import COORDINATOR
from reachnet_coordinator.delegation import read
from reachnet_coordinator.execution import Execution
from reachnet_coordinator.journal import Briefing, Delivery, Goal, Journal

Changes = Mapping[str, Standard | None]
"""By id, each standard that is not what it was. None for one that is now off."""


def gist(ruling: Ruling) -> str:
    about = f" on {ruling.agent}" if ruling.agent else ""
    return f"{ruling.decision} by {ruling.standard} ({ruling.kind}{about})"


class Rerun:
    """It stops where a recorded result no longer answers what is asked, and says so in `stop`."""

    def __init__(
        self,
        deliveries: Journal,
        rulings: Sequence[str],
        changes: Changes,
        precedence: list[Ground] | None,
    ) -> None:
        self.stop: str | None = None
        self._deliveries = deliveries
        self._rulings = list(rulings)
        self._changes = changes
        self._precedence = precedence
        self._checked: dict[str, Standard] = {}

    async def run(self, goal: Goal, rework_rounds: int) -> GoalResult:
        self._execution = Execution(goal, {}, self, rework_rounds, lambda _: None)
        return (await self._execution.run()).result

    async def plan(self, goal: Goal, budget: Budget) -> Delivery:
        if (delivery := self._deliveries.get("plan")) is None:
            return self._halt("plan", COORDINATOR, "it has no recorded result")
        if delivery.failure or delivery.waiting:
            return delivery
        briefing = read(delivery, Briefing)
        self._checked = {each.id: each for each in briefing.standards}
        today = {
            "standards": list(filter(None, {**self._checked, **self._changes}.values())),
            "precedence": briefing.precedence if self._precedence is None else self._precedence,
        }
        return delivery.model_copy(
            update={"content": Content.of(briefing.model_copy(update=today))}
        )

    async def dispatch(
        self,
        goal: Goal,
        call_id: str,
        agent: str,
        content: Content,
        budget: Budget,
        *_: object,
        **__: object,
    ) -> Delivery:
        so_far = list(map(gist, self._execution.rulings))
        if so_far != self._rulings[: len(so_far)]:
            return self._halt(call_id, agent, "it follows a ruling that was not made then")
        delivery = self._deliveries.get(call_id)
        if delivery is None or delivery.step.agent != agent:
            return self._halt(call_id, agent, "it has no recorded result")
        with suppress(ValidationError):
            request = CheckRequest.model_validate(content.data)
            if "verdict" not in (content.data or {}):
                return self._rechecked(
                    request, Verdict.model_validate(delivery.content.data), delivery
                )
        return delivery

    def _rechecked(self, request: CheckRequest, verdict: Verdict, delivery: Delivery) -> Delivery:
        """A recorded verdict serves for another severity, but not for another test or draft."""
        step = delivery.step
        for name, now in self._changes.items():
            then = self._checked.get(name)
            if now and (not then or then.model_copy(update={"severity": now.severity}) != now):
                return self._halt(step.subtask, step.agent, f"{name} would have to be checked anew")
        if self._precedence is not None and verdict.manuscript_hash != request.manuscript.hash:
            return self._halt(step.subtask, step.agent, "the manuscript is another")
        severities = {name: now.severity if now else "off" for name, now in self._changes.items()}
        graded = [
            (severities.get(each.standard, severity), each)
            for severity, found in (("error", verdict.failures), ("warning", verdict.warnings))
            for each in found
        ]
        regraded = verdict.model_copy(
            update={
                "failures": [each for severity, each in graded if severity == "error"],
                "warnings": [each for severity, each in graded if severity == "warning"],
            }
        )
        return delivery.model_copy(update={"content": Content.of(regraded)})

    def _halt(self, call_id: str, agent: str, why: str) -> Delivery:
        # A question is what stops an execution with no further ruling.
        self.stop = self.stop or f"The replay stops at the step {call_id}, since {why}."
        step = Step(agent=agent, subtask=call_id, state="input_required")
        return Delivery(step=step, waiting=Waiting(questions=[Question(key=call_id, text=why)]))
