"""Sends subtasks to agents, as calls of nodes, each with a grant and an idempotency key."""

import asyncio
import time
from contextlib import suppress
from functools import cached_property, partial

from a2a.types import ListTasksRequest
from pydantic import ValidationError

from reachnet.a2a.cards import is_ours
from reachnet.a2a.client import AgentClient
from reachnet.a2a.content import Content
from reachnet.a2a.peer import Peer
from reachnet.a2a.tasks import has_ended
from reachnet.contracts.action import ActionResult
from reachnet.errors import NodeError, ReachError
from reachnet.identity.caller import Caller, Grant
from reachnet.identity.signing import Signer
from reachnet.nodes.agent import Letter, Reply
from reachnet.nodes.context import CallContext
from reachnet.nodes.pockets import Pocket
from reachnet.nodes.result import NodeFailure, NodeResult, PlannedCall
from reachnet.replicas.presence import presence_of
from reachnet.runtime import Runtime
from reachnet_coordinator.handovers import Handovers
from reachnet_coordinator.journal import Goal
from reachnet_coordinator.outsiders.clearance import Clearance
from reachnet_coordinator.registry import KnownAgent, Registry
from reachnet_coordinator.registry.replicas import Rotation
from reachnet_coordinator.remote import CANCEL_SECONDS, RemoteNode, is_tracked, node_id
from reachnet_coordinator.terms import ROLES, Terms

_ACT = Terms()


