"""Hands subtasks to agents, and on to their stand-ins, and reads what they deliver."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol, TypeVar

from pydantic import BaseModel, ValidationError

from reachnet.a2a.content import Content
from reachnet.contracts.base import explain
from reachnet.contracts.budget import Budget
from reachnet.contracts.evidence import MAX_REPLY_CHARACTERS
from reachnet.contracts.plan import Kind, Subtask
from reachnet.contracts.ruling import Ruling
from reachnet.errors import RunError
from reachnet.models.parsing import without_thinking
from reachnet.text.decoding import decode
from reachnet_coordinator.journal import Delivery, Goal
from reachnet_coordinator.ledger import Errand, Ledger, raise_if_failed
from reachnet_coordinator.remote import node_id
from reachnet_coordinator.terms import Terms

ModelT = TypeVar("ModelT", bound=BaseModel)


class Steps(Protocol):
    async def plan(self, goal: Goal, budget: Budget) -> Delivery: ...

    async def dispatch(
        self, goal: Goal, call_id: str, agent: str, content: Content, budget: Budget, terms: Terms
    ) -> Delivery: ...


@dataclass(frozen=True)
class _Relay:
    """A piece of work, and the agents that it has yet to be offered to."""

    subtask: Subtask
    content: Content
    agents: Sequence[str]
    after: str = ""
    """The agent that may have carried it out before it failed."""


class Delegation:
    def __init__(self, goal: Goal, steps: Steps, ledger: Ledger, rulings: list[Ruling]) -> None:
        """Each ruling is added to `rulings` as it is made, so that a failed goal has them too."""
        self.goal = goal
        self.rulings = rulings
        self._steps = steps
        self._ledger = ledger
        self._calls: dict[str, int] = {}
        self._relays: dict[str, _Relay] = {}
        self._passed_over: set[tuple[Kind, str]] = set()

    def errand(
        self,
        subtask: Subtask,
        content: Content,
        agent: str = "",
        may_fail: bool = False,
        has_stand_in: bool = False,
    ) -> Errand:
        """For this agent alone. With none, for the subtask's own, and then for its reserves."""
        if agent:
            return self._errand(
                subtask, content, agent, may_fail, Terms(subtask.kind, has_stand_in)
            )
        agents = (subtask.agent, *subtask.reserves)
        left = [name for name in agents if (subtask.kind, name) not in self._passed_over]
        return self._relayed(_Relay(subtask, content, left), may_fail)

    async def run(self, errands: Sequence[Errand]) -> list[Delivery]:
        """Stand-ins go in rounds, and never as each failure comes in, so that a replay agrees."""
        due, delivered = dict(enumerate(errands)), dict[int, Delivery]()
        while due:
            round_ = [replace(e, may_fail=e.may_fail or e.id in self._relays) for e in due.values()]
            delivered |= zip(due, await self._ledger.run(round_), strict=True)
            stand_ins = {place: self._stand_in(due[place], delivered[place]) for place in due}
            due = {place: errand for place, errand in stand_ins.items() if errand}
        for place, errand in enumerate(errands):
            if not errand.may_fail:
                raise_if_failed(delivered[place])
        return list(delivered.values())

    def latest(self, subtask_id: str) -> Delivery | None:
        """From the last agent that was given the subtask."""
        return self._ledger.journal.get(self._call_id(subtask_id))

    def _stand_in(self, errand: Errand, delivery: Delivery) -> Errand | None:
        relay = self._relays.pop(errand.id, None)
        if not relay or delivery.fault not in ("unsent", "broke"):
            return None
        if relay.subtask.kind != "act":
            self._passed_over.add((relay.subtask.kind, errand.agent))
        elif delivery.fault == "broke":
            relay = replace(relay, after=errand.agent)
        sequel = "is offered it, if a person approves" if relay.after else "takes over"
        self.rulings.append(undelivered(errand.agent, delivery.failure, relay.agents[0], sequel))
        return self._relayed(relay, errand.may_fail)

    def _relayed(self, relay: _Relay, may_fail: bool) -> Errand:
        agent, *rest = relay.agents
        terms = Terms(relay.subtask.kind, bool(rest), bool(relay.after))
        errand = self._errand(relay.subtask, relay.content, agent, may_fail, terms)
        if relay.after:
            errand = replace(errand, work=partial(_naming, relay.after, errand))
        if rest:
            self._relays[errand.id] = replace(relay, agents=rest)
        return errand

    def _errand(
        self, subtask: Subtask, content: Content, agent: str, may_fail: bool, terms: Terms
    ) -> Errand:
        self._calls[subtask.id] = self._calls.get(subtask.id, 0) + 1
        call_id = self._call_id(subtask.id)
        work = partial(self._steps.dispatch, self.goal, call_id, agent, content, terms=terms)
        return Errand(call_id, agent, work, may_fail)

    def _call_id(self, subtask_id: str) -> str:
        """It counts the subtask's calls. They are made in a fixed order, so a replay agrees."""
        count = self._calls.get(subtask_id, 0)
        return f"{subtask_id}.{count}" if count > 1 else subtask_id


async def _naming(failed: str, errand: Errand, budget: Budget) -> Delivery:
    """Whoever approves a stand-in must know whose work to look at."""
    delivery = await errand.work(budget)
    if not (waiting := delivery.waiting):
        return delivery
    approvals = [
        each.model_copy(update={"after": failed}) if each.node == node_id(errand.agent) else each
        for each in waiting.approvals
    ]
    named = waiting.model_copy(update={"approvals": approvals})
    return delivery.model_copy(update={"waiting": named})


def undelivered(
    agent: str, reason: str | None, successor: str = "another agent's work", how: str = "stands in"
) -> Ruling:
    return Ruling(
        kind="candidates",
        standard="work_delivered",
        decision="reassign",
        reason=f"{agent} delivered nothing usable, so {successor} {how}. {reason}",
        agent=agent,
    )


def read(delivery: Delivery, model: type[ModelT]) -> ModelT:
    raise_if_failed(delivery)
    try:
        return model.model_validate(delivery.content.data)
    except ValidationError as error:
        problem = f"{delivery.step.agent} did not return a {model.__name__}: {explain(error)}."
        raise RunError(problem) from error


def words_in(delivery: Delivery) -> str:
    """What an agent that speaks only text has delivered, be it as a text file."""
    raise_if_failed(delivery)
    agent, content = delivery.step.agent, delivery.content
    files = (file for file in content.files if file.media_type.startswith("text/"))
    text = "\n\n".join([decode(file.content, agent) for file in files] or [content.text])
    if not (words := without_thinking(text)):
        raise RunError(f"{agent} returned no text.")
    if len(words) > MAX_REPLY_CHARACTERS:
        raise RunError(f"{agent}'s reply is over {MAX_REPLY_CHARACTERS:,} characters.")
    return words
