"""Records a goal, its rulings and its outcomes: each once, however often the goal resumes."""

from collections.abc import Sequence

from reachnet.audit.log import AuditLog
from reachnet.contracts.base import JsonObject
from reachnet.contracts.delivery import DeliveryReceipt
from reachnet.contracts.goal import GoalResult, spent_on
from reachnet.contracts.ruling import Ruling
from reachnet_coordinator.journal import Goal

_TERMS = {"collections", "web", "report_only", "formats", "standards", "agents", "to", "budget"}


class Chronicle:
    def __init__(self, audit: AuditLog, goal: Goal) -> None:
        self._audit = audit
        self._goal = goal
        self._recorded = 0

    def opened(self) -> None:
        terms = self._goal.model_dump(mode="json", include=_TERMS, exclude_defaults=True)
        if self._goal.files:
            terms["files"] = [file.name for file in self._goal.files]
        self._write("goal", {"arguments": terms}, "opened")

    def rulings(self, so_far: Sequence[Ruling]) -> None:
        for number, ruling in enumerate(so_far[self._recorded :], start=self._recorded):
            fields: JsonObject = {
                **ruling.model_dump(exclude={"agent"}),
                "author": ruling.agent,
                "arguments": {"kind": ruling.kind, "standard": ruling.standard},
                "result": ruling.decision,
            }
            self._write("ruling", fields, f"{number}:{ruling.standard}:{ruling.decision}")
        self._recorded = len(so_far)

    def ended(self, result: GoalResult) -> None:
        """With a result, or at a question."""
        self.rulings(result.rulings)
        spent = spent_on(result.steps)
        fields: JsonObject = {
            "result": {"state": result.state, "degraded": result.degraded},
            "reason": result.reason,
            "tokens": spent.tokens,
            "usd": spent.usd,
        }
        if result.deliveries:
            fields["deliveries"] = [each.model_dump(mode="json") for each in result.deliveries]
        self._write("outcome", fields, str(len(self._goal.answers)))

    def _write(self, event: str, fields: JsonObject, once: str) -> None:
        goal = self._goal
        shared = {**_parties(goal.id, goal.user), "request": goal.text}
        self._audit.write(event, goal.id, shared | fields, once)


def record_cancellation(
    audit: AuditLog, goal: str, user: str, deliveries: Sequence[DeliveryReceipt] = ()
) -> None:
    fields: JsonObject = {**_parties(goal, user), "result": {"state": "canceled"}}
    if deliveries:
        fields["deliveries"] = [each.model_dump(mode="json") for each in deliveries]
    audit.write("outcome", goal, fields, once="canceled")


def _parties(goal: str, user: str) -> JsonObject:
    return {"task": goal, "user": user, "caller": user}
