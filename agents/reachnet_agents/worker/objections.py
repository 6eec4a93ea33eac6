"""Holds a model's calls to the request's own words, by the rules that plan without a model.

The words can only stop a call. A caller's later answer that asks for it outweighs them.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from pydantic import JsonValue

from reachnet.models.plan import Exchange
from reachnet.models.prompt import instructions
from reachnet.nodes.result import PlannedCall
from reachnet.routing.naming import spoken_of
from reachnet.skills.placeholders import as_text
from reachnet.text.mood import is_inquiry
from reachnet.text.phrases import name_words, without_filler, yes_or_no
from reachnet.text.references import noun_of
from reachnet_agents.worker.arguments.corrections import corrected, replaced
from reachnet_agents.worker.arguments.exclusions import (
    Exclusion,
    is_everything,
    is_met_by_default,
    items,
    overlap,
)
from reachnet_agents.worker.arguments.mentions import value_of
from reachnet_agents.worker.arguments.parameters import Parameter
from reachnet_agents.worker.arguments.reading import holds_only_values, read
from reachnet_agents.worker.clauses import Clause, split
from reachnet_agents.worker.repertoire import Repertoire
from reachnet_agents.worker.vocabulary import Vocabulary, own_words

# To move a booking from one day to another, a model may look up or cancel that of the first.
_UNDOING = frozenset({"cancel", "delete", "release", "remove", "unassign"})


@dataclass(frozen=True)
class Objections:
    """For one request."""

    repertoire: Repertoire
    request: str

    def to(self, call: PlannedCall, exchanges: Sequence[Exchange]) -> str | None:
        """Why the call must not run, in words for the model."""
        if call.node not in self.repertoire.offers:
            return None
        if (key := self._against_skill(call)) and not self._is_confirmed(call.node, exchanges):
            return instructions(__package__, key).format(skill=call.node)
        for key, parameter, value in self._against_values(call):
            if not any(_gives(parameter, value, exchange) for exchange in exchanges):
                return instructions(__package__, key).format(
                    parameter=parameter.name, value=as_text(value)
                )
        return None

    def _against_skill(self, call: PlannedCall) -> str | None:
        acts = not self.repertoire.offers[call.node].answers
        if acts and is_inquiry(self.request):
            return "only_asks"
        own = [clause for clause, named in self._clauses.items() if call.node in named]
        # Of "refund A, but don't refund B", only the clause with the call's own order counts.
        own = [clause for clause in own if self._identifies(clause, call)] or own
        if not own or any(not (each.forbids or is_inquiry(each.text)) for each in own):
            return None
        if any(clause.forbids for clause in own):
            return "forbids"
        # In "Was it refunded? If not, see to it", the request names nothing, and means the refund.
        vague = (clause for clause, named in self._clauses.items() if not named)
        return "only_asks" if acts and not any(self._asks(each, call) for each in vague) else None

    def _against_values(self, call: PlannedCall) -> Iterator[tuple[str, Parameter, JsonValue]]:
        parameters = self.repertoire.parameters[call.node]
        makes_new = not self.repertoire.offers[call.node].answers
        makes_new &= _UNDOING.isdisjoint(name_words(call.node))
        for old in replaced(parameters, self.request):
            if (old.is_denied or makes_new) and self._bears_on(call.node, old.span[0]):
                value = call.arguments.get(old.parameter.name)
                if value is not None and _is_stated_by(old.parameter, value, old.text):
                    yield "corrects", old.parameter, value
        reading = read(parameters, self.request)
        own = [each for each in reading.spans if self._bears_on(call.node, each.start)]
        chosen = [value for value in items(own) if not is_everything(value)]
        for each in reading.excluded:
            if self._bears_on(call.node, each.marker[0]):
                for key, value in _left_out(each, call, chosen):
                    yield key, each.parameter, value

    @cached_property
    def _clauses(self) -> dict[Clause, set[str]]:
        """Each with the skills that it names. A corrected value's "not" forbids nothing."""
        return self._sorted(corrected(list(self.repertoire.parameters.values()), self.request))

    @cached_property
    def _said(self) -> dict[Clause, set[str]]:
        return self._sorted(self.request)

    def _sorted(self, text: str) -> dict[Clause, set[str]]:
        return {c: self._named(c.text) for c in split(text, self.repertoire.whole_phrases)}

    def _named(self, clause: str) -> set[str]:
        text, repertoire = own_words(clause), self.repertoire
        nouns = " ".join(noun_of(parameter.name) for parameter in repertoire.identifiers)
        triggered = Vocabulary(repertoire).triggered(text)
        return {*triggered, *spoken_of(text, repertoire.single_offers, nouns)}

    def _bears_on(self, skill: str, position: int) -> bool:
        """In "check A and B, and refund all but B", B may still be checked."""
        clauses = self._said
        before = [named for clause, named in clauses.items() if named and clause.start <= position]
        is_another = any(skill in named for named in clauses.values())
        return not (before and is_another) or skill in before[-1]

    def _identifies(self, clause: Clause, call: PlannedCall) -> bool:
        identifiers = self.repertoire.identifiers_of(call.node)
        stated = items(read(identifiers, clause.text).spans)
        return any(call.arguments.get(each.name) in stated for each in identifiers)

    def _asks(self, clause: Clause, call: PlannedCall) -> bool:
        is_remark = clause.forbids or clause.is_condition or clause.is_statement
        parameters = self.repertoire.parameters[call.node]
        return not (
            is_remark or is_inquiry(clause.text) or holds_only_values(parameters, clause.text)
        )

    def _is_confirmed(self, skill: str, exchanges: Sequence[Exchange]) -> bool:
        for question, answer in exchanges:
            is_offered = skill in question or skill in self._named(question)
            for clause, named in self._sorted(answer).items():
                is_asked = skill in named and not (clause.forbids or is_inquiry(clause.text))
                if is_asked or (is_offered and yes_or_no(clause.text)):
                    return True
        return False


def _left_out(
    exclusion: Exclusion, call: PlannedCall, chosen: Sequence[JsonValue]
) -> Iterator[tuple[str, JsonValue]]:
    parameter, banned = exclusion.parameter, items(exclusion.mentions)
    given = call.arguments.get(parameter.name)
    is_choice = parameter.kind == "choice"
    if given in (None, []):
        # Left out, a filter lets everything through.
        if is_choice and banned and not is_met_by_default([exclusion]):
            yield "includes", banned[0]
        return
    for value in given if isinstance(given, list) else [given]:
        if value in banned:
            yield from [] if value in chosen else [("excludes", value)]
        elif is_choice and is_everything(value) and banned:
            yield "includes", banned[0]
        elif parameter.kind == "period":
            yield from (("includes", days) for days in banned if overlap(value, days))


def _is_stated_by(parameter: Parameter, value: JsonValue, text: str) -> bool:
    """A model may write an address or a name otherwise than the request does."""
    if parameter.kind != "text":
        return value in (value_of(parameter, text), *items(read([parameter], text).spans))
    given, stated = (set(name_words(without_filler(each))) for each in (as_text(value), text))
    return bool(given and stated) and (
        stated <= given or (given < stated and any(map(_has_digit, given)))
    )


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


def _gives(parameter: Parameter, value: JsonValue, exchange: Exchange) -> bool:
    """Whether the caller has since named the value, or said yes to a question that names it."""
    question, answer = exchange
    text = question if yes_or_no(answer) else answer
    if parameter.kind == "text":
        return as_text(value).casefold() in text.casefold()
    return value in items(read([parameter], text).spans)
