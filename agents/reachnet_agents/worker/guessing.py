"""Tells a clause that asks for a skill from one that is only on its subject."""

from dataclasses import dataclass

from reachnet.routing.candidate import Candidate
from reachnet.routing.deeds import mentions_deed, names_deed, undoes
from reachnet.routing.naming import is_given_its_value, notifiers_among
from reachnet.routing.signs import identifiers_for
from reachnet.routing.verbs import from_verb
from reachnet.text.fragments import asks_tersely
from reachnet.text.mood import is_inquiry, only_looks
from reachnet.text.notices import notice_in
from reachnet.text.phrases import blanked
from reachnet.text.places import gives_street, speaks_of_moving
from reachnet.text.references import codes_in, noun_of, without_codes
from reachnet.text.terms import stem, terms_of
from reachnet_agents.worker.arguments.reading import read
from reachnet_agents.worker.clauses import is_statement
from reachnet_agents.worker.vocabulary import Vocabulary


@dataclass(frozen=True)
class Saying:
    """One clause of a request."""

    text: str
    vocabulary: Vocabulary

    def only_asks(self, request: str) -> bool:
        """Whether it wants to be told something, and nothing done."""
        text, vocabulary = self.text, self.vocabulary
        if is_inquiry(text) or is_inquiry(request) or vocabulary.only_names_another(request):
            return True
        looks = bool(vocabulary.noun) and only_looks(text)
        looks |= bool(vocabulary.noun or codes_in(text)) and asks_tersely(request)
        return looks and not (vocabulary.names_action(text) or undoes(text))

    def lookups_of_its_thing(self) -> list[str]:
        """Those that take the identifier that it gives, or the choice that they are named for."""
        repertoire = self.vocabulary.repertoire
        return [
            name
            for name, offer in repertoire.offers.items()
            if offer.answers and (identifiers_for(offer, self.text) or self._names_subject(name))
        ]

    def _names_subject(self, name: str) -> bool:
        parameters = self.vocabulary.repertoire.all_parameters(name)
        return bool(read([each for each in parameters if each.is_subject], self.text).spans)

    def is_a_guess(self, name: str, request: str) -> bool:
        """Whether the classifier's choice is one to ask about.

        With the thing known, any words resemble each skill that takes it. Without, the
        likeness is one of meaning, as that of "my keyboard broke" to opening a ticket is.
        """
        vocabulary, offer = self.vocabulary, self.vocabulary.repertoire.offers[name]
        is_weak = bool(vocabulary.noun) or undoes(self.text)
        if not offer.answers:
            is_weak |= bool(codes_in(vocabulary.with_subjects_as_codes(request)))
            is_weak |= mentions_deed(self.text, offer)
        return is_weak and not (vocabulary.repertoire.is_agent(name) or self.asks_for(name))

    def asks_for(self, name: str) -> bool:
        text, offer = self.text, self.vocabulary.repertoire.offers[name]
        return (
            (offer.answers and only_looks(without_codes(text)))
            or name in (*self.vocabulary.triggered(text), self.vocabulary.by_place(text))
            or any(map(self._says_deed, offer.parts or [offer]))
            or self._is_like_an_example(offer)
        )

    def actions(self) -> list[str]:
        """Those that it asks for, whatever the classifier makes of it."""
        skills = self.vocabulary.repertoire.single_offers
        return [skill.name for skill in skills if skill.acts and self._says_deed(skill)]

    def _says_deed(self, skill: Candidate) -> bool:
        text, repertoire = self.text, self.vocabulary.repertoire
        nouns = [noun_of(each.name) for each in repertoire.identifiers_of(skill.name)]
        has_place = any(each.is_place for each in repertoire.parameters[skill.name])
        return (
            (names_deed(text, skill) and not is_statement(text))
            or any(is_given_its_value(text, skill, noun) for noun in nouns)
            or bool(notifiers_among([skill]) and notice_in(text))
            or (has_place and (speaks_of_moving(text) or gives_street(text)))
        )

    def _is_like_an_example(self, offer: Candidate) -> bool:
        """As "mark it done" has only words of "Mark TCK-7 as done"."""
        values = read(self.vocabulary.repertoire.all_parameters(offer.name), self.text).covered
        said = {*terms_of(from_verb(without_codes(blanked(self.text, values))))}
        said.discard(stem(self.vocabulary.noun))
        return len(said) > 1 and any(said <= {*terms_of(each)} for each in offer.examples)
