"""Takes an agent's tasks from message to result, at whichever replica each message arrives."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar
from uuid import uuid4

from a2a.types import Message, Role, Task
from a2a.utils.errors import TaskNotCancelableError, TaskNotFoundError, UnsupportedOperationError

from reachnet.a2a.agent import Agent
from reachnet.a2a.content import Content
from reachnet.a2a.serving import transitions
from reachnet.a2a.serving.admission import TaskLimits
from reachnet.a2a.serving.adoption import Adoption
from reachnet.a2a.serving.ownership import Ownership
from reachnet.a2a.serving.push.courier import Courier
from reachnet.a2a.serving.push.webhook import Webhook
from reachnet.a2a.serving.relay import Relay
from reachnet.a2a.serving.run import Run
from reachnet.a2a.serving.runs import Runs
from reachnet.a2a.serving.store import Outdated, StoredTask, TaskStore
from reachnet.a2a.tasks import (
    IDEMPOTENCY_KEY,
    has_ended,
    is_paused,
    metadata_text,
    new_message,
    state_name,
)
from reachnet.contracts.base import canonical_json, sha256
from reachnet.errors import UsageError
from reachnet.identity.caller import Caller
from reachnet.outbound.policy import OutboundPolicy

_MAX_RACES = 8

T = TypeVar("T")


class Lifecycle:
    """Methods return a `Run` for a task that is working, and the `Task` for one that is not."""

    def __init__(self, agent: Agent) -> None:
        runtime, push = agent.runtime, agent.runtime.settings.push
        self.store = TaskStore(runtime.database, runtime.lease)
        self.push_policy = OutboundPolicy(push.allowed_hosts)
        self.fetches_links = agent.fetches_links
        self._agent = agent
        self._lease = runtime.lease
        self._courier = Courier(self.store.outbox, self.push_policy, push.attempts, runtime.lease)
        self._admission = TaskLimits(runtime.settings.limits)
        self._runs = Runs(agent, self.store)
        self._adoption = Adoption(agent, self.store, self._runs, self._admission)
        self._relay = Relay(self.store, Ownership(runtime), self._runs, self._adoption)
        self.pauses = self._runs.pauses

    async def start(self) -> None:
        self._agent.runtime.executor.effects.allow()
        await self._adoption.adopt()
        self._courier.start()
        self._adopting = asyncio.create_task(self._adoption.keep_adopting())
        self._relaying = self._lease.is_shared and asyncio.create_task(self._relay.keep_relaying())

    def stop_adopting(self) -> None:
        self._adopting.cancel()

    async def drain(self, seconds: float) -> None:
        self.stop_adopting()
        await self._runs.drain(seconds)
        if self._relaying:
            self._relaying.cancel()
        await self._courier.stop(seconds)

    async def receive(
        self, message: Message, caller: Caller, webhook: Webhook | None = None
    ) -> Run | Task:
        key = metadata_text(message.metadata, IDEMPOTENCY_KEY)
        # The id follows from the key, so the primary key de-duplicates, across replicas too.
        task_id = message.task_id or (
            sha256(canonical_json([caller.user, key]))[:32] if key else uuid4().hex
        )
        webhook = webhook and webhook.of_task(task_id)
        take = self._answer if message.task_id else self._open
        return await self._in_turn(task_id, lambda: take(task_id, message, key, caller, webhook))

    async def find(self, task_id: str, caller: Caller) -> Run | Task:
        async with self._runs.lock(task_id):
            return await self._runs.current(await self._require(task_id, caller))

    async def reply(self, message: Message, caller: Caller) -> Message | None:
        if message.task_id or (content := await self._agent.reply(message, caller)) is None:
            return None
        return new_message(content, Role.ROLE_AGENT, context=message.context_id or uuid4().hex)

    async def watch(self, webhook: Webhook, caller: Caller) -> None:
        async with self._runs.lock(webhook.config.task_id):
            await self._require(webhook.config.task_id, caller)
            await self.store.watch(webhook, caller.user)

    async def cancel(self, task_id: str, caller: Caller) -> Task:
        # Shielded, so that a caller who hangs up cannot leave a cancelled task running.
        return await asyncio.shield(self._cancel(task_id, caller))

    async def _cancel(self, task_id: str, caller: Caller) -> Task:
        async def end() -> Task:
            stored = await self._require(task_id, caller)
            if has_ended(stored.task):
                raise TaskNotCancelableError(f"The task is already {state_name(stored.task)}.")
            progress = self._runs.here.get(task_id, stored).progress
            kept = await self._agent.salvage(stored.task, stored.caller, stored.answers, progress)
            canceled = transitions.canceled(stored, kept)
            await self.store.save(replace(canceled, owner=self._lease.id))
            if run := self._runs.here.get(task_id):
                self._runs.let_go(run, canceled.task)
            self.pauses.end(task_id, canceled.task)
            return canceled.task

        task = await self._in_turn(task_id, end)
        await self._adoption.wind_up(task_id, caller.user)
        return task

    async def _in_turn(self, task_id: str, change: Callable[[], Awaitable[T]]) -> T:
        """Make a change, and think again if another replica has changed the task meanwhile."""
        async with self._runs.lock(task_id):
            for _ in range(_MAX_RACES):
                with suppress(Outdated):
                    return await change()
            return await change()

    async def _open(
        self, task_id: str, message: Message, key: str, caller: Caller, webhook: Webhook | None
    ) -> Run | Task:
        opened = transitions.opened(task_id, message, caller)
        # Most keys are new, so the store is asked for one only if it has to be.
        if self._admission.has_room(caller, opened.size, self._runs.here):
            with suppress(Outdated):
                return await self._admit(opened, caller, webhook, is_new=True)
        if key and (earlier := await self.store.load(task_id, caller.user)):
            if not _repeats(message, earlier.task.history[0], caller):
                raise UsageError("That idempotency key was used for another message.")
            return await self._repeated(earlier, webhook)
        return await self._admit(opened, caller, webhook, is_new=True)

    async def _answer(
        self, task_id: str, message: Message, key: str, caller: Caller, webhook: Webhook | None
    ) -> Run | Task:
        stored = await self._require(task_id, caller)
        task = stored.task
        if message.context_id not in ("", task.context_id):
            raise UsageError("The message's contextId is not that of its task.")
        if key and any(metadata_text(m.metadata, IDEMPOTENCY_KEY) == key for m in task.history):
            return await self._repeated(stored, webhook)
        if not is_paused(task):
            raise UnsupportedOperationError(
                f"The task is {state_name(task)} and is asking nothing. "
                "Send a message without a taskId to start another."
            )
        if webhook:
            await self.store.outbox.require_room(webhook)
        answered = transitions.answered(stored, message, self._agent.runtime.verifier)
        return await self._admit(answered, caller, webhook)

    async def _admit(
        self, stored: StoredTask, caller: Caller, webhook: Webhook | None, is_new: bool = False
    ) -> Run:
        with self._admission.place(stored.task.id, caller, stored.size, self._runs.here):
            return await self._runs.start(stored, webhook, is_new=is_new)

    async def _repeated(self, stored: StoredTask, webhook: Webhook | None) -> Run | Task:
        if webhook:
            await self.store.watch(webhook, stored.caller.user)
        return await self._runs.current(stored)

    async def _load(self, task_id: str, caller: Caller) -> StoredTask | None:
        if not self._lease.is_shared and (run := self._runs.here.get(task_id)):
            return run.stored if run.stored.caller.user == caller.user else None
        return await self.store.load(task_id, caller.user)

    async def _require(self, task_id: str, caller: Caller) -> StoredTask:
        stored = await self._load(task_id, caller)
        if stored is None:
            raise TaskNotFoundError
        return stored


def _repeats(message: Message, first: Message, caller: Caller) -> bool:
    """A coordinator that was upgraded in between may spell the same request's data anew."""
    if caller.grant:
        return Content.from_parts(message.parts).text == Content.from_parts(first.parts).text
    return message.parts == first.parts
