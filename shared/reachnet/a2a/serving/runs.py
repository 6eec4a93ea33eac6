"""The tasks that this process is working on. Every change is committed before it is told."""

import asyncio
from contextvars import Context
from dataclasses import replace
from weakref import WeakSet, WeakValueDictionary

from a2a.types import Task
from google.protobuf.message import DecodeError

from reachnet.a2a.agent import Agent
from reachnet.a2a.content import TOO_DEEP
from reachnet.a2a.serving import transitions
from reachnet.a2a.serving.handling import crash, handle
from reachnet.a2a.serving.push.webhook import Webhook
from reachnet.a2a.serving.run import Pauses, Run
from reachnet.a2a.serving.store import Outdated, StoredTask, TaskStore
from reachnet.a2a.tasks import is_settled, state_name
from reachnet.contracts.budget import Usage
from reachnet.errors import RunError, StoreError, StoreUnavailable
from reachnet.nodes.context import CallContext, Meter
from reachnet.telemetry.tasks import task_span

# A task that keeps killing its process must not take the agent down for ever.
MAX_RESTARTS = 20


class Runs:
    """Whoever reads a task in order to change it holds its `lock` until that is done."""

    def __init__(self, agent: Agent, store: TaskStore) -> None:
        self.here: dict[str, Run] = {}
        self.elsewhere: WeakSet[Run] = WeakSet()
        """Those that callers follow here, while another replica works on them or none does."""
        self.pauses = Pauses(agent.runtime.settings.limits.goal_seconds)
        self.neglect = asyncio.Event()
        """Set when the store may hold work that nobody attends to."""
        self.activity = asyncio.Event()
        """Set when a task begins to be run or followed."""
        self._agent = agent
        self._store = store
        self._lease = agent.runtime.lease
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._lease.when_lapsed(self._let_all_go)

    def lock(self, task_id: str) -> asyncio.Lock:
        return self._locks.setdefault(task_id, asyncio.Lock())

    async def current(self, stored: StoredTask) -> Run | Task:
        self.activity.set()
        if is_settled(stored.task):
            return stored.task
        if (run := self.here.get(stored.task.id)) and run.stored.version >= stored.version:
            return run
        if self._lease.is_shared:
            return self._followed(Run(stored))
        return await self.resume(stored)  # The store failed while it ran.

    async def resume(self, stored: StoredTask) -> Run | Task:
        if stored.restarts < MAX_RESTARTS:
            return await self.start(transitions.restarted(stored), notify=False)
        reason = RunError(f"The task was interrupted {MAX_RESTARTS} times. See the agent's log.")
        failed = transitions.ended(stored, reason, Usage())
        await self._store.save(failed)
        return failed.task

    async def start(
        self,
        stored: StoredTask,
        webhook: Webhook | None = None,
        *,
        notify: bool = True,
        is_new: bool = False,
    ) -> Run:
        # Shielded, so that a caller who hangs up cannot leave a stored task with no run.
        return await asyncio.shield(self._save_and_run(stored, webhook, notify, is_new))

    def let_go(self, run: Run, outcome: Task | StoreError | None = None) -> None:
        """Stop its handler. With no outcome, its followers stay for that of its next owner."""
        if self.here.get(run.stored.task.id) is not run:
            return
        del self.here[run.stored.task.id]
        if run.handling is not asyncio.current_task():
            run.handling.cancel()
        if outcome is None:
            self._followed(run)
        else:
            run.finish(outcome)

    async def drain(self, seconds: float) -> None:
        """Let running tasks end. Those that do not are left stored as working, to be resumed."""
        runtime = self._agent.runtime
        if self.here:
            await asyncio.wait([run.handling for run in self.here.values()], timeout=seconds)
        await runtime.executor.effects.finish(runtime.settings.limits.drain_seconds)
        if running := [run.handling for run in self.here.values()]:
            self._let_all_go()
            await asyncio.wait(running, timeout=seconds)

    def _let_all_go(self) -> None:
        for run in list(self.here.values()):
            self.let_go(run)

    def _followed(self, run: Run) -> Run:
        self.elsewhere.add(run)
        return run

    async def _save_and_run(
        self, stored: StoredTask, webhook: Webhook | None, notify: bool, is_new: bool
    ) -> Run:
        run = Run(stored := replace(stored, owner=self._lease.id, progress=None))
        await self._store.save(stored, webhook, notify=notify, is_new=is_new)
        self.activity.set()
        if stored.owner != self._lease.id:
            return self._followed(run)
        if superseded := self.here.get(stored.task.id):
            self.let_go(superseded)
        self.here[stored.task.id] = run
        run.handling = asyncio.create_task(self._carry_out(run), context=Context())
        self.pauses.end(stored.task.id, run)
        return run

    async def _carry_out(self, run: Run) -> None:
        try:
            await self._settle(run)
        except Outdated:
            self.let_go(run)
        except StoreError as error:
            self.let_go(run, error)
            self.neglect.set()

    async def _settle(self, run: Run) -> None:
        stored, runtime = run.stored, self._agent.runtime
        task_id, grant = stored.task.id, stored.caller.grant
        meter = Meter(grant.budget if grant else runtime.settings.limits.budget)
        context = CallContext(task_id, stored.caller, meter, stored.answers)
        with task_span(stored.task, context) as span:
            ending = await handle(self._agent, run, context)
        if isinstance(ending, StoreUnavailable) and stored.restarts < MAX_RESTARTS:
            raise ending
        async with self.lock(task_id):
            if self.here.get(task_id) is not run:
                raise Outdated
            try:
                following = transitions.ended(stored, ending, meter.spent, run.progress)
            except DecodeError:
                reason = RunError(f"The result {TOO_DEEP}")
                following = transitions.ended(stored, reason, meter.spent)
            except (ValueError, TypeError, RecursionError):
                following = transitions.ended(stored, crash(self._agent, task_id), meter.spent)
            await self._store.save(following)
            self.let_go(run, following.task)
        runtime.audit.metrics.note_task(state_name(following.task), span.seconds)
