"""Runs a plan's steps in order, filling each one's arguments when its turn comes."""

from collections.abc import Sequence

from pydantic import JsonValue

from reachnet.contracts.action import ActionStep
from reachnet.contracts.base import JsonObject, canonical_json
from reachnet.errors import RunError
from reachnet.nodes.context import CallContext
from reachnet.nodes.executor import Executor
from reachnet.nodes.result import NodeResult, PlannedCall
from reachnet.skills.placeholders import as_text
from reachnet.text.references import noun_of, says_it
from reachnet_agents.worker.arguments.earlier import Earlier, candidates_for, may_supply
from reachnet_agents.worker.arguments.parameters import Parameter
from reachnet_agents.worker.arguments.reading import Reading, read
from reachnet_agents.worker.asking import Interview
from reachnet_agents.worker.clauses import states_condition
from reachnet_agents.worker.granted import REQUEST
from reachnet_agents.worker.heeding import passed_over, unused_by
from reachnet_agents.worker.plan import Plan, Step
from reachnet_agents.worker.procedures import bind
from reachnet_agents.worker.recollection import Recollection
from reachnet_agents.worker.repertoire import Repertoire
from reachnet_agents.worker.wording import literal

_SHOWN_CHARACTERS = 500
_MAX_CANDIDATES = 10


