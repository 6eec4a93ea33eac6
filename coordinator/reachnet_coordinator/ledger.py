"""Takes a goal's steps within its budget, and keeps account of them."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass

from reachnet.contracts.asking import Waiting
from reachnet.contracts.budget import Budget
from reachnet.contracts.goal import Step, spent_on
from reachnet.errors import InputRequired, RunError, UsageError
from reachnet_coordinator.journal import Delivery, Journal

Work = Callable[[Budget], Awaitable[Delivery]]


class Canceled(RunError):
    """An agent cancelled its task, which ends the goal as cancelled."""


@dataclass(frozen=True)
class Errand:
    id: str
    agent: str
    work: Work
    """Exactly one durable step, which is what makes running several at once safe to replay."""
    may_fail: bool = False
    """Its failure is delivered instead of raised, since another agent may stand in."""


class Ledger:
    def __init__(
        self, budget: Budget, earlier: Mapping[str, Delivery], report: Callable[[list[Step]], None]
    ) -> None:
        self.journal: Journal = {}
        self._budget = budget
        self._earlier = earlier
        self._report = report
        self._seconds = 0.0

    @property
    def steps(self) -> list[Step]:
        return [delivery.step for delivery in self.journal.values()]

    async def run(self, errands: Sequence[Errand]) -> list[Delivery]:
        """Run errands together. A failure or a question among them is raised once all are in."""
        left = self._budget.after(spent_on(self.steps), self._seconds)
        count = len(errands)
        share = Budget(tokens=left.tokens // count, usd=left.usd / count, seconds=left.seconds)
        for errand in errands:
            working = Step(agent=errand.agent, subtask=errand.id, state="working")
            self.journal[errand.id] = Delivery(step=working)
        self._report(self.steps)
        deliveries = await asyncio.gather(*(self._deliver(errand, share) for errand in errands))
        self._seconds += max(delivery.step.seconds for delivery in deliveries)
        _raise_unless_delivered(errands, deliveries)
        return deliveries

    async def _deliver(self, errand: Errand, budget: Budget) -> Delivery:
        delivery = earlier = self._earlier.get(errand.id)
        if delivery is None or delivery.waiting:
            delivery = await errand.work(budget)
        if earlier and earlier.waiting:
            seconds = round(earlier.step.seconds + delivery.step.seconds, 3)
            step = delivery.step.model_copy(update={"seconds": seconds})
            delivery = delivery.model_copy(update={"step": step})
        self.journal[errand.id] = delivery
        if delivery.receipts:
            self._report(self.steps)  # The goal may be cancelled before the others are in.
        return delivery


def _raise_unless_delivered(errands: Sequence[Errand], deliveries: Sequence[Delivery]) -> None:
    # Questions come first: a task that was left waiting could otherwise never be answered.
    if waiting := [delivery.waiting for delivery in deliveries if delivery.waiting]:
        raise InputRequired(sum(waiting, Waiting()))
    for errand, delivery in zip(errands, deliveries, strict=True):
        if not errand.may_fail:
            raise_if_failed(delivery)


def raise_if_failed(delivery: Delivery) -> None:
    if delivery.fault == "canceled":
        raise Canceled(delivery.failure)
    if delivery.failure:
        raise (UsageError if delivery.refused else RunError)(delivery.failure)
