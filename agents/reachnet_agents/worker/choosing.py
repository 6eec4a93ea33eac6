"""Chooses the skill or procedure for one clause: by the router, by its verb, or by asking."""

from collections.abc import Sequence
from dataclasses import dataclass

from reachnet.nodes.context import CallContext
from reachnet.routing.candidate import Candidate, Route
from reachnet.routing.naming import named_skill, speaks_of
from reachnet.routing.rules import triggered
from reachnet.routing.signs import identifiers_for
from reachnet.routing.verbs import verb_of
from reachnet.text.mood import asks_how_it_stands, is_inquiry
from reachnet.text.phrases import QUOTED, half_width, name_words, without_filler
from reachnet.text.places import is_street, speaks_of_moving
from reachnet.text.references import noun_of, only_names_another, points_at, spelled_out
from reachnet_agents.worker.arguments.parameters import as_text
from reachnet_agents.worker.arguments.reading import read
from reachnet_agents.worker.arguments.shapes import shapes
from reachnet_agents.worker.asking import Interview
from reachnet_agents.worker.clauses import Clause
from reachnet_agents.worker.repertoire import Repertoire
from reachnet_agents.worker.routing import PocketedRouter, with_own_name


@dataclass(frozen=True)
class Chooser:
    """For one run of one task."""

    repertoire: Repertoire
    router: PocketedRouter
    interview: Interview
    context: CallContext
    noun: str = ""
    """What "it" stands for, if an earlier task tells."""
    last_lookup: str = ""
    """The harmless skill that an earlier task ran last."""

    async def choose(self, clause: str, request: str, call_id: str) -> str | None:
        text = _own_words(clause)
        if is_inquiry(text) or is_inquiry(request) or only_names_another(request):
            return self._one_of(await self._lookups(text, request, call_id), clause, call_id)
        if procedure := self._procedure_of(self._triggered(text)):
            return procedure
        route, led = await self._route(text, call_id), self._led_by_verb(text)
        if route.by == "classifier" and (named := self._named_in(text) or self.by_place(text)):
            return named
        if self.noun and route.node is None and clause == request and len(route.rivals) == 1:
            return route.rivals[0]
        if route.node is None:
            # "… and close it" is too short for the classifier.
            refers_back = clause != request and "it" in name_words(text)
            has_code = self._with_codes_named(text) != text
            is_aimed = refers_back or has_code or bool(self.noun)
            named = named_skill(text, self._skills(), "") if has_code else None
            return led[0] if len(led) == 1 and is_aimed else named
        options = [route.node, *route.rivals]
        if route.by == "classifier" and len(led) == 1 and not self._goes_beyond(led[0], route.node):
            options = led if led[0] in options else [*options, *led]
        if route.by == "classifier":
            options = self._likeliest(options)
            if (named := named_skill(text, self._skills(), "")) and named == route.node:
                return named
        return self._one_of(options, clause, call_id)

    def names_action(self, clause: str) -> bool:
        return bool(self.named(clause) or self.by_place(_own_words(clause)))

    def named(self, clause: str) -> set[str]:
        text = _own_words(clause)
        named = {*self._triggered(text), *self._led_by_verb(text), self._named_in(text) or ""} - {
            ""
        }
        is_asked = is_inquiry(text)
        return {name for name in named if self.repertoire.offers[name].answers or not is_asked}

    def by_place(self, text: str) -> str | None:
        """The only skill that needs an address, if a follow-up gives one."""
        takers = [
            (skill.name, parameter)
            for skill in self._skills()
            for parameter in self.repertoire.parameters[skill.name]
            if parameter.is_place and parameter.required
        ]
        if not self.noun or len(takers) != 1:
            return None
        [(skill, parameter)] = takers
        place = read([parameter], text).values.get(parameter.name)
        return skill if place and is_street(str(place)) else None

    async def banned_by(self, forbidding: Sequence[Clause]) -> set[str]:
        """The skills that a procedure must leave out. In doubt, that is every dangerous one."""
        dangerous = [name for name, node in self.repertoire.nodes.items() if node.dangerous]
        banned: set[str] = set()
        for clause in forbidding:
            call_id = f"route:forbidden:{clause.start}"
            route = await self.router.route(clause.text, self._skills(), self.context, call_id)
            banned.update([route.node, *route.rivals] if route.node else dangerous)
        return banned

    def _one_of(self, options: list[str], clause: str, call_id: str) -> str | None:
        if len(options) < 2:
            return next(iter(options), None)
        offers = [self.repertoire.offers[name] for name in options]
        return self.interview.choice(call_id, clause, offers)

    async def _lookups(self, text: str, request: str, call_id: str) -> list[str]:
        """Those that may answer a question. What it asks about is looked up, and never done."""
        offers = [offer for offer in self._offers(text) if offer.answers]
        takers = [offer for offer in offers if identifiers_for(offer, text)]
        if only_names_another(text) and self.last_lookup in (offer.name for offer in takers):
            return [self.last_lookup]
        spelled = text if self._triggered(text) else spelled_out(text, self.noun)
        route = await self.router.route(spelled, offers, self.context, call_id)
        if route.node:
            return self._likeliest([route.node, *route.rivals])
        if points_at(text, "") and (takers := [o for o in offers if identifiers_for(o, request)]):
            return [offer.name for offer in takers]
        is_aimed = points_at(text, self.noun) or (
            asks_how_it_stands(text) and speaks_of(text, self._skills(), "")
        )
        skills = (offer.name for offer in offers if not offer.parts)
        nouns = {s: {noun_of(p.name) for p in self.repertoire.identifiers_of(s)} for s in skills}
        if self.noun and is_aimed:
            return [skill for skill, own in nouns.items() if self.noun in own]
        return self._likeliest(route.rivals) if self.noun else []

    async def _route(self, text: str, call_id: str) -> Route:
        offers = self._offers(text)
        if self.noun and not self._triggered(text):
            text = spelled_out(self._without_places(text), self.noun)
        route = await self.router.route(text, offers, self.context, call_id)
        if route.node is None and (named := self._with_codes_named(text)) != text:
            text = named
            route = await self.router.route(text, offers, self.context, f"{call_id}:named")
        if route.by != "classifier" or route.node is None:
            return route
        # A request to look something up resembles a procedure that starts by looking it up.
        if route.node not in self.repertoire.procedures:
            rivals = [name for name in route.rivals if not self._goes_beyond(name, route.node)]
            return route.model_copy(update={"rivals": rivals})
        alone = await self.router.route(text, self._skills(), self.context, f"{call_id}:skills")
        return alone if alone.node and self._goes_beyond(route.node, alone.node) else route

    def _likeliest(self, options: list[str]) -> list[str]:
        """No procedure is a rival of its own harmless part."""
        return [
            o
            for o in options
            if not any(self._goes_beyond(o, part) for part in options if part != o)
        ]

    def _lacks_place(self, offer: str, text: str) -> bool:
        """Talk of a delivery resembles a change of address, even with no change and no address."""
        places = [p for p in self.repertoire.all_parameters(offer) if p.is_place and p.required]
        is_alone = len(self.repertoire.offers) == 1
        if not places or is_alone or offer in self.named(text) or speaks_of_moving(text):
            return False
        return not is_street(as_text(read(places, text).values.get(places[0].name, "")))

    def _offers(self, text: str) -> list[Candidate]:
        """A saved procedure with no description of its own is no rival of the skills in it."""
        saved, called = self.repertoire.saved, self._triggered(text)
        if named := [name for name in called if name in saved]:
            return [self.repertoire.offers[name] for name in named]
        offers = [o for o in self.repertoire.offers.values() if not self._lacks_place(o.name, text)]
        return [each for each in offers if each.name not in saved or saved[each.name].description]

    def _named_in(self, text: str) -> str | None:
        """The one skill that a follow-up names by a word that no other skill's name has."""
        return named_skill(text, self._skills(), self.noun) if self.noun else None

    def _without_places(self, text: str) -> str:
        """A long address would outweigh the few words that say what to do with it."""
        places = [p for listed in self.repertoire.parameters.values() for p in listed if p.is_place]
        for mention in read(places[:1], text).spans[:1]:
            return f"{text[: mention.start]}{' '.join(places[0].words)}{text[mention.end :]}"
        return text

    def _goes_beyond(self, offer: str, skill: str) -> bool:
        """Whether the offer is a procedure of which this harmless skill is a part."""
        return skill in self.repertoire.skills(offer) and not self.repertoire.is_dangerous(skill)

    def _with_codes_named(self, text: str) -> str:
        """The classifier makes nothing of "check TCK-12", and much of "check ticket"."""
        for parameter in (p for listed in self.repertoire.parameters.values() for p in listed):
            if parameter.kind == "pattern":
                noun = " ".join(parameter.words[:-1] if parameter.is_code else parameter.words)
                for start, end, _ in reversed(list(shapes(parameter, half_width(text)))):
                    text = f"{text[:start]} {noun} {text[end:]}"
        return text

    def _triggered(self, text: str) -> list[str]:
        return triggered(text, list(map(with_own_name, self.repertoire.offers.values())))

    def _led_by_verb(self, text: str) -> list[str]:
        """The offers whose name or description starts with the clause's first word."""
        if (verb := verb_of(text)) == self.noun:
            return []
        forms = {verb, f"{verb}s", f"{verb}es"}
        led = [
            name
            for name, offer in self.repertoire.offers.items()
            if forms.intersection(name_words(name)[:1] + name_words(offer.description)[:1])
            and name not in self.repertoire.saved
        ]
        return [name for name in led if name not in self.repertoire.procedures] or led

    def _procedure_of(self, skills: list[str]) -> str | None:
        chains = ((name, set(self.repertoire.skills(name))) for name in self.repertoire.declared)
        return next((name for name, chain in chains if skills[1:] and chain == set(skills)), None)

    def _skills(self) -> list[Candidate]:
        return [offer for offer in self.repertoire.offers.values() if not offer.parts]


def _own_words(clause: str) -> str:
    """A quotation is a value, and a trigger inside one means nothing."""
    unquoted = QUOTED.sub(" ", clause)
    return unquoted if without_filler(unquoted) else clause
