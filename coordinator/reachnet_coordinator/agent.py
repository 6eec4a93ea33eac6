"""The coordinator as an A2A agent: a message is a goal, and its task is the goal's record."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from a2a.types import Task
from starlette.routing import BaseRoute

from reachnet.a2a.agent import Agent, Assignment, Failed
from reachnet.a2a.cards import built_in_card, served_card
from reachnet.a2a.client import AgentClient
from reachnet.a2a.content import Content
from reachnet.a2a.serving.store import TaskStore
from reachnet.a2a.tasks import result_of
from reachnet.api.events import goal_result
from reachnet.contracts.asking import Answers, ApprovalRequest, Decision
from reachnet.contracts.goal import GoalRequest, GoalResult
from reachnet.errors import InputRequired, ReachError
from reachnet.home import COORDINATOR
from reachnet.identity.caller import Caller
from reachnet.nodes.context import CallContext, Meter
from reachnet.runtime import Runtime
from reachnet_coordinator.approvals.desk import ApprovalDesk
from reachnet_coordinator.approvals.routes import approval_routes
from reachnet_coordinator.auditing.chronicle import record_cancellation
from reachnet_coordinator.auditing.routes import audit_routes
from reachnet_coordinator.collection_routes import collection_routes
from reachnet_coordinator.console.door import console_routes
from reachnet_coordinator.conversation import Conversations
from reachnet_coordinator.dispatch import Dispatcher
from reachnet_coordinator.gateway import gateway_routes
from reachnet_coordinator.listing import listing_route
from reachnet_coordinator.memory.routes import MemoryRoutes
from reachnet_coordinator.memory.service import Memories
from reachnet_coordinator.planner import Planner
from reachnet_coordinator.registry import KnownAgent, Registry
from reachnet_coordinator.registry.folder import read_folder
from reachnet_coordinator.registry.registrar import Registrar
from reachnet_coordinator.registry.routes import AgentRoutes
from reachnet_coordinator.salvage import approvals_asked, caught_up, missing_receipts
from reachnet_coordinator.steps import DurableSteps
from reachnet_coordinator.tokens import TokenRoutes
from reachnet_coordinator.workflow import Workflows

_SALVAGE_SECONDS = 5


class Coordinator(Agent):
    card = built_in_card(COORDINATOR)
    fetches_links = True
    accepts = GoalRequest
    returns = GoalResult

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self._client = client = AgentClient()
        url = runtime.home.address(COORDINATOR) or ""
        itself = KnownAgent(COORDINATOR, url, True, served_card(self.card, url, None, None))
        self._registry = Registry(runtime, client)
        self._registrar = Registrar(runtime, self._registry, client)
        self._cards = runtime.settings.registry.cards
        self._dispatcher = Dispatcher(runtime, self._registry, client)
        self._desk = ApprovalDesk(runtime, itself, self._registry, self._dispatcher, client)
        self._memories = Memories(runtime)
        self._tasks = TaskStore(runtime.database)
        self._conversations = Conversations(runtime)
        planner = Planner(runtime, self._registry, self._dispatcher, self._memories)
        self._workflows = Workflows(runtime, DurableSteps(planner, self._dispatcher))

    def routes(self) -> Sequence[BaseRoute]:
        return [
            *AgentRoutes(self._registry, self._registrar, self._client, self._cards).all(),
            *collection_routes(self.runtime.collections),
            *MemoryRoutes(self._memories).all(),
            *approval_routes(self._desk),
            *audit_routes(self.runtime.home),
            listing_route(self._tasks),
            *gateway_routes(self.runtime, self._client),
            *TokenRoutes(self.runtime).all(),
            *console_routes(self.runtime, self._registry, self._dispatcher, self._client),
        ]

    async def start(self) -> None:
        await self._registry.load()
        await read_folder(self._cards, self._registry, self._registrar)
        self._workflows.launch()
        self._refreshing = asyncio.create_task(self._registrar.keep_current())
        self._watching = asyncio.create_task(self._desk.keep_watch())
        self._sweeping = asyncio.create_task(self._memories.traces.keep_sweeping())

    async def stop(self) -> None:
        # Workflows and their connections are left to end with the process. Closing them would
        # record a failure for each step in flight, where a plain exit has it run again.
        self._sweeping.cancel()
        self._watching.cancel()
        self._refreshing.cancel()

    async def handle(self, assignment: Assignment) -> Content | Failed:
        turn = await self._conversations.read(assignment)
        goal = turn.goal
        so_far = GoalResult(id=goal.id, goal=turn.said, state="working")

        def report(progress: GoalResult) -> None:
            nonlocal so_far
            so_far = progress.model_copy(update={"goal": turn.said})
            assignment.progress(Content.of(so_far, f"{so_far.steps[-1].agent} is working."))

        def held_up(cause: str) -> None:
            assignment.progress(Content.of(so_far.model_copy(update={"reason": cause}), cause))

        with self._workflows.telling(held_up):
            outcome = await self._workflows.pursue(goal, report)
        result = turn.dress(outcome.result)
        if result.waiting:
            assignment.progress(Content.of(result, files=outcome.files))
            self._desk.pace.quicken()
            raise InputRequired(result.waiting)
        await self._memories.keep_scene(result, goal.conversation, assignment.context)
        text = result.report.markdown if result.report else result.reason
        content = Content.of(result, text, outcome.files)
        if result.state in ("failed", "canceled"):
            return Failed(result.reason, content, outcome.refused, result.state == "canceled")
        return content

    async def salvage(
        self, task: Task, caller: Caller, answers: Answers, progress: Content | None
    ) -> Content:
        result, files = goal_result(task), result_of(task).files
        if len(answers) and not task.artifacts:
            # An answer has cleared the result of the last pause, which its workflow still holds.
            meter = Meter(self.runtime.settings.limits.budget)
            context = CallContext(task.id, caller, meter, answers)
            request = Content.from_parts(task.history[0].parts)
            assignment = Assignment(request, context, lambda _: None, task.context_id)
            # A goal can be cancelled whatever is wrong with that store.
            with suppress(ReachError, TimeoutError):
                async with asyncio.timeout(_SALVAGE_SECONDS):
                    if outcome := await self._workflows.latest(task.id, len(answers)):
                        result = outcome.result.model_copy(update={"intent": None})
                        turn = await self._conversations.read(assignment)
                        result, files = turn.dress(outcome.result), outcome.files
        if progress and (later := progress.read(GoalResult)):
            result = caught_up(result, later) if result.steps else later

        def decided(request: ApprovalRequest) -> Decision | None:
            return self.runtime.verifier.decision(answers.receipts.get(request.hash, ""), request)

        missing = missing_receipts(result.deliveries, approvals_asked(task), decided)
        result = result.model_copy(update={"deliveries": [*result.deliveries, *missing]})
        return Content.of(result.canceled(), result.report.markdown if result.report else "", files)

    async def cancel(self, task: str, user: str) -> None:
        stored = await self._tasks.load(task, user)
        deliveries = goal_result(stored.task).deliveries if stored else []
        record_cancellation(self.runtime.audit, task, user, deliveries)
        await self._workflows.cancel(task)
        await self._dispatcher.cancel(task, user)
