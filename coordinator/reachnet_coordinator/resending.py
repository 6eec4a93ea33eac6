"""A goal that only sends an earlier goal's result, exactly as that was published."""

from collections.abc import Sequence

from a2a.types import Task

from reachnet.a2a.tasks import has_ended, result_of
from reachnet.api.events import goal_result
from reachnet.contracts.budget import Budget
from reachnet.errors import UsageError
from reachnet.nodes.context import CallContext
from reachnet_coordinator.delivering import with_deliveries
from reachnet_coordinator.intent import read_intent
from reachnet_coordinator.journal import Briefing, Goal


def resending(
    earlier: Task | None, channels: list[str], context: CallContext, budget: Budget
) -> Goal:
    if earlier is None:
        raise UsageError("No goal has the id to send. `reach goals list` shows yours.")
    if not channels:
        raise UsageError("Name the channels to send it to.")
    if not has_ended(earlier):
        raise UsageError("That goal has not ended. Decide what it waits for, or cancel it.")
    if (result := goal_result(earlier)).report is None:
        raise UsageError("That goal gave no text, so there is nothing to send.")
    return Goal(
        id=context.task,
        text=result.goal,
        user=context.caller.user,
        collections=[],
        files=result_of(earlier).files,
        published=result.report,
        budget=budget,
        answers=context.answers,
        to=channels,
    )


def deliveries_alone(goal: Goal, channels: Sequence[str], sender: str) -> Briefing:
    return Briefing(intent=read_intent(goal.text), plan=with_deliveries(None, channels, sender))