class Dispatcher:
    def __init__(self, runtime: Runtime, registry: Registry, client: AgentClient) -> None:
        self._runtime = runtime
        self._registry = registry
        self._client = client
        self._rotation = Rotation(runtime.home)
        self._handovers = Handovers(runtime.database, runtime.lease)
        self._terms: dict[tuple[str, str], Terms] = {}
        self._granted: dict[str, KnownAgent] = {}

    @cached_property
    def signer(self) -> Signer:
        return Signer(self._runtime.home)

    async def send(
        self, call_id: str, name: str, content: Content, context: CallContext, terms: Terms = _ACT
    ) -> Reply:
        agent, started = await self._registry.require(name), time.perf_counter()
        if self._granted.get(name) != agent:
            self._runtime.executor.grant([self._node(agent)])
            self._granted[name] = agent
        call = PlannedCall.of(call_id, node_id(name), Letter(content=content))
        pocketed = await self._needs_pocket(agent, call_id, context, terms)
        self._terms[context.task, call_id] = terms
        try:
            result = await self._runtime.executor.call(call, context, pocketed=pocketed)
        finally:
            self._terms.pop((context.task, call_id), None)
        self._note(agent, result, time.perf_counter() - started)
        if pocketed and (failure := result.failure) and failure.code != "rejected":
            handover = await self._handovers.find(context.task, call_id)
            if not handover and is_tracked(agent, terms):
                # Nothing ran, so it may be tried again.
                await self._runtime.pockets.keep(context.task, call_id, Pocket())
            elif failure.code == "unavailable" and not (handover and handover.task):
                # With no task to follow, waiting for the agent to return would settle nothing.
                raise NodeError("failed", f"{failure.message} It may have taken effect.")
        return Reply.model_validate(result.unwrap())

    async def require_cleared(self, goal: Goal, name: str, terms: Terms) -> None:
        """The plan may be old: a grant can be revoked, or a name taken over, while a goal waits."""
        agent = self._registry.known.get(name)
        if agent and not agent.local and terms.kind in ROLES:
            (await Clearance.of(goal, self._runtime)).require(agent, ROLES[terms.kind])

    async def is_unsent(self, call_id: str, name: str, context: CallContext, terms: Terms) -> bool:
        """Whether it is certain that the agent never took the request."""
        agent = self._registry.known.get(name)
        is_known = agent is None or is_tracked(agent, terms)
        return is_known and not await self._handovers.find(context.task, call_id)

    async def _needs_pocket(
        self, agent: KnownAgent, call_id: str, context: CallContext, terms: Terms
    ) -> bool:
        """A pocket makes the executor ask a person before it repeats what may have been done."""
        # Our agents keep the result under the idempotency key.
        if not terms.has_effects or (is_ours(agent.card) and not terms.in_doubt):
            return False
        handover = await self._handovers.find(context.task, call_id)
        if handover and handover.task and not handover.withdrawn:
            return False  # Its task is followed, and nothing is sent again.
        pockets = self._runtime.pockets
        if terms.in_doubt and not (await pockets.open(context.task, call_id)).attempts:
            await pockets.keep(context.task, call_id, Pocket(attempts=1))
        return True

    def _note(self, agent: KnownAgent, result: NodeResult, seconds: float) -> None:
        failure = result.failure
        told = result.value.get("failure") if isinstance(result.value, dict) else None
        if told and (not agent.local or _has_undelivered(Reply.model_validate(result.value))):
            failure = NodeFailure(code="failed", message=str(told))
        # A person's no, or a request that is at fault, says nothing of the agent.
        excuses = ("rejected", "invalid_arguments") if agent.local else ("rejected",)
        if not (failure and failure.code in excuses):
            self._registry.records.note(agent.name, seconds, failure.message if failure else "")

    def success_rate(self, agent: KnownAgent) -> float:
        is_running = self._registry.is_running(agent)
        return self._registry.records.form_of(agent.name).success_rate if is_running else 0.0

    def peer(self, agent: KnownAgent, caller: Caller) -> Peer:
        self._registry.require_running(agent)
        agent = self._rotation.next_of(agent)
        token = partial(self.signer.grant, caller, agent.name) if agent.local else None
        return Peer(agent.name, agent.url, agent.card, token, agent.credential)

    def on_behalf_of(self, user: str, goal: str) -> Caller:
        """A caller that may see and answer the user's tasks, and read no collection."""
        return Caller(
            user=user, grant=Grant(goal=goal, budget=self._runtime.settings.limits.budget)
        )

    async def cancel(self, goal: str, user: str) -> None:
        agents, caller = await self._registry.agents(), self.on_behalf_of(user, goal)
        targets = {(name, "") for name, agent in agents.items() if agent.local}
        handovers = await self._handovers.withdraw(goal)
        outside = {name for name, agent in agents.items() if not agent.local}
        targets |= {(each.agent, each.task) for each in handovers if each.agent in outside}
        telling = (self._cancel(agents[name], task, goal, caller) for name, task in targets)
        if missed := sorted(filter(None, await asyncio.gather(*telling))):
            raise NodeError("unavailable", f"{', '.join(missed)} could not be told.")

    async def _cancel(self, agent: KnownAgent, task_id: str, goal: str, caller: Caller) -> str:
        """The agent's name, if it is worth telling again."""
        try:
            async with asyncio.timeout(CANCEL_SECONDS):
                await self._end_tasks(self.peer(agent, caller), task_id, goal)
        except TimeoutError:
            return agent.name
        except ReachError as error:
            is_stopped = agent.local and presence_of(self._runtime.home, agent.name) == "stopped"
            if isinstance(error, NodeError) and error.transient and not is_stopped:
                return agent.name
        return ""

    async def _end_tasks(self, peer: Peer, task_id: str, goal: str) -> None:
        """With no id, whichever tasks the agent lists for the goal."""
        if task_id:
            await self._client.cancel(peer, task_id)
            return
        request = ListTasksRequest(context_id=goal, history_length=0)
        async for task in self._client.tasks(peer, request):
            if task.context_id == goal and not has_ended(task):
                await self._client.cancel(peer, task.id)

    def _node(self, agent: KnownAgent) -> RemoteNode:
        async def locate(context: CallContext) -> Peer:
            return self.peer(await self._registry.require(agent.name), context.caller)

        return RemoteNode(agent, self._client, locate, self._handovers, self._terms, self._runtime)


def _has_undelivered(reply: Reply) -> bool:
    with suppress(ValidationError):
        receipts = ActionResult.model_validate(reply.content.data).deliveries
        return any(each.state in ("failed", "in_doubt") for each in receipts)
    return False