class Performance:
    """One run of one plan. `notes` tells what was left out, even if `run` raises."""

    def __init__(
        self,
        plan: Plan,
        earlier: Sequence[ActionStep],
        repertoire: Repertoire,
        interview: Interview,
        recollection: Recollection,
    ) -> None:
        self.recalled: JsonObject = {}
        self.unheeded = list(plan.unfit)
        self._recollection = recollection
        self._plan = plan
        self._repertoire = repertoire
        self._interview = interview
        self._say = say = interview.wording.say
        self._earlier = [Earlier.of(step) for step in earlier if step.state == "completed"]
        self._results: list[NodeResult] = []
        self._answers: dict[str, JsonObject] = {step.id: {} for step in plan.steps}
        self.notes = [say("forbidden", clause=literal(text)) for text in plan.forbidden]
        self.notes += [say("unfit", clause=literal(text)) for text in plan.unfit]

    async def run(self, executor: Executor, context: CallContext) -> None:
        """Raises `RunError` unless all that was asked for is done."""
        undone: set[str] = set()
        for number, step in enumerate(self._plan.steps):
            if undone and not self._is_independent(step, undone):
                self.notes.append(self._say("not_run", skill=literal(step.skill)))
                undone.add(step.skill)
            elif not self._condition_holds(step):
                self.notes.append(self._say("declined", skill=literal(step.skill)))
                undone.add(step.skill)
            elif call := self._prepare(step, self._plan.steps[number + 1 :]):
                self._results.append(result := await executor.call(call, context))
                if result.failure:
                    undone.add(step.skill)
                else:
                    self._earlier.append(Earlier(result.call.arguments, result.value))
        if failure := next((result.failure for result in self._results if result.failure), None):
            raise RunError(failure.message)
        if self._plan.falls_short:
            raise RunError(self._say("partly_done"))

    def _prepare(self, step: Step, later: list[Step]) -> PlannedCall | None:
        values = {result.call.node: result.value for result in self._results}
        arguments = self._arguments(step) | bind(step.bound, values)
        if self._repertoire.is_dangerous(step.skill):
            # Work with effects must not stall halfway for something that could be asked now.
            for number, other in enumerate(later):
                self._arguments(other, [step, *later[:number]])
            for each in (step, *later):
                self._heed(each)
        elif self._results and not step.follows:
            # "Where is order 7? Please look it up" is two clauses and one wish.
            last = self._results[-1].call
            if (last.node, last.arguments) == (step.skill, last.arguments | arguments):
                return None
        return PlannedCall(id=step.id, node=step.skill, arguments=arguments)

    def _arguments(self, step: Step, pending: Sequence[Step] = ()) -> JsonObject:
        """All but those that a `pending` step may supply. It asks for what is missing."""
        if self._repertoire.is_agent(step.skill) and step.text:
            return {REQUEST: "; ".join([step.text, *self._plan.forbidden])} | self._given(step)
        reading = read(self._parameters(step), step.text)
        answers = self._answers[step.id]
        arguments = reading.values | self._given(step) | answers
        doubts = dict(reading.doubts)
        for name in self._misread(step, reading) - {*self._given(step), *answers}:
            doubts[name] = []
            del arguments[name]
        arguments |= self._recall(step, pending, arguments, doubts)
        for parameter in self._parameters(step):
            is_absent = parameter.name not in arguments and parameter.name not in doubts
            if parameter.required and is_absent and not self._is_awaited(parameter, pending):
                candidates = self._candidates_elsewhere(parameter, step)
                is_reused = parameter.is_distinctive and candidates[:1] in (
                    [value] for value in arguments.values()
                )
                if len(candidates) == 1 and not is_reused:
                    arguments[parameter.name] = candidates[0]
                elif not candidates and parameter.is_place and (place := self._place(parameter)):
                    arguments[parameter.name] = place
                else:
                    doubts[parameter.name] = candidates[:_MAX_CANDIDATES]
        unsettled = [
            p for p in self._parameters(step) if p.name in doubts.keys() - arguments.keys()
        ]
        while unsettled := [p for p in unsettled if p.name not in answers]:
            name = unsettled[0].name
            key = f"{step.id}:argument:{name}"
            answers |= self._interview.argument(key, step.skill, unsettled, doubts[name])
        return arguments | answers

    def _recall(
        self,
        step: Step,
        pending: Sequence[Step],
        stated: JsonObject,
        doubts: dict[str, list[JsonValue]],
    ) -> JsonObject:
        """What earlier tasks say of a step whose subject nothing in this one names.

        Where they leave it open, their candidates are added to `doubts`.
        """
        among = self._parameters(step)
        wanted = [p for p in self._repertoire.identifiers_of(step.skill) if p in among]
        pointed = [p for p in wanted if as_text(stated.get(p.name)) in self._recollection.pointed]
        if not pointed and any(p.name in stated or p.name in doubts for p in wanted):
            return {}
        recalled: JsonObject = {}
        for parameter in pointed:
            self.recalled[parameter.name] = stated[parameter.name]
            recalled |= self._recollection.details(parameter, stated[parameter.name], among)
        left_out = [p for p in wanted if p.required and not pointed]
        for parameter in (p for p in left_out if not self._is_awaited(p, pending)):
            if found := self._candidates_elsewhere(parameter, step):
                values = found if found == [self.recalled.get(parameter.name)] else []
            else:
                referents = self._recollection.referents(parameter, among)
                is_sure = referents.is_sure and not self._names_another(step, parameter)
                values = referents.values if is_sure else []
                if referents.values and not values:
                    doubts[parameter.name] = referents.values
            for value in values:
                recalled |= {parameter.name: value}
                recalled |= self._recollection.details(parameter, value, among)
        recalled = {k: v for k, v in recalled.items() if k not in stated and k not in doubts}
        self.recalled |= recalled
        return recalled

    def _is_guarded(self, step: Step) -> bool:
        is_own = not (self._plan.is_named or self._repertoire.is_agent(step.skill))
        return is_own and self._repertoire.is_dangerous(step.skill)

    def _misread(self, step: Step, reading: Reading) -> set[str]:
        """The parameters whose number may be something else, such as an invoice's."""
        numbers = {p.name for p in self._parameters(step) if p.kind == "number" and not p.is_code}
        mentions = [m for m in reading.spans if m.parameter in numbers & reading.values.keys()]
        if not (mentions and self._is_guarded(step)):
            return set()
        unused = unused_by(step, self._plan, self._repertoire)
        return {mention.parameter for mention in mentions if unused.doubts(mention)}

    def _names_another(self, step: Step, parameter: Parameter) -> bool:
        """Whether the clause may say whom it is for, as "pay Bob" does and "pay it" does not."""
        if says_it(step.text, noun := noun_of(parameter.name)):
            return False
        unused = unused_by(step, self._plan, self._repertoire)
        return unused.names_a_party(noun) or (self._is_guarded(step) and bool(unused.objects))

    def _heed(self, step: Step) -> None:
        """Asks before an effect that would leave out something that its clause says."""
        if not self._is_guarded(step) or states_condition(step.text):
            return  # The question about a condition shows the whole clause.
        unused = unused_by(step, self._plan, self._repertoire)
        answered = [p for p in self._parameters(step) if p.name in self._answers[step.id]]
        if texts := [text for text in unused.despite(answered) if text not in self.unheeded]:
            self._interview.go_on(f"{step.id}:unused", "go_without", texts)
            self.unheeded += texts
            self.notes += [self._say("unfit", clause=literal(text)) for text in texts]
        remarks = passed_over(step, self._plan, self._repertoire)
        self.unheeded += [text for text in remarks if text not in self.unheeded]

    def _place(self, parameter: Parameter) -> JsonValue:
        """From a remark, as in "I moved to 5 Elm Road, so update it"."""
        return read([parameter], self._recollection.request).values.get(parameter.name)

    def _parameters(self, step: Step) -> list[Parameter]:
        return [p for p in self._repertoire.parameters[step.skill] if p.name not in step.bound]

    def _given(self, step: Step) -> JsonObject:
        names = {parameter.name for parameter in self._parameters(step)}
        is_alone = len(self._plan.steps) == 1
        return {
            name: value for name, value in self._plan.given.items() if is_alone or name in names
        }

    def _is_awaited(self, parameter: Parameter, pending: Sequence[Step]) -> bool:
        nodes, takes = self._repertoire.nodes, self._repertoire.parameters
        return any(
            may_supply(parameter, takes[step.skill], nodes[step.skill].returns or {})
            for step in pending
        )

    def _candidates_elsewhere(self, parameter: Parameter, step: Step) -> list[JsonValue]:
        """From earlier steps, or else from other clauses, as in "look it up and close T-12"."""
        chained = candidates_for(parameter, self._earlier[-1:]) if step.is_chained else []
        earlier = chained or candidates_for(parameter, self._earlier)
        if earlier or not parameter.is_distinctive:
            return earlier
        texts = [other.text for other in self._plan.steps if other.text != step.text]
        reading = read([parameter], "\n".join(texts + self._plan.unfit))
        return list(reading.values.values()) or reading.doubts.get(parameter.name, [])

    def _is_independent(self, step: Step, undone: set[str]) -> bool:
        """An effect may rest on an earlier step in ways that its arguments do not show."""
        parameters = self._parameters(step)
        stated = read(parameters, step.text).values
        is_complete = all(p.name in stated for p in parameters if p.required)
        is_safe = not self._repertoire.is_dangerous(step.skill) or undone == {step.skill}
        return is_complete and is_safe and not step.follows

    def _condition_holds(self, step: Step) -> bool:
        if not (self._repertoire.is_dangerous(step.skill) and states_condition(step.text)):
            return True
        results = canonical_json([result.value for result in self._results])[:_SHOWN_CHARACTERS]
        shown = {"clause": step.text, "results": results, "skill": step.skill}
        question = self._say("condition", **{key: literal(text) for key, text in shown.items()})
        return self._interview.agrees(f"{step.id}:condition", question)
