"""The two kinds of step that a goal takes, planning and dispatch, as durable DBOS steps."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from dbos import DBOS
from pydantic import ValidationError

from reachnet.a2a.content import Content
from reachnet.contracts.action import ActionResult
from reachnet.contracts.asking import Waiting
from reachnet.contracts.budget import Budget
from reachnet.contracts.goal import Step, StepState
from reachnet.errors import (
    BudgetError,
    InputRequired,
    NodeError,
    ReachError,
    StoreError,
    StoreUnavailable,
    UsageError,
)
from reachnet.home import COORDINATOR
from reachnet.identity.caller import Caller, Grant
from reachnet.nodes.agent import Reply
from reachnet.nodes.context import CallContext, Meter
from reachnet.text.phrasebook import spoken_language
from reachnet_coordinator.dispatch import Dispatcher
from reachnet_coordinator.journal import Delivery, Goal
from reachnet_coordinator.outlasting import outlasting_outages
from reachnet_coordinator.planner import Planner
from reachnet_coordinator.terms import Fault, Terms

Work = Callable[[CallContext], Awaitable[Reply]]
Blame = Callable[[ReachError], Awaitable[Fault | None]]


class DurableSteps:
    def __init__(self, planner: Planner, dispatcher: Dispatcher) -> None:
        self._planner = planner
        self._dispatcher = dispatcher

    async def plan(self, goal: Goal, budget: Budget) -> Delivery:
        async def work(context: CallContext) -> Reply:
            return Reply(content=Content.tersely(await self._planner.brief(goal, context)))

        return await _once("plan", COORDINATOR, work, _context(goal, budget))

    async def dispatch(
        self, goal: Goal, call_id: str, agent: str, content: Content, budget: Budget, terms: Terms
    ) -> Delivery:
        dispatcher, context = self._dispatcher, _context(goal, budget)

        async def work(context: CallContext) -> Reply:
            try:
                await dispatcher.require_cleared(goal, agent, terms)
                sent = await self._planner.follow_ups.with_scenes(content, goal, agent, context)
                reply = await dispatcher.send(call_id, agent, sent, context, terms)
                screened = await self._planner.tailor.screen(reply.content, goal, context)
                # Screening knows only the fields of `Findings`, and must not lose a lead's others.
                data = reply.content.data and reply.content.data | (screened.data or {})
                shown = replace(screened, data=data).with_links_as_text()
                return reply.model_copy(update={"content": shown})
            except NodeError as error:
                if error.code == "unavailable" and len(goal.answers) and not terms.has_stand_in:
                    # Failing would throw away what people have answered and approved.
                    key = f"{call_id}:unavailable:{len(goal.answers)}"
                    context.ask(key, f"{error} Then answer here to go on.")
                raise

        async def blame(error: ReachError) -> Fault | None:
            code = error.code if isinstance(error, NodeError) else None
            if code == "rejected" or isinstance(error, BudgetError | StoreError):
                return None
            if await dispatcher.is_unsent(call_id, agent, context, terms):
                return "unsent"
            return None if code == "invalid_arguments" else "broke"

        return await _once(call_id, agent, work, context, blame)


def _context(goal: Goal, budget: Budget) -> CallContext:
    collections = goal.collections or ([] if goal.files else goal.default_collections)
    grant = Grant(goal=goal.id, collections=collections, budget=budget)
    caller = Caller(user=goal.user, grant=grant)
    return CallContext(goal.id, caller, Meter(budget), goal.answers, spoken_language(goal.text))


async def _once(
    call_id: str, agent: str, work: Work, context: CallContext, blame: Blame | None = None
) -> Delivery:
    async def step() -> str:
        attempt = partial(_attempt, call_id, agent, work, context, blame)
        return (await outlasting_outages(attempt, context.meter)).model_dump_json()

    stored = await DBOS.run_step_async({"name": call_id, "preemptible": True}, step)
    return Delivery.model_validate_json(stored)


async def _attempt(
    call_id: str, agent: str, work: Work, context: CallContext, blame: Blame | None
) -> Delivery:
    started = time.perf_counter()
    waiting: Waiting | None = None
    refused = False
    fault: Fault | None = None
    try:
        reply = await work(context)
        refused = reply.ending == "rejected"
        fault = "canceled" if reply.ending == "canceled" else None
    except InputRequired as pause:
        reply, waiting = Reply(content=Content()), pause.waiting
    except ReachError as error:
        if isinstance(error, StoreUnavailable) and context.meter.left.seconds > 0:
            raise
        reply = Reply(content=Content(), failure=str(error))
        code = error.code if isinstance(error, NodeError) else None
        refused = isinstance(error, UsageError) or code == "invalid_arguments"
        fault = await blame(error) if blame else None
    state: StepState = "input_required" if waiting else "failed" if reply.failure else "completed"
    acted = _action_result(reply.content)
    step = Step(
        agent=agent,
        subtask=call_id,
        state=state,
        seconds=round(time.perf_counter() - started, 3),
        tokens=context.meter.spent.tokens,
        usd=context.meter.spent.usd,
        actions=acted.steps,
        scene=acted.scene and acted.scene.model_copy(update={"agent": agent}),
    )
    return Delivery(
        step=step,
        content=reply.content,
        failure=reply.failure,
        refused=refused,
        fault=fault,
        waiting=waiting,
        receipts=acted.deliveries,
    )


def _action_result(content: Content) -> ActionResult:
    with suppress(ValidationError):
        return ActionResult.model_validate(content.data)
    return ActionResult(summary="")
