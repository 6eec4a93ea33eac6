"""Decides what "it" means, from the scenes of the user's earlier tasks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from reachnet.contracts.action import Scene, Subject
from reachnet.contracts.base import JsonObject
from reachnet.skills.placeholders import as_text
from reachnet.skills.results import parsed_or_none
from reachnet.text.phrases import START, blanked, half_width, phrase
from reachnet.text.pointers import pointers_in
from reachnet.text.references import are_alike, codes_in, names_kind, noun_of, points_elsewhere
from reachnet_agents.worker.arguments.corrections import superseded
from reachnet_agents.worker.arguments.parameters import Parameter
from reachnet_agents.worker.arguments.reading import distinct, read

FRESH_SECONDS = 24 * 3600
"""After this, what the user spoke of is only offered in a question."""


@dataclass(frozen=True)
class Referents:
    values: list[JsonValue]
    is_sure: bool = False
    """There is one, and it may be used without asking."""


@dataclass(frozen=True)
class Recollection:
    """For one request."""

    request: str
    scenes: Sequence[Scene] = ()
    """Newest first."""
    now: float = 0
    pointed: Sequence[str] = ()
    """The identifiers that were put in the request for words such as "the second one"."""
    is_on_the_other: bool = False

    @property
    def noun(self) -> str:
        """The kind of thing that was last spoken of."""
        subjects = (subject for scene in self.scenes for subject in scene.subjects)
        nouns = (noun_of(name) for subject in subjects for name in subject.identifiers)
        return next(filter(None, nouns), "")

    @property
    def last_lookup(self) -> str:
        return next((scene.lookup for scene in self.scenes if scene.lookup), "")

    @property
    def last_actions(self) -> list[str]:
        return self.scenes[0].actions if self.scenes else []

    def referents(self, parameter: Parameter, among: Sequence[Parameter]) -> Referents:
        """What the request may mean for an identifier that it does not give."""
        is_overtaken = False
        for scene in self.scenes:
            if values := distinct([v for s in scene.subjects for v in _values(parameter, s)]):
                if self._names_another(parameter, among, values):
                    break
                is_plain = not self._points_elsewhere(noun_of(parameter.name))
                is_fresh = self.now - scene.at <= FRESH_SECONDS and not is_overtaken
                is_alone = len(values) == 1 and parameter.name not in scene.unsaid
                agrees = is_alone and self._agrees(self.details(parameter, values[0], among), among)
                return Referents(values, is_plain and is_fresh and agrees)
            # "It" is then the ticket that a tool has just opened, and not an older one.
            is_overtaken |= any(_may_be(parameter, name) for name in scene.unsaid)
            # Nor is it the booking, once the user has gone on to speak of an order.
            is_overtaken |= bool(scene.subjects) and not names_kind(
                self.request, noun_of(parameter.name)
            )
        return Referents([])

    def details(
        self, parameter: Parameter, value: JsonValue, among: Sequence[Parameter]
    ) -> JsonObject:
        """The choices by which the user located this thing."""
        details: JsonObject = {}
        for scene in reversed(self.scenes):
            for subject in (s for s in scene.subjects if value in _values(parameter, s)):
                stated = ((p, subject.details[p.name]) for p in among if p.name in subject.details)
                details |= {p.name: p.accepted(parsed_or_none(text)) for p, text in stated}
        return {name: choice for name, choice in details.items() if choice is not None}

    def _points_elsewhere(self, noun: str) -> bool:
        pointers = (p for p in pointers_in(self.request, noun) if p.kind != "last")
        return points_elsewhere(self.request, noun) or any(pointers)

    def _agrees(self, details: JsonObject, among: Sequence[Parameter]) -> bool:
        """ "The one in south china" is not the order that was found in east china."""
        stated = read(among, self.request).values
        return all(stated.get(name, choice) == choice for name, choice in details.items())

    def _names_another(
        self, parameter: Parameter, among: Sequence[Parameter], values: Sequence[JsonValue]
    ) -> bool:
        """A mistyped or shortened identifier must not be replaced by a remembered one."""
        codes = codes_in(self.request)
        if any(are_alike(code, as_text(value)) for code in codes for value in values):
            return True
        spans = read(among, self.request).spans
        if any(mention.parameter == parameter.name for mention in spans):
            return True
        taken = [(m.start, m.end) for m in spans] + superseded(among, self.request)
        rest = blanked(half_width(self.request), taken)
        noun = phrase(noun_of(parameter.name))
        number = rf"(?:{noun}(?: no\.?| number)?|#|[单票号])\s*[A-Za-z-]*\d|{START}\d[\d-]{{3,}}"
        return bool(re.search(number, rest, re.IGNORECASE))


def _values(parameter: Parameter, subject: Subject) -> list[JsonValue]:
    """A pattern tells an identifier by its look. Without one, the names must agree."""
    named = [text for name, text in subject.identifiers.items() if _is_same(parameter, name)]
    texts = named or (subject.identifiers.values() if _has_own_look(parameter) else ())
    values = (parameter.accepted(parsed_or_none(text)) for text in texts)
    return [value for value in values if value is not None]


def _has_own_look(parameter: Parameter) -> bool:
    """ORD-\\d+ fits only orders, where \\d{6} fits a postcode too."""
    return parameter.kind == "pattern" and bool(re.match(r"[(?:]*[A-Z]", parameter.pattern or ""))


def _is_same(parameter: Parameter, name: str) -> bool:
    return name == parameter.name or noun_of(name) == noun_of(parameter.name) != ""


def _may_be(parameter: Parameter, name: str) -> bool:
    return _is_same(parameter, name) or not noun_of(name) or not noun_of(parameter.name)
