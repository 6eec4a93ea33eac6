"""Runs goals as DBOS workflows, so that one that was acknowledged outlives the process.

A workflow never waits for a person. It ends at the question, and each answer starts the next
workflow of the goal with the journal of the one before.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress

from dbos import DBOS, SetWorkflowID

from reachnet.a2a.serving.store import TaskStore
from reachnet.a2a.tasks import has_ended
from reachnet.contracts.base import Contract
from reachnet.contracts.goal import GoalResult, Step
from reachnet.errors import RunError, StoreError
from reachnet.runtime import Runtime
from reachnet.telemetry.spans import TRACEPARENT, Span, trace_headers
from reachnet_coordinator.auditing.chronicle import Chronicle
from reachnet_coordinator.auditing.reading import Reading
from reachnet_coordinator.custody import Custody
from reachnet_coordinator.delegation import Steps
from reachnet_coordinator.execution import Execution
from reachnet_coordinator.journal import Goal, Journal, Outcome
from reachnet_coordinator.lull import Lull
from reachnet_coordinator.statements import reuse_statements
from reachnet_coordinator.turns import take_turns
from reachnet_coordinator.workflow_store import WorkflowStore, workflow_id_of

# DBOS recovers only workflows of the same version. Change steps with `DBOS.patch_async` instead.
_APPLICATION_VERSION = "1"
_ONLY_EXECUTOR = "local"
_MAX_THREADS = 8
_POLL_SECONDS = 0.2

Report = Callable[[GoalResult], None]


class Start(Contract):
    goal: Goal
    journal: Journal
    rework_rounds: int
    """Stored, so that a changed setting cannot alter a replay."""
    traceparent: str = ""
    reading: Reading | None = None
    """What the rules of the day made of the goal, for `reach audit replay`."""


class Workflows:
    def __init__(self, runtime: Runtime, steps: Steps) -> None:
        self._runtime = runtime
        self._store = WorkflowStore(runtime.home)
        self.telling = self._store.telling
        self._lull = Lull(self._store.engine)
        self._tasks = TaskStore(runtime.database)
        self._custody = Custody(runtime.lease)
        self._reports: dict[str, Report] = {}

        @DBOS.workflow(name="goal")
        async def pursue(stored: str) -> str:
            start = Start.model_validate_json(stored)
            goal = start.goal
            chronicle = Chronicle(runtime.audit, goal)

            def report(so_far: list[Step]) -> None:
                chronicle.rulings(execution.rulings)
                if follower := self._reports.get(goal.id):
                    follower(execution.progress(so_far))

            execution = Execution(goal, start.journal, steps, start.rework_rounds, report)
            with (
                self._custody.executing(workflow_id_of(goal.id, len(goal.answers))),
                Span("goal", goal.id, parent=start.traceparent, request=goal.text),
            ):
                await self._require_wanted(goal)
                return (await execution.run()).model_dump_json()

        self._pursue = pursue

    def launch(self) -> None:
        """Call it in the running loop, which is where recovered workflows will run."""
        lease = self._runtime.lease
        config = self._store.configured(
            {
                "name": "reachnet",
                "application_version": _APPLICATION_VERSION,
                "executor_id": lease.process if lease.is_shared else _ONLY_EXECUTOR,
                "max_executor_threads": _MAX_THREADS,
                # No workflow waits for a message or an event.
                "notification_listener_polling_interval_sec": 60,
                "enable_otlp": False,
                "log_level": "WARNING",
            }
        )
        dbos = DBOS(config=config)
        # DBOS would write to the terminal, and its messages belong in the process's log.
        logging.getLogger("dbos").handlers.clear()
        logging.getLogger("dbos").propagate = True
        with self._store.explaining():
            DBOS.launch()
        reuse_statements(dbos)
        if not self._runtime.database.shared:
            take_turns(dbos)
        if lease.is_shared:
            self._adopting = asyncio.create_task(self._custody.keep_adopting())

    async def pursue(self, goal: Goal, report: Report) -> Outcome:
        """Start the goal's current workflow, or join it if it has been started before."""
        answers = len(goal.answers)
        chronicle = Chronicle(self._runtime.audit, goal)
        chronicle.opened()
        with self._store.explaining():
            earlier = await self.latest(goal.id, answers - 1)
        start = Start(
            goal=goal,
            journal=earlier.journal if earlier else {},
            rework_rounds=self._runtime.settings.limits.rework_rounds,
            traceparent=trace_headers().get(TRACEPARENT, ""),
            reading=None if answers else Reading.of(goal),
        )
        self._reports[goal.id] = report
        try:
            with self._store.explaining(), self._lull.broken():
                outcome = Outcome.model_validate_json(await self._outcome(start))
            chronicle.ended(outcome.result)
            return outcome
        finally:
            if self._reports.get(goal.id) is report:
                del self._reports[goal.id]

    async def cancel(self, goal_id: str) -> None:
        with self._store.explaining():
            pending = await DBOS.list_workflows_async(
                workflow_id_prefix=workflow_id_of(goal_id),
                status=["PENDING", "ENQUEUED"],
                load_input=False,
                load_output=False,
            )
            for workflow in pending:
                await DBOS.cancel_workflow_async(workflow.workflow_id, cancel_children=True)

    async def _outcome(self, start: Start) -> str:
        workflow_id = workflow_id_of(start.goal.id, len(start.goal.answers))
        with SetWorkflowID(workflow_id):
            handle = await DBOS.start_workflow_async(
                self._pursue, start.model_dump_json(exclude_defaults=True)
            )
        try:
            return await handle.get_result(polling_interval_sec=_POLL_SECONDS)
        except asyncio.CancelledError:
            if (task := asyncio.current_task()) and task.cancelling():
                raise
        # Only that execution was cancelled, and another takes its place.
        handle = await DBOS.retrieve_workflow_async(workflow_id)
        return await handle.get_result(polling_interval_sec=_POLL_SECONDS)

    async def _require_wanted(self, goal: Goal) -> None:
        """A recovered workflow may be that of a goal which was cancelled just as it began."""
        with suppress(StoreError):
            stored = goal.id not in self._reports and await self._tasks.load(goal.id, goal.user)
            if stored and has_ended(stored.task):
                raise RunError("The goal has ended.")

    async def latest(self, goal_id: str, answers: int) -> Outcome | None:
        """The outcome of the latest workflow that had at most this many answers."""
        # One message can carry several receipts, so numbers may be missing.
        for number in range(answers, -1, -1):
            status = await DBOS.get_workflow_status_async(workflow_id_of(goal_id, number))
            if status and status.output:
                return Outcome.model_validate_json(status.output)
        return None
