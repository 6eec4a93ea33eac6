"""Users' goals in a row, through the coordinator's memory and follow-up routing, in one process."""

import json
import tomllib
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from reachnet.a2a.agent import Agent
from reachnet.a2a.cards import served_card
from reachnet.a2a.client import AgentClient
from reachnet.a2a.content import Content
from reachnet.contracts.asking import Answers
from reachnet.contracts.goal import GoalResult, Step
from reachnet.identity.caller import Caller, Grant
from reachnet.memory.scenes import scene_of
from reachnet.runtime import Runtime
from reachnet_coordinator.dispatch import Dispatcher
from reachnet_coordinator.journal import Goal
from reachnet_coordinator.memory.service import Memories
from reachnet_coordinator.planner import Planner
from reachnet_coordinator.registry import KnownAgent, Registry
from tests.support.tasks import new_context
from tests.support.workers import Conversation

ORDER = "ORD-2024-0815"
CASES = Path(__file__).parents[1] / "coordinator" / "follow_ups.toml"


def cases_in(file: Path) -> list[list[str]]:
    return tomllib.loads(file.read_text("utf-8"))["cases"]


def calls_of(task: Conversation) -> list[tuple[str, dict]]:
    """What waits for approval, or else what ran."""
    if task.reply is None:
        return [(each.node, json.loads(each.arguments)) for each in task.waiting.approvals]
    return list(zip(task.nodes, task.inputs, strict=True))


class Office:
    def __init__(self, runtime: Runtime, *workers: Agent) -> None:
        client = AgentClient()
        self.memories = Memories(runtime)
        self.registry = Registry(runtime, client)
        dispatcher = Dispatcher(runtime, self.registry, client)
        self.planner = Planner(runtime, self.registry, dispatcher, self.memories)
        self._runtime = runtime
        self._workers = {worker.runtime.name: worker for worker in workers}

    async def open(self) -> "Office":
        for name, worker in self._workers.items():
            card = served_card(worker.card, "", None, None)
            await self.registry.keep(KnownAgent(name, "", True, card))
        return self

    def goal(self, text: str, user: str = "ana", conversation: str = "") -> Goal:
        return Goal(
            id=uuid4().hex,
            text=text,
            user=user,
            conversation=conversation or uuid4().hex,
            collections=[],
            files=[],
            budget=self._runtime.settings.limits.budget,
            answers=Answers(),
        )

    async def worker_for(self, goal: Goal) -> str | None:
        agents, context = list(self.registry.known.values()), new_context(Caller(user=goal.user))
        return await self.planner.follow_ups.worker_for(goal, agents, context)

    async def run(self, text: str, *answers: str, to: str = "", **who: str) -> Conversation:
        """Routes a follow-up, or sends the goal `to` a worker. Every approval is given."""
        goal = self.goal(text, **who)
        name = to or await self.worker_for(goal)
        assert name, f"{text!r} was not taken for a follow-up"
        context = new_context(Caller(user=goal.user, grant=Grant(goal=goal.id, budget=goal.budget)))
        content = await self.planner.follow_ups.with_scenes(Content(text), goal, name, context)
        task = Conversation(self._workers[name], content)
        task.context, left = replace(context, task=uuid4().hex), list(answers)
        await task.run()
        while task.waiting.approvals or (task.waiting.questions and left):
            await (task.decide() if task.waiting.approvals else task.answer(left.pop(0)))
        if task.reply:
            step = Step(agent=name, subtask="act", state="completed", scene=task.result.scene)
            await self.keep(goal, step)
        return task

    async def keep(self, goal: Goal, *steps: Step) -> None:
        result = GoalResult(id=goal.id, goal=goal.text, state="completed", steps=list(steps))
        context = new_context(Caller(user=goal.user))
        await self.memories.nodes.remember(scene_of(result, goal.conversation), context)

    async def misses(self, case: list[str], user: str) -> list[str]:
        """The turns of a three-turn case that did not make exactly the one right call."""
        *turns, address = case
        wanted = [
            ("order_status", {"order_id": ORDER, "region": "east_china"}),
            ("change_address", {"order_id": ORDER, "address": address}),
            ("refund_order", {"order_id": ORDER}),
        ]
        missed = []
        for text, call in zip(turns, wanted, strict=True):
            is_first = call is wanted[0]
            if not is_first and not await self.worker_for(self.goal(text, user)):
                missed.append(f"{text}: no follow-up")
                continue
            to, answers = ("order-assistant", ["east china"]) if is_first else ("", [])
            task = await self.run(text, *answers, to=to, user=user)
            made = [(n, {k: v for k, v in a.items() if k != "reason"}) for n, a in calls_of(task)]
            if made != [call] or not isinstance(task.reply, Content):
                missed.append(f"{text}: {made or task.waiting.prompt[:80]}")
        return missed
