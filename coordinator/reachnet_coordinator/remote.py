"""A known agent as a node that keeps track of what it has handed over."""

import asyncio
import math
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import partial

from a2a.types import Message, Task, TaskState

from reachnet.a2a.cards import is_ours
from reachnet.a2a.client import AgentClient
from reachnet.a2a.failures import NotReceived
from reachnet.a2a.peer import Peer
from reachnet.a2a.tasks import has_ended, waiting_of
from reachnet.contracts.asking import Question, Waiting
from reachnet.errors import NodeError, ReachError, UsageError
from reachnet.nodes.agent import AgentNode, Letter, Reply
from reachnet.nodes.context import Call, CallContext
from reachnet.replicas.presence import presence_of
from reachnet.runtime import Runtime
from reachnet.text.phrasebook import Phrasebook
from reachnet_coordinator.handovers import Handovers
from reachnet_coordinator.outlasting import outlasting_restarts
from reachnet_coordinator.registry import KnownAgent
from reachnet_coordinator.terms import Terms

CANCEL_SECONDS = 3

_PHRASES = Phrasebook("reachnet_coordinator.outsiders")


def node_id(name: str) -> str:
    return f"agent:{name}"


def is_tracked(agent: KnownAgent, terms: Terms) -> bool:
    """An agent of this home finds a task again by its key, which spares the usual call a write."""
    return terms.has_stand_in or not agent.local


class RemoteNode(AgentNode):
    def __init__(
        self,
        agent: KnownAgent,
        client: AgentClient,
        locate: Callable[[CallContext], Awaitable[Peer]],
        handovers: Handovers,
        terms: Mapping[tuple[str, str], Terms],
        runtime: Runtime,
    ) -> None:
        """`terms` holds those of each call in flight, by its goal and id."""
        seconds = runtime.settings.limits.agent_seconds
        super().__init__(
            node_id(agent.name),
            client,
            locate,
            description=agent.card.description,
            idempotent=is_ours(agent.card),
            timeout_seconds=seconds + 2 * CANCEL_SECONDS,
        )
        self._agent = agent
        self._handovers = handovers
        self._terms = terms
        self._runtime = runtime
        self._seconds = seconds
        self._sending: set[asyncio.Task[Task]] = set()

    async def perform(self, arguments: Letter, call: Call) -> Reply:
        terms = self._terms[call.context.task, call.id]
        try:
            return await self._perform_in_time(arguments, call, terms)
        except NodeError as error:
            if not await self._gives_up(error, call, terms):
                raise
            for handover in await self._handovers.withdraw(call.context.task, call.id):
                await self._cancel(call, handover.task)
            raise NodeError(error.code, str(error), retry_after=math.inf) from error

    async def _perform_in_time(self, letter: Letter, call: Call, terms: Terms) -> Reply:
        try:
            async with asyncio.timeout(self._seconds):
                attempt = partial(super().perform, letter, call)
                if terms.has_stand_in or not (self._agent.local and self.definition.idempotent):
                    return await attempt()
                presence = partial(presence_of, self._runtime.home, self._agent.name)
                patience = self._runtime.settings.limits.restart_seconds
                return await outlasting_restarts(attempt, presence, patience)
        except TimeoutError:
            key = "timed_out_in_doubt" if terms.has_effects else "timed_out"
            message = call.context.say(key, node=self._agent.name, seconds=self._seconds)
            raise NodeError("timeout", message) from None

    async def _gives_up(self, error: NodeError, call: Call, terms: Terms) -> bool:
        if error.code == "timeout":
            return terms.has_stand_in or not self.definition.idempotent
        if not terms.has_stand_in:
            return False
        # To find the same task again is better than to ask a person whether it ran.
        may_rejoin = terms.has_effects and self.definition.idempotent and error.transient
        return not (may_rejoin and await self._handovers.find(call.context.task, call.id))

    async def send(self, peer: Peer, message: Message, call: Call) -> Task:
        goal = call.context.task
        if not is_tracked(self._agent, self._terms[goal, call.id]):
            return await self._client.call_neighbour(peer, message)
        earlier = await self._handovers.find(goal, call.id)
        if earlier and earlier.task:
            return await self._client.follow(peer, await self._client.get(peer, earlier.task))
        if not earlier:
            await self._handovers.begin(goal, call.id, peer.name)
        # Shielded, since a task whose id we never learn could never be cancelled.
        sending = asyncio.create_task(self._hand_over(peer, message, call, is_first=not earlier))
        self._sending.add(sending)
        sending.add_done_callback(self._forget)
        return await self._client.follow(peer, await asyncio.shield(sending))

    async def _hand_over(self, peer: Peer, message: Message, call: Call, is_first: bool) -> Task:
        goal = call.context.task
        try:
            async with asyncio.timeout(2 * self._seconds):
                task = await self._client.send(peer, message)
        except (NodeError, UsageError) as error:
            is_denied = isinstance(error, NodeError) and error.code == "denied"
            if is_first and (is_denied or isinstance(error, NotReceived | UsageError)):
                await self._handovers.take_back(goal, call.id)
            raise
        if not has_ended(task) and not await self._handovers.acknowledge(goal, call.id, task.id):
            await self._cancel(call, task.id)
        return task

    def _forget(self, sending: asyncio.Task[Task]) -> None:
        self._sending.discard(sending)
        if not sending.cancelled():
            sending.exception()  # Nobody else reads it once the call has been given up.

    async def _cancel(self, call: Call, task_id: str) -> None:
        with suppress(ReachError, TimeoutError):
            async with asyncio.timeout(CANCEL_SECONDS):
                if task_id:
                    await self._client.cancel(await self._locate(call.context), task_id)

    async def conclude(self, peer: Peer, task: Task, call: Call) -> Reply:
        if is_tracked(self._agent, self._terms[call.context.task, call.id]):
            await self._handovers.end(call.context.task, call.id)
        if self._agent.local or task.status.state != TaskState.TASK_STATE_REJECTED:
            return await super().conclude(peer, task, call)
        # Ours say what is wrong with the request. A third party's words need their speaker.
        return self.ended_as("rejected", peer, task)

    def waiting(self, task: Task) -> Waiting:
        waiting = waiting_of(task)
        if self._agent.local or not waiting.approvals:
            return waiting
        # Our receipts count only on this home, and a stranger's requests are not ours to sign.
        prompts = "\n".join(approval.prompt for approval in waiting.approvals)
        text = f"{prompts}\n{_PHRASES.say(waiting.language, 'elsewhere', agent=self._agent.name)}"
        asked = Question(key=f"approval {waiting.approvals[0].id}", text=text, auth=True)
        return Waiting(questions=waiting.questions or [asked])

    def takes_answers(self, task: Task) -> bool:
        return self._agent.local or bool(waiting_of(task).questions)
