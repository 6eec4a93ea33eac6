"""Another A2A agent as a node. Its questions and approvals pass through to our caller."""

from collections.abc import Awaitable, Callable
from typing import Literal

from a2a.types import Message, Role, Task, TaskState

from reachnet.a2a.client import AgentClient
from reachnet.a2a.content import Content
from reachnet.a2a.peer import Peer
from reachnet.a2a.tasks import (
    is_paused,
    new_message,
    result_of,
    state_name,
    status_of,
    usage_of,
    waiting_of,
)
from reachnet.contracts.asking import Answers, Question, Waiting
from reachnet.contracts.base import Contract, sha256
from reachnet.errors import Declined, InputRequired, NodeError, UsageError
from reachnet.nodes.context import Call, CallContext
from reachnet.nodes.definition import NodeDefinition
from reachnet.nodes.function import TypedNode

_MAX_RESULT_BYTES = 64 * 2**20
_LONGEST_REASON = 1_000

Ending = Literal["canceled", "rejected"]


class Letter(Contract):
    content: Content


class Reply(Contract):
    content: Content
    failure: str | None = None
    """Set when the task failed and yet has something to show."""
    ending: Ending | None = None
    """Set when the agent chose to end it so."""


class AgentNode(TypedNode[Letter, Reply]):
    takes = Letter
    gives = Reply

    def __init__(
        self,
        node_id: str,
        client: AgentClient,
        locate: Callable[[CallContext], Awaitable[Peer]],
        *,
        description: str,
        idempotent: bool,
        timeout_seconds: float,
    ) -> None:
        """`locate` runs for each attempt, since an agent that restarts may move."""
        self._client = client
        self._locate = locate
        self.definition = NodeDefinition(
            id=node_id,
            type="agent",
            protocol="a2a",
            visibility="internal",
            description=description,
            idempotent=idempotent,
            timeout_seconds=timeout_seconds,
            max_result_bytes=_MAX_RESULT_BYTES,
        )

    async def perform(self, arguments: Letter, call: Call) -> Reply:
        peer = await self._locate(call.context)
        try:
            task = await self._answer(peer, await self._open(peer, arguments, call), call)
        except UsageError as error:
            raise NodeError("invalid_arguments", str(error)) from error
        if is_paused(task):
            waiting = self.waiting(task)
            questions = [
                each.model_copy(update={"key": _keys(each, task, call)[-1]})
                for each in waiting.questions
            ]
            raise InputRequired(Waiting(questions=questions, approvals=waiting.approvals))
        call.charge(usage_of(task))
        return await self.conclude(peer, task, call)

    async def send(self, peer: Peer, message: Message, call: Call) -> Task:
        """The task that the request opens, once it has ended or paused."""
        return await self._client.call(peer, message)

    def waiting(self, task: Task) -> Waiting:
        """What our caller is asked for a paused task."""
        return waiting_of(task)

    def takes_answers(self, task: Task) -> bool:
        """Whether our caller's words are for the task, and not just a sign to look at it again."""
        return True

    async def conclude(self, peer: Peer, task: Task, call: Call) -> Reply:
        content, status = result_of(task), status_of(task)
        if task.status.state == TaskState.TASK_STATE_COMPLETED:
            return Reply(content=content if task.artifacts else status)
        if task.status.state == TaskState.TASK_STATE_CANCELED:
            return self.ended_as("canceled", peer, task)
        reason = status.text[:_LONGEST_REASON] or _ended(peer, task)
        rejected = task.status.state == TaskState.TASK_STATE_REJECTED
        if task.artifacts:
            return Reply(content=content, failure=reason, ending="rejected" if rejected else None)
        raise Declined("invalid_arguments", reason) if rejected else NodeError("failed", reason)

    def ended_as(self, ending: Ending, peer: Peer, task: Task) -> Reply:
        reason = f"{_ended(peer, task)} {status_of(task).text[:_LONGEST_REASON]}".strip()
        return Reply(content=result_of(task), failure=reason, ending=ending)

    async def _open(self, peer: Peer, letter: Letter, call: Call) -> Task:
        # An answered question names the remote task, so even an agent that knows no idempotency
        # keys is never sent the request twice.
        for key in call.context.answers.texts:
            if key.startswith(f"{call.id}\n"):
                task = await self._client.get(peer, key.split("\n")[1])
                return await self._client.follow(peer, task)
        context = call.context
        key = f"{context.task}:{call.id}"
        message = new_message(letter.content, Role.ROLE_USER, context=context.task, key=key)
        return await self.send(peer, message, call)

    async def _answer(self, peer: Peer, task: Task, call: Call) -> Task:
        """Pass on each answer that we hold for what the task asks, once."""
        passed: set[str] = set()
        while self.takes_answers(task) and (answer := _answer_for(self.waiting(task), task, call)):
            content, key = answer
            if key in passed:
                break
            passed.add(key)
            message = new_message(content, Role.ROLE_USER, task.id, task.context_id, sha256(key))
            task = await self._client.call(peer, message)
        return task


def _ended(peer: Peer, task: Task) -> str:
    return f"{peer.name} ended the task as {state_name(task)}."


def _keys(question: Question, task: Task, call: Call) -> list[str]:
    """Of each time that it has been put to our caller, and last the one that has no answer.

    An agent may ask the same again, as it does while an authorization is still missing.
    """
    keys = [f"{call.id}\n{task.id}\n{question.key}"]
    while keys[-1] in call.context.answers.texts:
        keys.append(f"{keys[0]}\n{len(keys)}")
    return keys


def _answer_for(waiting: Waiting, task: Task, call: Call) -> tuple[Content, str] | None:
    held = call.context.answers
    receipts = {r.hash: held.receipts[r.hash] for r in waiting.approvals if r.hash in held.receipts}
    if receipts:
        return Content.of(Answers(receipts=receipts)), ",".join(receipts)
    answered = _keys(waiting.questions[0], task, call)[:-1] if waiting.questions else []
    return (Content(held.texts[answered[-1]]), answered[-1]) if answered else None
