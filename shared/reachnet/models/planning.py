"""The loop in which a model plans calls, and code checks and runs them.

Every id comes from the turn's number. When a paused task runs again, each model turn and each call
finds its pocket, and the loop is back where it stopped without having sent anything.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from reachnet.contracts.budget import Budget
from reachnet.errors import BudgetError, NodeError
from reachnet.models.chat import ChatModel
from reachnet.models.plan import Exchange, Plan, plan_for, screen
from reachnet.models.transcript import Transcript
from reachnet.nodes.context import CallContext, Meter
from reachnet.nodes.executor import Executor
from reachnet.nodes.result import NodeResult, PlannedCall
from reachnet.text.phrases import calls_off, yes_or_no

MAX_EXTENSIONS = 2
"""How often the caller may grant another `max_iterations` turns."""

_NOTHING_LEFT = Budget(tokens=0, usd=0, seconds=0)

Objection = Callable[[PlannedCall, Sequence[Exchange]], str | None]
"""Why a call must not run, given the caller's answers so far. The model is told."""


@dataclass(frozen=True)
class Pursuit:
    answer: str
    """The model's own words, unchecked. Empty when the pursuit was stopped."""
    results: list[NodeResult]
    """Every call that ran or was rejected, in plan order."""
    stopped: str | None = None
    """Why there is no answer, for the caller."""


async def pursue(
    request: str,
    chat: ChatModel,
    executor: Executor,
    context: CallContext,
    *,
    max_iterations: int,
    digest_characters: int,
    window: int,
    objection: Objection = lambda *_: None,
) -> Pursuit:
    """Serve a request with the executor's public nodes. `InputRequired` pauses it."""
    run = _Run(request, executor, context, objection)
    plan_type = plan_for(run.nodes)
    most_turns = max_iterations * (1 + MAX_EXTENSIONS)
    try:
        for turn in range(1, most_turns + 1):
            prompt = run.transcript.prompt(run.nodes.values(), digest_characters, window)
            plan = await chat.ask(prompt, plan_type, context, f"plan:{turn}")
            if answer := await run.follow(plan, turn):
                return Pursuit(answer, run.transcript.results)
            if turn % max_iterations == 0 and turn < most_turns and not run.may_go_on(turn):
                return run.stop(f"Stopped by the caller after {turn} turns.")
    except (BudgetError, NodeError) as error:
        return run.stop(str(error))
    return run.stop(
        f"The model had not finished after {most_turns} turns. "
        "Narrow the request, or raise max_iterations."
    )


class _Run:
    def __init__(
        self, request: str, executor: Executor, context: CallContext, objection: Objection
    ) -> None:
        self._objection = objection
        self.transcript = Transcript(request)
        self.nodes = {
            name: node for name, node in executor.definitions.items() if node.visibility == "public"
        }
        self._executor = executor
        self._context = context

    async def follow(self, plan: Plan, turn: int) -> str | None:
        """Do what the plan says, and return its answer if it is the last."""
        self.transcript.refusals = []
        if plan.calls:
            results, exchanges = self.transcript.results, self.transcript.exchanges
            screening = screen(
                plan.calls, turn, self.nodes, results, lambda call: self._objection(call, exchanges)
            )
            self.transcript.refusals = screening.refusals
            await self._call(screening.runnable)
        elif question := (plan.question or "").strip():
            self._ask(f"plan:{turn}:question", question)
        else:
            return (plan.answer or "").strip()
        return None

    def may_go_on(self, turn: int) -> bool:
        done = ", ".join(dict.fromkeys(result.call.node for result in self.transcript.results))
        question = (
            f"The request is not finished after {turn} turns (called so far: {done or 'nothing'}). "
            'Say how to go on, or answer "stop".'
        )
        answer = self._ask(f"plan:{turn}:go-on", question)
        return not (calls_off(answer) or yes_or_no(answer) is False)

    def stop(self, reason: str) -> Pursuit:
        return Pursuit("", self.transcript.results, reason)

    def _ask(self, key: str, question: str) -> str:
        answer = self._context.ask(key, question)
        self.transcript.exchanges.append((question, answer))
        return answer

    async def _call(self, calls: Sequence[PlannedCall]) -> None:
        try:
            results = await self._executor.call_all(calls, self._context)
            # A node may have sealed its arguments, and a repeat is known by the model's own.
            self.transcript.results += (
                result.model_copy(update={"call": call})
                for call, result in zip(calls, results, strict=True)
            )
        except BudgetError as error:
            unfinished = await self._keep_finished(calls)
            doubts = (
                f"{call.node} did not finish, and may have taken effect."
                for call in unfinished
                if self.nodes[call.node].has_effects
            )
            raise BudgetError(" ".join([str(error), *doubts])) from error

    async def _keep_finished(self, calls: Sequence[PlannedCall]) -> list[PlannedCall]:
        """With nothing left to spend, a call can only return its pocket. Returns the others."""
        spent = replace(self._context, meter=Meter(_NOTHING_LEFT))
        unfinished = []
        for call in calls:
            try:
                self.transcript.results.append(await self._executor.call(call, spent))
            except BudgetError:
                unfinished.append(call)
        return unfinished
