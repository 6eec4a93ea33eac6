"""Takes an agent's tasks from message to result. Every change is committed before it is told."""

import asyncio
from contextvars import Context
from dataclasses import replace
from uuid import uuid4
from weakref import WeakValueDictionary

from a2a.types import Message, Role, Task, TaskState
from a2a.utils.errors import TaskNotCancelableError, TaskNotFoundError, UnsupportedOperationError

from reachnet.a2a.agent import Agent
from reachnet.a2a.serving import transitions
from reachnet.a2a.serving.admission import TaskLimits
from reachnet.a2a.serving.handling import crash, handle
from reachnet.a2a.serving.push.courier import Courier
from reachnet.a2a.serving.push.webhook import Webhook
from reachnet.a2a.serving.run import Pauses, Run
from reachnet.a2a.serving.store import StoredTask, TaskStore
from reachnet.a2a.tasks import (
    IDEMPOTENCY_KEY,
    has_ended,
    is_paused,
    is_settled,
    metadata_text,
    new_message,
    state_name,
)
from reachnet.contracts.base import canonical_json, sha256
from reachnet.contracts.budget import Usage
from reachnet.errors import RunError, StoreError, UsageError
from reachnet.identity.caller import Caller
from reachnet.nodes.context import CallContext, Meter
from reachnet.outbound.policy import OutboundPolicy
from reachnet.telemetry.tasks import task_span

# A task that keeps killing its process must not take the agent down for ever.
MAX_RESTARTS = 20


