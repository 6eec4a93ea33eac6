"""One run of one task: planned by a model if there is one, and by rules if not."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from reachnet.contracts.action import ActionRequest
from reachnet.contracts.base import JsonObject, canonical_json
from reachnet.errors import InputRequired, RunError, StoreUnavailable, UsageError
from reachnet.models.chat import ChatModel
from reachnet.models.planning import pursue
from reachnet.models.prompt import instructions
from reachnet.nodes.context import CallContext
from reachnet.nodes.result import NodeResult
from reachnet.routing.rules import triggered
from reachnet.runtime import Runtime
from reachnet.skills.results import parsed_or_none
from reachnet.text.fragments import asks_to_repeat
from reachnet.text.references import codes_in, only_names_another
from reachnet_agents.worker.asking import Interview
from reachnet_agents.worker.briefing import meant
from reachnet_agents.worker.choosing import Chooser
from reachnet_agents.worker.history import History, read_history
from reachnet_agents.worker.objections import Objections
from reachnet_agents.worker.performance import Performance
from reachnet_agents.worker.plan import Plan, Wish, steps_for
from reachnet_agents.worker.planner import Planner
from reachnet_agents.worker.recollection import Recollection
from reachnet_agents.worker.repertoire import Repertoire
from reachnet_agents.worker.routing import PocketedRouter
from reachnet_agents.worker.subjects import Said
from reachnet_agents.worker.summary import Outcome
from reachnet_agents.worker.vocabulary import Vocabulary
from reachnet_agents.worker.wording import literal


@dataclass(frozen=True)
class Attempt:
    runtime: Runtime
    repertoire: Repertoire
    request: ActionRequest
    recollection: Recollection
    interview: Interview
    context: CallContext

    @property
    def text(self) -> str:
        return self.recollection.request

    async def make(self, router: PocketedRouter, chat: ChatModel | None, window: int) -> Outcome:
        procedures = [self.repertoire.offers[name] for name in self.repertoire.procedures]
        try:
            if chat and self.text and not (self.request.skill or triggered(self.text, procedures)):
                return await self._pursue(chat, window)
            plan = await self._plan(router)
        except StoreUnavailable:
            raise
        except RunError as error:
            return Outcome((await self._history()).results, str(error))
        return await self._perform(plan)

    def said(self, outcome: Outcome) -> Said:
        text = "\n".join([self.text, *self.context.answers.texts.values()])
        return Said(text, [_arguments_of(self.request), outcome.recalled, *self.interview.given])

    async def _history(self) -> History:
        return await read_history(self.runtime.pockets, self.context.task)

    async def _perform(self, plan: Plan) -> Outcome:
        performance = Performance(
            plan, self.request.earlier, self.repertoire, self.interview, self.recollection
        )
        failure = None
        try:
            with _telling_approver(performance.recalled, performance.unheeded):
                await performance.run(self.runtime.executor, self.context)
        except StoreUnavailable:
            raise  # The task is resumed, where a failure would end it half done.
        except RunError as error:
            failure = str(error)
        history = await self._history()
        doubts = [
            self.interview.wording.say("in_doubt", skill=literal(step.skill))
            for step in plan.steps
            if step.id in history.unfinished
        ]
        notes = performance.notes + doubts
        return Outcome(history.results, failure, notes=notes, recalled=performance.recalled)

    async def _plan(self, router: PocketedRouter) -> Plan:
        repertoire, interview, skill = self.repertoire, self.interview, self.request.skill
        given, wording = _arguments_of(self.request), interview.wording
        if skill is None:
            # A request that names its own subject is routed as if nothing had come before it.
            is_own = codes_in(self.text) and not self.recollection.pointed
            noun = "" if is_own else self.recollection.noun
            vocabulary, lookup = Vocabulary(repertoire, noun), self.recollection.last_lookup
            chooser = Chooser(vocabulary, router, interview, self.context, lookup)
            again = self._repeated(vocabulary)
            plan = await Planner(vocabulary, chooser, interview, again).plan(self.text, given)
        elif skill in repertoire.offers:
            plan = Plan(
                steps_for([Wish(skill, self.text)], repertoire, given), given, is_named=True
            )
        else:
            known = wording.listing(repertoire.offers)
            raise UsageError(wording.say("no_such_skill", skill=literal(skill[:80]), known=known))
        if len(plan.steps) > (most := repertoire.agent.max_iterations):
            raise UsageError(wording.say("too_many_steps", steps=len(plan.steps), limit=most))
        return plan

    def _repeated(self, vocabulary: Vocabulary) -> list[str]:
        """The last task's actions, if the request only says which other thing they are for."""
        text, recollection = vocabulary.with_subjects_as_codes(self.text), self.recollection
        is_the_rest = recollection.is_on_the_other and only_names_another(text)
        if not (asks_to_repeat(text) or is_the_rest):
            return []
        return [name for name in recollection.last_actions if name in self.repertoire.offers]

    async def _pursue(self, chat: ChatModel, window: int) -> Outcome:
        characters = self.runtime.settings.limits.digest_characters
        known = [
            f"Another agent ran {step.node} with {step.input}: {step.output}"[:characters]
            for step in self.request.earlier[-window:]
            if step.state == "completed"
        ]
        if recalled := meant(self.recollection, self.repertoire, self.interview):
            known.append(f"{instructions(__package__, 'recalled')} {canonical_json(recalled)}")
            self.context.withhold(known[-1], self.recollection.scenes[0].id)
        with _telling_approver(recalled):
            pursuit = await pursue(
                "\n\n".join([self.text, *known]),
                chat,
                self.runtime.executor,
                self.context,
                max_iterations=self.repertoire.agent.max_iterations,
                digest_characters=characters,
                window=window,
                objection=Objections(self.repertoire, self.text).to,
            )
        results = _in_plan_order((await self._history()).results, pursuit.results)
        used = [value for result in pursuit.results for value in result.call.arguments.values()]
        return Outcome(
            results,
            pursuit.stopped or _unmended(pursuit.results),
            pursuit.answer,
            recalled={name: value for name, value in recalled.items() if value in used},
        )


@contextmanager
def _telling_approver(recalled: JsonObject, unheeded: Sequence[str] = ()) -> Iterator[None]:
    """Has each approval name what an earlier request gave, and what this one says in vain."""
    try:
        yield
    except InputRequired as pause:
        approvals = []
        for request in pause.waiting.approvals:
            arguments = json.loads(request.arguments)
            names = [name for name, value in recalled.items() if arguments.get(name) == value]
            told = {"recalled": names, "unheeded": list(unheeded)}
            approvals.append(request.model_copy(update={k: v for k, v in told.items() if v}))
        raise InputRequired(pause.waiting.model_copy(update={"approvals": approvals})) from pause


def _arguments_of(request: ActionRequest) -> JsonObject:
    if isinstance(arguments := parsed_or_none(request.arguments), dict):
        return arguments
    raise UsageError('The data part\'s "arguments" must be the text of a JSON object.')


def _in_plan_order(pocketed: list[NodeResult], planned: list[NodeResult]) -> list[NodeResult]:
    """The model's turns stay where they are. Calls that ran together were pocketed in any order."""
    ids, calls = {result.call.id for result in planned}, iter(planned)
    return [next(calls) if result.call.id in ids else result for result in pocketed]


def _unmended(results: list[NodeResult]) -> str | None:
    """A rejection, or a failure that no later call of the node made good, whatever a model says."""
    last = {result.call.node: result for result in results}
    for result in results:
        failure = result.failure
        if failure and (failure.code == "rejected" or last[result.call.node] is result):
            return failure.message
    return None
