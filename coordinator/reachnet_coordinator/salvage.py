"""What a goal keeps when its caller cancels it: all that it did, and a receipt for each send."""

from collections.abc import Callable, Iterator, Sequence

from a2a.types import Task

from reachnet.a2a.tasks import waiting_of
from reachnet.api.events import approvals_before
from reachnet.contracts.asking import ApprovalRequest, Decision
from reachnet.contracts.delivery import Consignment, DeliveryReceipt, DeliveryState
from reachnet.contracts.goal import GoalResult
from reachnet.text.phrasebook import Phrasebook

_PHRASES = Phrasebook("reachnet.contracts")
_GROWING = ("deliveries", "rulings", "warnings", "gaps", "notices", "skipped")

Decided = Callable[[ApprovalRequest], Decision | None]


def caught_up(paused: GoalResult, progress: GoalResult) -> GoalResult:
    """A resumed goal goes over its earlier steps again, so either may know more."""
    steps = {step.subtask: step for step in paused.steps}
    for step in progress.steps:
        if step.subtask not in steps or steps[step.subtask].state == "input_required":
            steps[step.subtask] = step
    changes: dict[str, object] = {"steps": list(steps.values())}
    for name in _GROWING:
        known = getattr(paused, name)
        changes[name] = known + [each for each in getattr(progress, name) if each not in known]
    return paused.model_copy(update=changes | {"plan": paused.plan or progress.plan})


def approvals_asked(task: Task) -> list[ApprovalRequest]:
    """The latest for each call. Nothing is sent without one, so they cover every delivery."""
    asked = approvals_before(task) + waiting_of(task).approvals
    return list({(each.agent, each.task, each.call): each for each in asked}.values())


def missing_receipts(
    known: Sequence[DeliveryReceipt], asked: Sequence[ApprovalRequest], decided: Decided
) -> Iterator[DeliveryReceipt]:
    unmatched = [(each.channel, each.sha256) for each in known]
    for request in asked:
        consignment = Consignment.of(request.arguments)
        if not consignment or consignment.channel != request.node:
            continue
        keys = ((request.node, consignment.hash), (request.node, ""))
        if found := next((key for key in keys if key in unmatched), None):
            unmatched.remove(found)
            continue
        state, note = _standing(request, decided(request))
        yield DeliveryReceipt(
            channel=consignment.channel,
            state=state,
            kind=consignment.kind,
            destination=consignment.destination,
            sha256=consignment.hash,
            note=_PHRASES.say(request.language, note),
        )


def _standing(request: ApprovalRequest, decision: Decision | None) -> tuple[DeliveryState, str]:
    if decision == "approved":
        return "in_doubt", "canceled_once_approved"
    if request.attempt:
        return "in_doubt", "canceled_unconfirmed"
    return ("rejected", f"approval_{decision}") if decision else ("canceled", "canceled_unapproved")