class Lifecycle:
    """Methods return a `Run` for a task that is working, and the `Task` for one that is not."""

    def __init__(self, agent: Agent) -> None:
        self.store = TaskStore(agent.runtime.database)
        push = agent.runtime.settings.push
        self.push_policy = OutboundPolicy(push.allowed_hosts)
        self._courier = Courier(self.store.outbox, self.push_policy, push.attempts)
        self.fetches_links = agent.fetches_links
        self._agent = agent
        self._metrics = agent.runtime.audit.metrics
        self._limits = agent.runtime.settings.limits
        self._admission = TaskLimits(self._limits)
        self._runs: dict[str, Run] = {}
        self.pauses = Pauses(self._limits.goal_seconds)
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def resume_unfinished(self) -> None:
        await asyncio.gather(*map(self._resume, await self.store.unfinished()))
        self._courier.start()

    async def drain(self, seconds: float) -> None:
        """Let running tasks end. Those that do not are left stored as working, to be resumed."""
        if running := [run.handling for run in self._runs.values()]:
            _, unfinished = await asyncio.wait(running, timeout=seconds)
            for handling in unfinished:
                handling.cancel()
            await asyncio.wait(running, timeout=seconds)
        await self._courier.stop(seconds)

    async def receive(
        self, message: Message, caller: Caller, webhook: Webhook | None = None
    ) -> Run | Task:
        if message.task_id:
            return await self._answer(message, caller, webhook and webhook.of_task(message.task_id))
        key = metadata_text(message.metadata, IDEMPOTENCY_KEY)
        # The id follows from the key, so the primary key de-duplicates, across restarts too.
        task_id = sha256(canonical_json([caller.user, key]))[:32] if key else uuid4().hex
        webhook = webhook and webhook.of_task(task_id)
        async with self._lock(task_id):
            if key and (earlier := await self._load(task_id, caller)):
                if earlier.task.history[0].parts != message.parts:
                    raise UsageError("That idempotency key was used for another message.")
                return await self._repeated(earlier, webhook)
            with self._admission.place(task_id, caller, self._runs):
                return await self._start(transitions.opened(task_id, message, caller), webhook)

    async def find(self, task_id: str, caller: Caller) -> Run | Task:
        async with self._lock(task_id):
            return await self._current(await self._require(task_id, caller))

    async def reply(self, message: Message, caller: Caller) -> Message | None:
        if message.task_id or (content := await self._agent.reply(message, caller)) is None:
            return None
        return new_message(content, Role.ROLE_AGENT, context=message.context_id or uuid4().hex)

    async def watch(self, webhook: Webhook, caller: Caller) -> None:
        async with self._lock(webhook.config.task_id):
            stored = await self._require(webhook.config.task_id, caller)
            await self.store.outbox.add(webhook, stored.task, caller.user)

    async def cancel(self, task_id: str, caller: Caller) -> Task:
        async with self._lock(task_id):
            stored = await self._require(task_id, caller)
            if has_ended(stored.task):
                raise TaskNotCancelableError(f"The task is already {state_name(stored.task)}.")
            canceled = transitions.moved(stored, TaskState.TASK_STATE_CANCELED)
            await self.store.save(canceled)
            if run := self._runs.pop(task_id, None):
                run.handling.cancel()
                run.finish(canceled.task)
            self.pauses.end(task_id, canceled.task)
        await self._agent.cancel(task_id, caller.user)
        return canceled.task

    async def _answer(
        self, message: Message, caller: Caller, webhook: Webhook | None
    ) -> Run | Task:
        async with self._lock(message.task_id):
            stored = await self._require(message.task_id, caller)
            task = stored.task
            if message.context_id not in ("", task.context_id):
                raise UsageError("The message's contextId is not that of its task.")
            key = metadata_text(message.metadata, IDEMPOTENCY_KEY)
            if key and any(metadata_text(m.metadata, IDEMPOTENCY_KEY) == key for m in task.history):
                return await self._repeated(stored, webhook)
            if not is_paused(task):
                raise UnsupportedOperationError(
                    f"The task is {state_name(task)} and is asking nothing. "
                    "Send a message without a taskId to start another."
                )
            if webhook:
                await self.store.outbox.require_room(webhook)
            verifier = self._agent.runtime.verifier
            return await self._start(transitions.answered(stored, message, verifier), webhook)

    async def _repeated(self, stored: StoredTask, webhook: Webhook | None) -> Run | Task:
        if webhook:
            await self.store.outbox.add(webhook, stored.task, stored.caller.user)
        return await self._current(stored)

    async def _current(self, stored: StoredTask) -> Run | Task:
        if is_settled(stored.task):
            return stored.task
        # Working with no run: the store failed when its result was to be saved.
        return self._runs.get(stored.task.id) or await self._resume(stored)

    async def _resume(self, stored: StoredTask) -> Run | Task:
        if stored.restarts < MAX_RESTARTS:
            return await self._start(replace(stored, restarts=stored.restarts + 1), notify=False)
        reason = RunError(f"The task was interrupted {MAX_RESTARTS} times. See the agent's log.")
        failed = transitions.ended(stored, reason, Usage())
        await self.store.save(failed)
        return failed.task

    async def _start(
        self, stored: StoredTask, webhook: Webhook | None = None, *, notify: bool = True
    ) -> Run:
        # Shielded, so that a caller who hangs up cannot leave a stored task with no run.
        return await asyncio.shield(self._save_and_run(stored, webhook, notify))

    async def _save_and_run(self, stored: StoredTask, webhook: Webhook | None, notify: bool) -> Run:
        await self.store.save(stored, webhook, notify=notify)
        run = self._runs[stored.task.id] = Run(stored)
        run.handling = asyncio.create_task(self._carry_out(run), context=Context())
        self.pauses.end(stored.task.id, run)
        return run

    async def _carry_out(self, run: Run) -> None:
        stored, task_id = run.stored, run.stored.task.id
        meter = Meter(stored.caller.grant.budget if stored.caller.grant else self._limits.budget)
        context = CallContext(task_id, stored.caller, meter, stored.answers)
        with task_span(stored.task, context) as span:
            ending = await handle(self._agent, run, context)
        async with self._lock(task_id):
            if self._runs.get(task_id) is not run:
                return
            try:
                following = transitions.ended(stored, ending, meter.spent, run.progress)
            except (ValueError, TypeError):
                following = transitions.ended(stored, crash(self._agent, task_id), meter.spent)
            try:
                await self.store.save(following)
                run.finish(following.task)
                self._metrics.note_task(state_name(following.task), span.seconds)
            except StoreError as error:
                run.finish(error)
            del self._runs[task_id]

    async def _load(self, task_id: str, caller: Caller) -> StoredTask | None:
        if run := self._runs.get(task_id):
            return run.stored if run.stored.caller.user == caller.user else None
        return await self.store.load(task_id, caller.user)

    async def _require(self, task_id: str, caller: Caller) -> StoredTask:
        stored = await self._load(task_id, caller)
        if stored is None:
            raise TaskNotFoundError
        return stored

    def _lock(self, task_id: str) -> asyncio.Lock:
        return self._locks.setdefault(task_id, asyncio.Lock())
