"""Holds a plan against the request, so that nothing which bears on an effect is dropped unasked."""

from collections.abc import Sequence
from dataclasses import dataclass

from reachnet.text.mood import is_inquiry
from reachnet.text.provisos import qualifies, retracts
from reachnet.text.references import codes_in
from reachnet_agents.worker.arguments.unused import Unused, own_terms
from reachnet_agents.worker.clauses import Clause, split
from reachnet_agents.worker.plan import Plan, Step, Wish
from reachnet_agents.worker.repertoire import Repertoire
from reachnet_agents.worker.vocabulary import Vocabulary


def unused_by(step: Step, plan: Plan, repertoire: Repertoire) -> Unused:
    """What the step's own clause says, and no step takes."""
    remarks = [each.text for each in _remarks_in(step, repertoire)]
    return _unused(step.text, _skills_of(plan), repertoire, [*plan.unfit, *remarks])


def passed_over(step: Step, plan: Plan, repertoire: Repertoire) -> list[str]:
    """The remarks that were routed with the step, and say more than its call does."""
    words = _unused(step.text, _skills_of(plan), repertoire, plan.unfit).words
    return [
        remark.text
        for remark in _remarks_in(step, repertoire)
        if not remark.is_courtesy and any(remark.start <= at < remark.end for at, _ in words)
    ]


@dataclass(frozen=True)
class Asides:
    """The clauses of a request that no skill serves."""

    vocabulary: Vocabulary
    wishes: Sequence[Wish]
    clauses: Sequence[Clause]

    def bearing(self, asides: Sequence[Clause]) -> list[Clause]:
        """Those that may change a dangerous wish, as "split equally" does."""
        return [each for each in asides if self._effects and self._bears(each)]

    def retracting(self, asides: Sequence[Clause]) -> list[Clause]:
        """Those that may take back a dangerous wish before them."""
        later = (each for each in asides if self._follows_an_effect(each))
        return [each for each in later if retracts(each.text) or self._forbids_a_wish(each)]

    @property
    def _effects(self) -> list[Wish]:
        repertoire = self.vocabulary.repertoire
        own = (wish for wish in self.wishes if not repertoire.is_agent(wish.offer))
        return [wish for wish in own if repertoire.is_dangerous(wish.offer)]

    def _follows_an_effect(self, aside: Clause) -> bool:
        before = [each.text for each in self.clauses if each.start < aside.start]
        return any(
            all(part.text in before for part in split(wish.text)[-1:]) or wish.text in before
            for wish in self._effects
        )

    def _bears(self, aside: Clause) -> bool:
        if _only_remarks(aside, self.vocabulary):
            return False
        unused = self._unused(aside)
        says_more = unused.words or unused.has_number or qualifies(aside.text)
        return bool(unused.provisos or (says_more and self._follows_an_effect(aside)))

    def _forbids_a_wish(self, aside: Clause) -> bool:
        """As "don't" and 不付了 do, which name no other skill and no other thing."""
        repertoire, wished = self.vocabulary.repertoire, " ".join(w.text for w in self._effects)
        if not aside.forbids or any(code not in wished for code in codes_in(aside.text)):
            return False
        own = {skill for wish in self._effects for skill in repertoire.skills(wish.offer)[:1]}
        others = [offer for offer in repertoire.single_offers if offer.name not in own]
        mine = Unused(aside.text, [], own_terms([repertoire.offers[n] for n in own], []))
        anyone = Unused(aside.text, [], mine.known | own_terms(others, []))
        return mine.words == anyone.words

    def _unused(self, aside: Clause) -> Unused:
        repertoire = self.vocabulary.repertoire
        skills = [skill for wish in self.wishes for skill in repertoire.skills(wish.offer)]
        return _unused(aside.text, skills, repertoire)


def _skills_of(plan: Plan) -> list[str]:
    return list(dict.fromkeys(each.skill for each in plan.steps))


def _remarks_in(step: Step, repertoire: Repertoire) -> list[Clause]:
    clauses, vocabulary = split(step.text), Vocabulary(repertoire)
    return [each for each in clauses if clauses[1:] and _only_remarks(each, vocabulary)]


def _only_remarks(clause: Clause, vocabulary: Vocabulary) -> bool:
    if clause.is_statement or is_inquiry(clause.text):
        return True
    return clause.is_chat and not vocabulary.names_action(clause.text)


def _unused(
    text: str, skills: Sequence[str], repertoire: Repertoire, settled: Sequence[str] = ()
) -> Unused:
    parameters = [repertoire.parameters[skill] for skill in skills]
    offers = [
        offer
        for name, offer in repertoire.offers.items()
        if set(repertoire.skills(name)) <= set(skills)
    ]
    known = own_terms(offers, [each for listed in parameters for each in listed])
    return Unused(text, parameters, known, settled)
