"""Chooses the skill or procedure for one clause: by the router, by its verb, or by asking."""

from collections.abc import Sequence
from dataclasses import dataclass

from reachnet.nodes.context import CallContext
from reachnet.routing.candidate import Candidate, Route
from reachnet.routing.deeds import rules_out
from reachnet.routing.naming import speaks_of
from reachnet.text.fragments import asks_tersely
from reachnet.text.mood import asks_how_it_stands
from reachnet.text.references import (
    codes_in,
    noun_of,
    only_asks_for_news,
    only_looks_again,
    points_at,
    spelled_out,
)
from reachnet_agents.worker.asking import Interview
from reachnet_agents.worker.clauses import Clause
from reachnet_agents.worker.guessing import Saying
from reachnet_agents.worker.repertoire import Repertoire
from reachnet_agents.worker.routing import PocketedRouter
from reachnet_agents.worker.vocabulary import Vocabulary, own_words


@dataclass(frozen=True)
class Chooser:
    """For one run of one task."""

    vocabulary: Vocabulary
    router: PocketedRouter
    interview: Interview
    context: CallContext
    last_lookup: str = ""
    """The harmless skill that an earlier task ran last."""

    @property
    def repertoire(self) -> Repertoire:
        return self.vocabulary.repertoire

    @property
    def noun(self) -> str:
        return self.vocabulary.noun

    async def choose(self, clause: str, request: str, call_id: str) -> str | None:
        text, vocabulary = own_words(clause), self.vocabulary
        if only_looks_again(text) and self.last_lookup in self.repertoire.offers:
            return self.last_lookup
        saying = Saying(text, vocabulary)
        if saying.only_asks(request):
            return self._one_of(await self._lookups(text, request, call_id), clause, call_id)
        if procedure := self._procedure_of(vocabulary.triggered(text)):
            return procedure
        route = await self._route(text, call_id)
        is_by_trigger = route.node in vocabulary.triggered(text)
        if (is_by_trigger or route.by == "classifier") and (notifier := vocabulary.notifier(text)):
            return notifier
        if route.by == "rule" and route.node:
            return self._one_of([route.node, *route.rivals], clause, call_id)
        if route.by == "model" and route.node:
            return route.node
        has_thing = self.noun or codes_in(request) or (clause != request and points_at(text, ""))
        options = self._likely(saying, route, bool(has_thing))
        if options and all(self.repertoire.offers[name].answers for name in options):
            # "VPN status" is not for `ticket_status`, whatever word they share.
            takers = saying.lookups_of_its_thing()
            options = [name for name in options if name in takers] or takers or options
        if len(options) == 1 and saying.is_a_guess(options[0], request):
            offer = self.repertoire.offers[options[0]]
            return offer.name if self.interview.means(call_id, clause, offer) else None
        return self._one_of(options, clause, call_id)

    async def banned_by(self, forbidding: Sequence[Clause]) -> set[str]:
        """The skills that a procedure must leave out. In doubt, that is every dangerous one."""
        dangerous = [name for name, node in self.repertoire.nodes.items() if node.dangerous]
        banned: set[str] = set()
        for clause in forbidding:
            call_id = f"route:forbidden:{clause.start}"
            route = await self.router.route(
                clause.text, self.repertoire.single_offers, self.context, call_id
            )
            banned.update([route.node, *route.rivals] if route.node else dangerous)
        return banned

    def _likely(self, saying: Saying, route: Route, has_thing: bool) -> list[str]:
        """The classifier's choices, best first, held against the clause's own words."""
        text, vocabulary = saying.text, self.vocabulary
        named = vocabulary.by_word(text) or vocabulary.by_place(text)
        if named and self.noun:
            return [named]
        close = [route.node, *route.rivals] if route.node else route.rivals if self.noun else []
        if asked := [name for name in close if saying.asks_for(name)]:
            return self._likeliest(asked)
        # "… and close it" is too short for the classifier.
        said = [named] if named else vocabulary.led_by_verb(text) or saying.actions()
        said = [name for name in said if not rules_out(text, self.repertoire.offers[name])]
        if len(said) == 1 and has_thing:
            return said
        if len(said) == 1 and route.node and not self._goes_beyond(said[0], route.node):
            close = [*close, *said]
        return self._likeliest(close) if route.node or len(close) == 1 else []

    def _one_of(self, options: list[str], clause: str, call_id: str) -> str | None:
        if len(options) < 2:
            return next(iter(options), None)
        offers = [self.repertoire.offers[name] for name in options]
        return self.interview.choice(call_id, clause, offers)

    async def _lookups(self, text: str, request: str, call_id: str) -> list[str]:
        """Those that may answer a question. What it asks about is looked up, and never done."""
        offers = [offer for offer in self._offers(text) if offer.answers]
        takers = Saying(text, self.vocabulary).lookups_of_its_thing()
        if self.vocabulary.only_names_another(text) and self.last_lookup in takers:
            return [self.last_lookup]
        spelled = text if self.vocabulary.triggered(text) else spelled_out(text, self.noun)
        route = await self.router.route(spelled, offers, self.context, call_id)
        if route.node:
            close = [route.node, *route.rivals]
            return self._likeliest([name for name in close if name in takers] or close)
        is_on_last = only_asks_for_news(text) or asks_tersely(text)
        is_on_named = points_at(text, "") or is_on_last
        if is_on_named and (takers := Saying(request, self.vocabulary).lookups_of_its_thing()):
            return takers
        is_aimed = points_at(text, self.noun) or is_on_last
        is_aimed |= asks_how_it_stands(text) and speaks_of(text, self.repertoire.single_offers, "")
        skills = (offer.name for offer in offers if not offer.parts)
        nouns = {s: {noun_of(p.name) for p in self.repertoire.identifiers_of(s)} for s in skills}
        if self.noun and is_aimed:
            return [skill for skill, own in nouns.items() if self.noun in own]
        return self._likeliest(route.rivals) if self.noun else []

    async def _route(self, text: str, call_id: str) -> Route:
        offers = self._offers(text)
        if self.noun and not self.vocabulary.triggered(text):
            text = spelled_out(self.vocabulary.without_places(text), self.noun)
        route = await self.router.route(text, offers, self.context, call_id)
        if route.node is None and (named := self.vocabulary.with_codes_named(text)) != text:
            text = named
            route = await self.router.route(text, offers, self.context, f"{call_id}:named")
        if route.by != "classifier" or route.node is None:
            return route
        # A request to look something up resembles a procedure that starts by looking it up.
        if route.node not in self.repertoire.procedures:
            rivals = [n for n in route.rivals if route.node not in self.repertoire.skills(n)]
            return route.model_copy(update={"rivals": rivals})
        alone = await self.router.route(
            text, self.repertoire.single_offers, self.context, f"{call_id}:skills"
        )
        return alone if alone.node and self._goes_beyond(route.node, alone.node) else route

    def _likeliest(self, options: list[str]) -> list[str]:
        """No procedure is a rival of its own harmless part."""
        return [
            o
            for o in options
            if not any(self._goes_beyond(o, part) for part in options if part != o)
        ]

    def _offers(self, text: str) -> list[Candidate]:
        """A saved procedure with no description of its own is no rival of the skills in it."""
        saved, called = self.repertoire.saved, self.vocabulary.triggered(text)
        if named := [name for name in called if name in saved]:
            return [self.repertoire.offers[name] for name in named]
        offers = [
            o
            for o in self.repertoire.offers.values()
            if not self.vocabulary.lacks_place(o.name, text)
        ]
        return [each for each in offers if each.name not in saved or saved[each.name].description]

    def _goes_beyond(self, offer: str, skill: str) -> bool:
        """Whether the offer is a procedure of which this harmless skill is a part."""
        return skill in self.repertoire.skills(offer) and not self.repertoire.is_dangerous(skill)

    def _procedure_of(self, skills: list[str]) -> str | None:
        chains = ((name, set(self.repertoire.skills(name))) for name in self.repertoire.declared)
        return next((name for name, chain in chains if skills[1:] and chain == set(skills)), None)
