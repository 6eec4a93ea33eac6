"""A goal's deliveries: one subtask for each channel that it names, after all its other work."""

from collections.abc import Sequence

from reachnet.a2a.content import Content, File
from reachnet.contracts.delivery import DeliveryReceipt, DeliveryRequest
from reachnet.contracts.plan import Plan, Subtask
from reachnet.contracts.report import Report
from reachnet.errors import RunError
from reachnet.text.phrasebook import spoken_language
from reachnet_coordinator.delegation import Delegation
from reachnet_coordinator.journal import Journal


def with_deliveries(plan: Plan | None, channels: Sequence[str], agent: str) -> Plan:
    needs = [each.id for each in plan.of_kind("publish") or plan.of_kind("act")] if plan else []
    deliveries = [
        Subtask(
            id=f"deliver-{name}" if name.isascii() else f"deliver_{number}",
            kind="deliver",
            agent=agent,
            instruction=name,
            needs=needs,
        )
        for number, name in enumerate(channels, 1)
    ]
    return Plan(subtasks=[*plan.subtasks, *deliveries] if plan else deliveries)


async def deliver(
    plan: Plan, report: Report | None, files: Sequence[File], delegation: Delegation
) -> None:
    """Each is decided and sent on its own. Raises `RunError` once all are in, unless all went."""
    if not (subtasks := plan.of_kind("deliver")):
        return
    if report is None:
        raise RunError("The goal gave no text, so there is nothing to send.")
    goal, errands = delegation.goal.text, []
    for subtask in subtasks:
        request = DeliveryRequest(
            channels=[subtask.instruction],
            markdown=report.markdown,
            subject=goal,
            language=spoken_language(goal),
        )
        content = Content.of(request, files=files)
        errands.append(delegation.errand(subtask, content, subtask.agent, may_fail=True))
    if failures := [each.failure for each in await delegation.run(errands) if each.failure]:
        raise RunError("\n".join(failures))


def receipts_in(journal: Journal, plan: Plan) -> list[DeliveryReceipt]:
    """Those of this home's agents. A third party's word that it sent something is no receipt."""
    outsiders = {name for subtask in plan.subtasks for name in subtask.outsiders}
    channels = {subtask.id: subtask.instruction for subtask in plan.of_kind("deliver")}
    receipts: list[DeliveryReceipt] = []
    for name, delivery in journal.items():
        if delivery.step.agent not in outsiders:
            receipts += delivery.receipts
        if name in channels and delivery.failure and not delivery.receipts:
            receipts.append(
                DeliveryReceipt(
                    channel=channels[name],
                    state="failed" if delivery.fault == "unsent" else "in_doubt",
                    note=delivery.failure,
                )
            )
    return receipts
