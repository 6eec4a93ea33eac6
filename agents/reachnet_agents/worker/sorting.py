"""Sorts a request's clauses into wishes, prohibitions, and those that nothing fits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reachnet.text.chat import may_be_chat, without_idioms
from reachnet.text.language import HAN
from reachnet.text.mood import is_inquiry
from reachnet.text.notices import notice_in
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import half_width, without_filler
from reachnet.text.provisos import provisos_in, qualifies, retracts
from reachnet.text.references import codes_in, only_looks_again, refers_back
from reachnet_agents.worker.arguments.exclusions import Exclusion, exclusions, may_exclude
from reachnet_agents.worker.arguments.mentions import mentions
from reachnet_agents.worker.arguments.reading import holds_only_values, read
from reachnet_agents.worker.choosing import Chooser
from reachnet_agents.worker.clauses import Clause, joined_in, split, would_split
from reachnet_agents.worker.guessing import Saying
from reachnet_agents.worker.plan import Wish
from reachnet_agents.worker.repertoire import Repertoire
from reachnet_agents.worker.vocabulary import Vocabulary, own_words

_AGAIN = lazy_regex(r"\b(?:again|once more)\b|再次|重新|一[次遍]", re.IGNORECASE)
_LIMITING = lazy_regex(r"(?:please )?(?:wait|hold|only|just|except)\b|[先要]?等|只", re.IGNORECASE)
_GIVES_REASON = lazy_regex(r"\b(?:because|reason)\b|因为|原因|理由", re.IGNORECASE)


@dataclass(frozen=True)
class Sorter:
    """For one run of one task."""

    vocabulary: Vocabulary
    chooser: Chooser

    @property
    def repertoire(self) -> Repertoire:
        return self.vocabulary.repertoire

    def clauses_of(self, request: str) -> list[Clause]:
        """A trigger, a choice or a list of exclusions is never split."""
        listed = (
            request[min(each.listed[0], each.marker[1]) : each.listed[1]]
            for each in self._exclusions(request)
        )
        return split(request, [*self.repertoire.whole_phrases, *filter(would_split, listed)])

    async def sort(
        self, clauses: list[Clause], request: str
    ) -> tuple[list[Wish], list[Clause], list[Clause]]:
        """The wishes, the clauses that forbid, and those that nothing fits."""
        wishes: list[Wish] = []
        forbidden: list[Clause] = []
        unfit: list[Clause] = []
        waiting: list[str] = []
        open_end: int | None = None
        remarks = [*self._remarks(clauses), *self._chat(clauses)]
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
            elif not (clause in remarks or self._amends(wishes, clause)) and (
                offer := await self.chooser.choose(clause.text, request, f"route:{number}")
            ):
                wishes.append(Wish(offer, ", ".join([*waiting, clause.text]), clause.is_later))
                waiting, open_end = [], clause.end
            else:
                unfit.append(clause)
        if wishes and waiting:
            wishes[-1] = replace(wishes[-1], text=", ".join([*waiting, wishes[-1].text]))
        return self._without_echoes(wishes), forbidden, unfit

    def _remarks(self, clauses: list[Clause]) -> list[Clause]:
        """In a follow-up, any words resemble some request about the last thing.

        So where one clause plainly asks for something, those that only stand beside it are not
        routed. Where none does, the clauses are routed as one. Beside an identifier, the same
        holds of statements.
        """
        saying = [clause for clause in clauses if not self._asks_nothing(clause)]
        if not clauses[1:] or (len(saying) == 1 and is_inquiry(saying[0].text)):
            return []
        joined = joined_in(clauses)
        plain = [c for c in clauses if not c.forbids and self._asks_plainly(c)]
        if not self.vocabulary.noun:
            is_aimed = plain and any(codes_in(clause.text) for clause in clauses)
            return [c for c in clauses if is_aimed and c not in plain and c.is_statement]
        asking = [
            c for c in plain if not c.is_statement or self.vocabulary.by_place(c.text)
        ] or plain
        if not asking and (joined or any(clause.forbids for clause in clauses)):
            aimed = [c for c in clauses if c in joined or refers_back(c.text)]
            return [clause for clause in clauses if clause.is_statement or clause not in aimed]
        return [c for c in clauses if c not in asking and (c not in joined or c.is_statement)]

    def _chat(self, clauses: list[Clause]) -> list[Clause]:
        """Beside a plain request, "thanks in advance" asks for no message to be sent."""
        if not clauses[1:]:
            return []
        others = [clause for clause in clauses if not self._asks_plainly(clause)]
        chat = [clause for clause in others if clause.is_chat and not is_inquiry(clause.text)]
        named = {name for clause in clauses for name in self.vocabulary.named(clause.text)}
        if any(map(self.repertoire.is_dangerous, named)):
            # These are only kept from routing. One that follows the effect is still asked about.
            joined = joined_in(clauses)
            chat += [c for c in others if c not in joined and _may_be_chat(c)]
        if len(others) < len(clauses):
            return chat
        courtesies = [clause for clause in chat if clause.is_courtesy]
        return courtesies if len(courtesies) < len(clauses) else []

    def _amends(self, wishes: list[Wish], clause: Clause) -> bool:
        """After a refund, "I changed my mind" and "the shipping only" ask for no other skill."""
        if not (wishes and self.repertoire.is_dangerous(wishes[-1].offer)):
            return False
        plain = without_idioms(clause.text)
        is_proviso = bool(provisos_in(plain)) and not self._asks_plainly(clause)
        is_proviso |= qualifies(plain) and not self._asks_another(wishes[-1], clause)
        is_a_step = clause.is_joined and not _LIMITING.match(plain)
        is_proviso = is_proviso and not (is_a_step or is_inquiry(clause.text))
        return is_proviso or (retracts(clause.text) and not codes_in(clause.text))

    def _asks_another(self, wish: Wish, clause: Clause) -> bool:
        """After a refund, 退给我同事 has the refund's own verb, and asks for no second one."""
        others = self.vocabulary.named(clause.text) - {wish.offer}
        is_placed = self.vocabulary.by_place(own_words(clause.text))
        return bool(others or is_placed or codes_in(clause.text))

    def _asks_plainly(self, clause: Clause) -> bool:
        text = without_idioms(clause.text)
        saying = Saying(own_words(text), self.vocabulary)
        says_deed = not is_inquiry(clause.text) and saying.actions()
        return self.vocabulary.names_action(clause.text) or bool(says_deed)

    def _without_echoes(self, wishes: list[Wish]) -> list[Wish]:
        """ "Refund it, I want my money back" is two clauses and one refund."""
        kept: list[Wish] = []
        for wish in wishes:
            # "…, then mail it to me" names a later step of the same procedure.
            is_step = wish.offer in self.repertoire.procedures and not _AGAIN.search(wish.text)
            is_echo = is_step or not wish.is_later or only_looks_again(wish.text)
            if kept and kept[-1].offer == wish.offer and is_echo:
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
        if clause.is_later or clause.is_condition or self.vocabulary.names_action(clause.text):
            return False
        if not clause.forbids and holds_only_values(parameters, clause.text):
            return True
        prose = {parameter.name for parameter in parameters if parameter.is_prose}
        length = len(wish.text.rstrip())
        is_open = any(
            mention.parameter in prose and mention.end >= length and wish.text[length - 1].isalnum()
            for mention in read(parameters, wish.text).spans
        )
        if is_open and self.repertoire.is_dangerous(wish.offer) and _ends_prose(wish, clause):
            return False
        return is_open and not (clause.is_joined and HAN.match(clause.text))

    def _narrows(self, wish: Wish, clause: Clause) -> bool:
        """Whether the clause leaves values out of the wish, as "but not East China" does."""
        parameters = self.repertoire.all_parameters(wish.offer)
        excluded = read(parameters, clause.text).excluded
        if not excluded or clause.is_later or self.vocabulary.named(clause.text) - {wish.offer}:
            return False
        opens = not without_filler(clause.text[: excluded[0].span[0]])
        is_list = excluded[0].parameter.is_list
        return (opens and is_list) or holds_only_values(parameters, clause.text)

    def _only_excludes(self, clause: Clause) -> bool:
        return self._asks_nothing(clause) and any(
            each.parameter.is_list for each in self._exclusions(clause.text)
        )

    def _extends_place(self, wish: Wish, clause: Clause) -> bool:
        """Whether an address runs on into the clause with which the wish ends."""
        if clause.is_joined or clause.forbids or self.vocabulary.named(clause.text) - {wish.offer}:
            return False
        places = [p for p in self.repertoire.all_parameters(wish.offer) if p.is_place]
        start = len(wish.text) - len(clause.text)
        return any(m.start <= start < m.end for m in read(places, wish.text).spans)

    def _asks_nothing(self, clause: Clause) -> bool:
        return not self.vocabulary.names_action(clause.text) and any(
            holds_only_values(parameters, clause.text)
            for parameters in self.repertoire.parameters.values()
        )

    def _exclusions(self, text: str) -> Iterator[Exclusion]:
        for parameters in self.repertoire.parameters.values() if may_exclude(text) else ():
            if mentions(parameters, text) or exclusions(parameters, text):
                yield from read(parameters, text).excluded


def _ends_prose(wish: Wish, clause: Clause) -> bool:
    """A message may say "wait until Friday". After a reason, that is said to the worker."""
    if not _GIVES_REASON.search(wish.text) or notice_in(wish.text):
        return retracts(clause.text) and not clause.is_statement
    plain = without_idioms(half_width(clause.text))
    amends = clause.forbids or qualifies(plain) or provisos_in(plain)
    return retracts(clause.text) or bool(amends and not clause.is_statement)


def _may_be_chat(clause: Clause) -> bool:
    return may_be_chat(clause.text) and not is_inquiry(clause.text)
