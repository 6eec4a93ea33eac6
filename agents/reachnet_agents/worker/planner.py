"""Plans a request with no model: each clause goes to a skill or a procedure."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from reachnet.contracts.base import JsonObject
from reachnet.errors import RunError, UsageError
from reachnet.text.language import HAN
from reachnet.text.mood import is_inquiry
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import without_filler
from reachnet.text.references import refers_back
from reachnet_agents.worker.arguments.corrections import corrected
from reachnet_agents.worker.arguments.leftovers import leftovers
from reachnet_agents.worker.arguments.parameters import as_text
from reachnet_agents.worker.arguments.reading import holds_only_values, read
from reachnet_agents.worker.asking import Interview
from reachnet_agents.worker.choosing import Chooser
from reachnet_agents.worker.clauses import Clause, split, states_condition
from reachnet_agents.worker.plan import Plan, Wish, steps_for
from reachnet_agents.worker.repertoire import Repertoire
from reachnet_agents.worker.wording import literal, menu

MAX_CLAUSES = 40

_AGAIN = lazy_regex(r"\b(?:again|once more)\b|再次|重新|一[次遍]", re.IGNORECASE)


@dataclass(frozen=True)
class Planner:
    """For one run of one task."""

    repertoire: Repertoire
    chooser: Chooser
    interview: Interview

    async def plan(self, request: str, given: JsonObject) -> Plan:
        request = corrected(list(self.repertoire.parameters.values()), request)
        clauses = split(request, self._whole_phrases(request))
        if len(clauses) > MAX_CLAUSES:
            raise UsageError(self.interview.wording.say("too_many_clauses", limit=MAX_CLAUSES))
        wishes, forbidden, unfit = await self._sort(clauses, request)
        wishes = self._without_echoes(wishes)
        if not wishes and len(unfit) > 1 and not forbidden:
            # Clauses that mean nothing apart may be one request.
            offer = await self.chooser.choose(request, request, "route:whole")
            wishes, unfit = ([Wish(offer, request)], []) if offer else ([], unfit)
        if not wishes and (unfit or not forbidden):
            agent, offers = literal(self.repertoire.agent.name), self.repertoire.offers.values()
            key = "no_answer" if is_inquiry(request) else "nothing_fits"
            refusal = self.interview.wording.say(key, agent=agent, menu=menu(offers))
            raise UsageError(refusal)
        chains = any(wish.offer in self.repertoire.procedures for wish in wishes)
        banned = await self.chooser.banned_by(forbidden) if chains else set()
        falls_short = self._falls_short(clauses, unfit, wishes)
        waived = self._waived(request, clauses, unfit, wishes)
        return Plan(
            steps_for(wishes, self.repertoire, given, banned),
            given,
            forbidden=[clause.text for clause in forbidden],
            unfit=list(dict.fromkeys([*(clause.text for clause in unfit), *waived])),
            falls_short=falls_short,
        )

    async def _sort(
        self, clauses: list[Clause], request: str
    ) -> tuple[list[Wish], list[Clause], list[Clause]]:
        """The wishes, the clauses that forbid, and those that nothing fits."""
        wishes: list[Wish] = []
        forbidden: list[Clause] = []
        unfit: list[Clause] = []
        waiting: list[str] = []
        open_end: int | None = None
        remarks = self._remarks(clauses)
        for number, clause in enumerate(clauses):
            if open_end and open_end <= clause.start:
                longer = replace(wishes[-1], text=wishes[-1].text + request[open_end : clause.end])
                if self._continues(wishes[-1], clause) or self._extends_place(longer, clause):
                    wishes[-1], open_end = longer, clause.end
                    continue
            open_end = None
            if wishes and self._narrows(wishes[-1], clause):
                wishes[-1] = replace(wishes[-1], text=f"{wishes[-1].text}; {clause.text}")
            elif clause.forbids and not (clauses[1:] and self._only_excludes(clause)):
                forbidden.append(clause)
            elif clause.is_condition or (clauses[1:] and self._asks_nothing(clause)):
                waiting.append(clause.text)
            elif clause not in remarks and (
                offer := await self.chooser.choose(clause.text, request, f"route:{number}")
            ):
                wishes.append(Wish(offer, ", ".join([*waiting, clause.text]), clause.is_later))
                waiting, open_end = [], clause.end
            else:
                unfit.append(clause)
        if wishes and waiting:
            wishes[-1] = replace(wishes[-1], text=", ".join([*waiting, wishes[-1].text]))
        return wishes, forbidden, unfit

    def _remarks(self, clauses: list[Clause]) -> list[Clause]:
        """In a follow-up, any words resemble some request about the last thing.

        So where one clause plainly asks for something, those that only stand beside it are not
        routed. Where none does, the clauses are routed as one.
        """
        if not self.chooser.noun or not clauses[1:]:
            return []
        joined = _joined(clauses)
        plain = [c for c in clauses if not c.forbids and self.chooser.names_action(c.text)]
        asking = [c for c in plain if not c.is_statement or self.chooser.by_place(c.text)] or plain
        if not asking and (joined or any(clause.forbids for clause in clauses)):
            aimed = [c for c in clauses if c in joined or refers_back(c.text)]
            return [clause for clause in clauses if clause.is_statement or clause not in aimed]
        return [c for c in clauses if c not in asking and (c not in joined or c.is_statement)]

    def _without_echoes(self, wishes: list[Wish]) -> list[Wish]:
        """ "Refund it, I want my money back" is two clauses and one refund."""
        kept: list[Wish] = []
        for wish in wishes:
            # "…, then mail it to me" names a later step of the same procedure.
            is_step = wish.offer in self.repertoire.procedures and not _AGAIN.search(wish.text)
            if kept and kept[-1].offer == wish.offer and (is_step or not wish.is_later):
                parameters = self.repertoire.all_parameters(wish.offer)
                first, second = (read(parameters, each.text).spans for each in (kept[-1], wish))
                if not (first and second) and not self.repertoire.is_agent(wish.offer):
                    # Free text runs to the end, so the clause that has values goes last.
                    texts = (wish.text, kept[-1].text) if first else (kept[-1].text, wish.text)
                    kept[-1] = replace(kept[-1], text="; ".join(texts))
                    continue
            kept.append(wish)
        return kept

    def _continues(self, wish: Wish, clause: Clause) -> bool:
        """Whether the clause gives more values for the wish, or goes on with its free text."""
        parameters = self.repertoire.all_parameters(wish.offer)
        if clause.is_later or clause.is_condition or self.chooser.names_action(clause.text):
            return False
        if not clause.forbids and holds_only_values(parameters, clause.text):
            return True
        prose = {parameter.name for parameter in parameters if parameter.is_prose}
        length = len(wish.text.rstrip())
        is_open = any(
            mention.parameter in prose and mention.end >= length and wish.text[length - 1].isalnum()
            for mention in read(parameters, wish.text).spans
        )
        return is_open and not (clause.is_joined and HAN.match(clause.text))

    def _narrows(self, wish: Wish, clause: Clause) -> bool:
        """Whether the clause leaves values out of the wish, as "but not East China" does."""
        parameters = self.repertoire.all_parameters(wish.offer)
        excluded = read(parameters, clause.text).excluded
        if not excluded or clause.is_later or self.chooser.named(clause.text) - {wish.offer}:
            return False
        opens = not without_filler(clause.text[: excluded[0].span[0]])
        is_list = excluded[0].parameter.is_list
        return (opens and is_list) or holds_only_values(parameters, clause.text)

    def _only_excludes(self, clause: Clause) -> bool:
        return self._asks_nothing(clause) and any(
            each.parameter.is_list
            for parameters in self.repertoire.parameters.values()
            for each in read(parameters, clause.text).excluded
        )

    def _extends_place(self, wish: Wish, clause: Clause) -> bool:
        """Whether an address runs on into the clause with which the wish ends."""
        if clause.is_joined or clause.forbids or self.chooser.named(clause.text) - {wish.offer}:
            return False
        places = [p for p in self.repertoire.all_parameters(wish.offer) if p.is_place]
        start = len(wish.text) - len(clause.text)
        return any(m.start < start < m.end for m in read(places, wish.text).spans)

    def _asks_nothing(self, clause: Clause) -> bool:
        return not self.chooser.names_action(clause.text) and any(
            holds_only_values(parameters, clause.text)
            for parameters in self.repertoire.parameters.values()
        )

    def _falls_short(self, clauses: list[Clause], unfit: list[Clause], wishes: list[Wish]) -> bool:
        """A clause set off by punctuation alone is taken for a remark, and is only reported."""
        joined = _joined(clauses)
        asked = [clause.text for clause in unfit if clause in joined]
        if self.chooser.noun:
            asked = [c.text for c in unfit if c in joined and not c.is_statement]
        if not asked or not any(self.repertoire.is_dangerous(wish.offer) for wish in wishes):
            return bool(asked)
        self._go_on("go-on", "go_on", asked)
        return False

    def _waived(
        self, request: str, clauses: list[Clause], unfit: list[Clause], wishes: list[Wish]
    ) -> list[str]:
        """The conditions that no parameter takes, once the caller agrees to go without them."""
        if not wishes or any(self.repertoire.is_agent(wish.offer) for wish in wishes):
            return []
        joined = _joined(clauses)
        # These are dealt with, or asked about, on their own.
        settled = [
            c.text
            for c in clauses
            if states_condition(c.text) or (c in unfit and (c in joined or c.is_statement))
        ]
        settled += [c.text for c in clauses if c.forbids and self.chooser.names_action(c.text)]
        skills = [self.repertoire.all_parameters(wish.offer) for wish in wishes]
        conditions = [
            text
            for text in leftovers(skills, request)
            if not any(text in clause for clause in settled)
            and not (len(text.split()) == 1 and text.isalpha() and self.chooser.named(text))
        ]
        if conditions:
            self._go_on("go-without", "go_without", conditions)
        return conditions

    def _go_on(self, key: str, question: str, without: list[str]) -> None:
        wording = self.interview.wording
        if not self.interview.agrees(key, wording.say(question, clauses=wording.listing(without))):
            raise RunError(wording.say("called_off"))

    def _whole_phrases(self, request: str) -> list[str]:
        phrases = [phrase for offer in self.repertoire.offers.values() for phrase in offer.triggers]
        for parameter in (p for listed in self.repertoire.parameters.values() for p in listed):
            phrases += map(as_text, parameter.choices)
            phrases += [alias for aliases in parameter.aliases.values() for alias in aliases]
        for parameters in self.repertoire.parameters.values():
            for each in read(parameters, request).excluded:
                start, end = each.listed
                phrases.append(request[min(start, each.marker[1]) : end])
        return [phrase for phrase in phrases if len(split(phrase)) > 1]


def _joined(clauses: list[Clause]) -> set[Clause]:
    return {clause for pair in pairwise(clauses) if pair[1].is_joined for clause in pair}
