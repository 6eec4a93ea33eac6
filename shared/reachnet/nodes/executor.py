"""The one path that every call of a node takes.

authorize -> validate -> approval -> cache -> rate limit -> run -> normalize -> pocket -> audit
"""

import asyncio
import json
import secrets
import time
from collections.abc import Collection, Iterable, Mapping, Sequence

from reachnet.audit.cleaning import withholding
from reachnet.audit.log import AuditLog
from reachnet.contracts.asking import Waiting
from reachnet.errors import Declined, InDoubt, InputRequired, NodeError
from reachnet.identity.signing import Verifier
from reachnet.nodes.cache import ResultCache
from reachnet.nodes.context import Call, CallContext
from reachnet.nodes.definition import Node, NodeDefinition
from reachnet.nodes.effects import Effects
from reachnet.nodes.function import ArgumentsT, ResultT, TypedNode
from reachnet.nodes.health import NodeStatistics
from reachnet.nodes.permission import Permission
from reachnet.nodes.pockets import Pocket, Pockets
from reachnet.nodes.recording import Recording
from reachnet.nodes.rehearsal import Rehearsal
from reachnet.nodes.result import NodeFailure, NodeResult, PlannedCall
from reachnet.nodes.runner import Runner
from reachnet.text.worded import said

MAX_ARGUMENT_DEPTH = 32


