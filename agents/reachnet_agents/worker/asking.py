"""The questions that a worker asks its caller."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject
from reachnet.errors import RunError
from reachnet.nodes.context import CallContext
from reachnet.routing.candidate import Candidate
from reachnet.skills.placeholders import as_text
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import calls_off, half_width, name_words, yes_or_no
from reachnet_agents.worker.arguments.parameters import Parameter
from reachnet_agents.worker.arguments.reading import read_answer
from reachnet_agents.worker.wording import Wording, literal, menu

MAX_TRIES = 3

_NUMBER = lazy_regex(r"(?:no\.?|number|option|第)?[\s#(]*(\d{1,4})[\s).。个项]*", re.IGNORECASE)

AnswerT = TypeVar("AnswerT")


class Interview:
    def __init__(self, context: CallContext, wording: Wording) -> None:
        self.wording = wording
        self.given: list[JsonObject] = []
        """The arguments that answers have given."""
        self._context = context

    def argument(
        self,
        key: str,
        skill: str,
        open_ones: Sequence[Parameter],
        candidates: Sequence[JsonValue],
    ) -> JsonObject:
        """A value for the first of `open_ones`, and for those others that the answer gives too."""
        parameter = open_ones[0]
        listed = candidates if len(candidates) > 1 else parameter.choices
        by_number = dict(enumerate(listed, 1)) if _can_be_numbered(listed) else {}

        def understand(answer: str) -> JsonObject | None:
            if parameter.kind == "text" and calls_off(answer):
                return None
            if (number := _number_in(answer)) in by_number:
                return {parameter.name: parameter.accepted(by_number[number])}
            values = read_answer(parameter, open_ones, answer)
            return values if parameter.name in values else None

        given = self._ask(key, self._question(skill, parameter, candidates), understand)
        self.given.append(given)
        return given

    def choice(self, key: str, clause: str, offers: Sequence[Candidate]) -> str:
        def understand(answer: str) -> str | None:
            said = name_words(half_width(answer))
            exact = [
                offer.name
                for number, offer in enumerate(offers, 1)
                if number == _number_in(answer) or said == name_words(offer.name)
            ]
            partial = [offer.name for offer in offers if set(said) <= set(name_words(offer.name))]
            return (exact or partial)[0] if len(exact or partial) == 1 else None

        question = self.wording.say("which", clause=literal(clause), menu=menu(offers))
        return self._ask(key, question, understand)

    def means(self, key: str, clause: str, offer: Candidate) -> bool:
        shown = {"clause": clause, "skill": offer.name, "description": offer.description}
        question = self.wording.say("meant", **{k: literal(text) for k, text in shown.items()})
        return self.agrees(key, question)

    def agrees(self, key: str, question: str) -> bool:
        return self._ask(key, question, yes_or_no)

    def go_on(self, key: str, question: str, without: Sequence[str]) -> None:
        """Ends the task unless the caller agrees to go without these parts of the request."""
        wording = self.wording
        if not self.agrees(key, wording.say(question, clauses=wording.listing(without))):
            raise RunError(wording.say("called_off"))

    def _ask(self, key: str, question: str, understand: Callable[[str], AnswerT | None]) -> AnswerT:
        for attempt in range(MAX_TRIES):
            text = f"{self.wording.say('unusable')} {question}" if attempt else question
            answer = self._context.ask(f"{key}:{attempt}", text)
            if (understood := understand(answer)) is not None:
                return understood
            if calls_off(answer):
                raise RunError(self.wording.say("called_off"))
        raise RunError(self.wording.say("gave_up", tries=MAX_TRIES))

    def _question(self, skill: str, parameter: Parameter, candidates: Sequence[JsonValue]) -> str:
        say = self.wording.say
        names = {"skill": literal(skill), "parameter": literal(parameter.name)}
        if len(candidates) > 1:
            return say("doubtful", candidates=self._options(candidates, {}), **names)
        parts = [say("missing", **names)]
        if parameter.description:
            parts.append(literal(parameter.description))
        if parameter.choices:
            parts.append(
                say("choices", choices=self._options(parameter.choices, parameter.aliases))
            )
        elif parameter.kind != "period" and (pattern := parameter.schema.get("pattern")):
            parts.append(say("pattern", pattern=literal(str(pattern))))
        elif parameter.kind in ("date", "period", "boolean", "json"):
            parts.append(say(parameter.kind))
        return " ".join(parts)

    def _options(self, values: Sequence[JsonValue], aliases: dict[str, list[str]]) -> str:
        say = self.wording.say
        named = [" / ".join([text, *aliases.get(text, [])[:1]]) for text in map(as_text, values)]
        if not _can_be_numbered(values):
            return self.wording.listing(named)
        return say("comma").join(
            say("numbered", number=number, choice=literal(name))
            for number, name in enumerate(named, 1)
        )


def _number_in(answer: str) -> int:
    """The place in a list that the answer names, or 0."""
    found = _NUMBER.fullmatch(half_width(answer).strip())
    return int(found[1]) if found else 0


def _can_be_numbered(values: Sequence[JsonValue]) -> bool:
    """Among 2, 4 and 8, the answer "2" must mean 2."""
    return not any(0 < _number_in(as_text(value).strip("[]")) <= len(values) for value in values)