class Executor:
    """One agent's nodes. A node that was not granted here does not exist for that agent."""

    def __init__(
        self,
        agent: str,
        audit: AuditLog,
        pockets: Pockets,
        verifier: Verifier,
        rehearsal: Rehearsal | None = None,
    ) -> None:
        self.cache = ResultCache()
        self.effects = Effects()
        self._agent = agent
        self._audit = audit
        self._pockets = pockets
        self._permission = Permission(agent, pockets, verifier)
        self._rehearsal = rehearsal
        self._runners: dict[str, Runner] = {}

    def grant(
        self,
        nodes: Iterable[Node],
        scopes: Collection[str] = (),
        max_argument_depth: int = MAX_ARGUMENT_DEPTH,
    ) -> None:
        self._permission.scopes.update(scopes)
        for node in nodes:
            acting = self._rehearsal.stand_in(node) if self._rehearsal else node
            acting.confinement = node.confinement
            runner = self._runners[node.definition.id] = Runner(acting, max_argument_depth)
            self._audit.cleaner.conceal(runner.secrets)

    @property
    def definitions(self) -> dict[str, NodeDefinition]:
        return {name: runner.definition for name, runner in self._runners.items()}

    @property
    def statistics(self) -> dict[str, NodeStatistics]:
        return {name: runner.health.statistics for name, runner in self._runners.items()}

    async def invoke(
        self,
        node: TypedNode[ArgumentsT, ResultT],
        arguments: ArgumentsT,
        context: CallContext,
        call_id: str | None = None,
    ) -> ResultT:
        """Call a typed node, and raise `NodeError` if it fails.

        With `call_id` this is a planned call. Without, the node must be safe to run again, since
        nothing is pocketed.
        """
        call = PlannedCall.of(call_id or secrets.token_hex(4), node.definition.id, arguments)
        if call_id is None and node.definition.has_effects:
            raise ValueError(f"{call.node} has effects, so its calls need a call_id.")
        result = await self.call(call, context, pocketed=call_id is not None)
        return node.gives.model_validate(result.unwrap())

    async def call_all(
        self, calls: Sequence[PlannedCall], context: CallContext
    ) -> list[NodeResult]:
        """Run calls at once, and return results in plan order. All that can run does first."""
        if len({call.id for call in calls}) < len(calls):
            raise ValueError("Calls that run together need different ids.")
        running = (self.call(call, context) for call in calls)
        results: list[NodeResult] = []
        waiting = Waiting()
        for outcome in await asyncio.gather(*running, return_exceptions=True):
            if isinstance(outcome, InputRequired):
                waiting += outcome.waiting
            elif isinstance(outcome, BaseException):
                raise outcome
            else:
                results.append(outcome)
        if len(results) < len(calls):
            raise InputRequired(waiting)
        return results

    async def call(
        self, call: PlannedCall, context: CallContext, pocketed: bool = True
    ) -> NodeResult:
        """Make a planned call, or return its pocketed result if the task made it before.

        A failure of the node is part of the result. `InputRequired` pauses the task, and
        `BudgetError` ends it.
        """
        runner = self._runners.get(call.node)
        async with self.effects.guarding(runner.definition if runner else None):
            return await self._call(runner, call, context, pocketed)

    async def _call(
        self, runner: Runner | None, call: PlannedCall, context: CallContext, pocketed: bool
    ) -> NodeResult:
        pocketed = pocketed and not (runner and runner.definition.private)
        goal = context.goal if runner and runner.definition.has_effects else None
        pocket = await self._pockets.open(context.task, call.id, goal) if pocketed else Pocket()
        if pocket.result:
            context.meter.charge(pocket.result.usage)
            return pocket.result
        context.meter.check()
        recording = Recording(self._audit, call, Call(call.id, context), runner)
        with recording.span, recording.interruptions():
            try:
                if runner is None:
                    raise NodeError(
                        "denied", f"{self._agent} has no node named {call.node[:80]!r}."
                    )
                recording.call = call.model_copy(
                    update={"arguments": runner.validate(call.arguments)}
                )
                async with self._permission.to_run(runner, recording, pocket):
                    result = await self._run(runner, recording, pocket if pocketed else None)
            except NodeError as error:
                result = NodeResult(call=recording.call, failure=_failure(error, context))
            await recording.result(result)
        if self._rehearsal:
            self._rehearsal.note(result, runner.definition if runner else None)
        if pocketed:
            kept = _withholding(result, context.withheld) if context.withheld else result
            # What a restore has forgotten counts as an attempt that was cut short.
            earlier = pocket.attempts or bool(pocket.doubt.attempts)
            await self._pockets.keep(context.task, call.id, Pocket(earlier + 1, kept))
        return result

    async def _run(self, runner: Runner, recording: Recording, pocket: Pocket | None) -> NodeResult:
        call, running = recording.call, recording.running
        definition, context = runner.definition, running.context
        cacheable = definition.cache_seconds > 0 and not definition.dangerous
        key = self.cache.key(call, context.caller.user) if cacheable else None
        if key and (cached := self.cache.get(key)):
            recording.cached = True
            return NodeResult(call=call, value=json.loads(cached))
        if definition.has_effects:
            await self._commit_to(recording, pocket)
        else:
            recording.start()
        started = time.perf_counter()
        value, failure, declined = None, None, False
        try:
            value = await runner.run(call.arguments, running)
        except NodeError as error:
            failure, declined = _failure(error, context), isinstance(error, Declined)
        except InDoubt as doubt:
            unconfirmed = NodeFailure(code="failed", message=str(doubt) or "It was not confirmed.")
            runner.health.note(NodeResult(call=call, failure=unconfirmed))
            raise
        finally:
            for stale in definition.invalidates:
                self.cache.invalidate(stale)
        seconds = time.perf_counter() - started
        result = NodeResult(
            call=call, value=value, failure=failure, seconds=seconds, usage=running.usage
        )
        if not self._rehearsal:  # One case's failure must not steer the next one's route.
            runner.health.note(result, declined)
        if key and not failure:
            self.cache.put(key, value, definition.cache_seconds)
        return result

    async def _commit_to(self, recording: Recording, pocket: Pocket | None) -> None:
        """Before an effect: it consumes the receipt, and marks a crash as in doubt."""
        task, call_id = recording.running.context.task, recording.call.id
        recorded = recording.effect()  # Awaited last, so that it joins the pocket's transaction.
        if pocket:
            await self._pockets.begin(task, call_id, pocket.attempts)
        else:
            await self._pockets.keep(task, call_id, Pocket(1))
        await recorded


def _withholding(result: NodeResult, withheld: Mapping[str, str]) -> NodeResult:
    arguments = withholding(result.call.arguments, withheld)
    return result.model_copy(
        update={"call": result.call.model_copy(update={"arguments": arguments})}
    )


def _failure(error: NodeError, context: CallContext) -> NodeFailure:
    return NodeFailure(code=error.code, message=str(said(error, context.language)))
