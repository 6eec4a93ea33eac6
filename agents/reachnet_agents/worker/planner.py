"""Plans a request with no model: each clause goes to a skill or a procedure."""

from collections.abc import Sequence
from dataclasses import dataclass

from reachnet.contracts.base import JsonObject
from reachnet.errors import UsageError
from reachnet.text.mood import is_inquiry
from reachnet.text.references import codes_in
from reachnet_agents.worker.arguments.corrections import corrected
from reachnet_agents.worker.arguments.leftovers import leftovers
from reachnet_agents.worker.arguments.qualifiers import Topic
from reachnet_agents.worker.asking import Interview
from reachnet_agents.worker.choosing import Chooser
from reachnet_agents.worker.clauses import Clause, joined_in, states_condition
from reachnet_agents.worker.heeding import Asides
from reachnet_agents.worker.plan import Plan, Wish, steps_for
from reachnet_agents.worker.repertoire import Repertoire
from reachnet_agents.worker.sorting import Sorter
from reachnet_agents.worker.vocabulary import Vocabulary
from reachnet_agents.worker.wording import literal, menu

MAX_CLAUSES = 40


@dataclass(frozen=True)
class Planner:
    """For one run of one task."""

    vocabulary: Vocabulary
    chooser: Chooser
    interview: Interview
    repeated: Sequence[str] = ()
    """What the user's last task did, if the request is one such as "do the same for ORD-2"."""

    @property
    def repertoire(self) -> Repertoire:
        return self.vocabulary.repertoire

    async def plan(self, request: str, given: JsonObject) -> Plan:
        if again := [Wish(name, request) for name in self.repeated]:
            return Plan(steps_for(again, self.repertoire, given), given)
        request = corrected(list(self.repertoire.parameters.values()), request)
        sorter = Sorter(self.vocabulary, self.chooser)
        clauses = sorter.clauses_of(request)
        if len(clauses) > MAX_CLAUSES:
            raise UsageError(self.interview.wording.say("too_many_clauses", limit=MAX_CLAUSES))
        wishes, forbidden, unfit = await sorter.sort(clauses, request)
        # In "east china, ORD-1: delivered or not?", only the last clause shows the mood.
        last = request[clauses[-1].start :] if clauses else ""
        asked = last if is_inquiry(last) and not unfit else request
        is_question = is_inquiry(asked) or self.vocabulary.only_names_another(request)
        if not wishes and not forbidden and (unfit[1:] or (clauses[1:] and is_question)):
            # Clauses that mean nothing apart may be one request.
            offer = await self.chooser.choose(request, asked, "route:whole")
            wishes, unfit = ([Wish(offer, request)], []) if offer else ([], unfit)
        if not wishes and (unfit or not forbidden):
            agent, offers = literal(self.repertoire.agent.name), self.repertoire.offers.values()
            key = "no_answer" if is_inquiry(request) else "nothing_fits"
            refusal = self.interview.wording.say(key, agent=agent, menu=menu(offers))
            raise UsageError(refusal)
        chains = any(wish.offer in self.repertoire.procedures for wish in wishes)
        banned = await self.chooser.banned_by(forbidden) if chains else set()
        asides = Asides(self.vocabulary, wishes, clauses)
        if retracting := asides.retracting([*unfit, *forbidden]):
            self.interview.go_on("retracted", "retracted", [each.text for each in retracting])
        standing = [clause for clause in unfit if clause not in retracting]
        falls_short = self._falls_short(clauses, standing, wishes)
        joined = joined_in(clauses)
        bearing = asides.bearing([clause for clause in standing if clause not in joined])
        waived = self._waived(request, clauses, unfit, wishes, bearing)
        return Plan(
            steps_for(wishes, self.repertoire, given, banned),
            given,
            forbidden=[clause.text for clause in forbidden if clause not in retracting],
            unfit=list(
                dict.fromkeys([*(c.text for c in unfit if not _is_only_polite(c)), *waived])
            ),
            falls_short=falls_short,
        )

    def _falls_short(self, clauses: list[Clause], unfit: list[Clause], wishes: list[Wish]) -> bool:
        """A clause set off by punctuation alone is taken for a remark, and fails no task."""
        joined = joined_in(clauses)
        asked = [clause.text for clause in unfit if clause in joined]
        if self.vocabulary.noun:
            asked = [c.text for c in unfit if c in joined and not c.is_statement]
        if not asked or not any(self.repertoire.is_dangerous(wish.offer) for wish in wishes):
            return bool(asked)
        self.interview.go_on("go-on", "go_on", asked)
        return False

    def _waived(
        self,
        request: str,
        clauses: list[Clause],
        unfit: list[Clause],
        wishes: list[Wish],
        bearing: list[Clause],
    ) -> list[str]:
        """The conditions that no parameter takes, once the caller agrees to go without them."""
        if not wishes or any(self.repertoire.is_agent(wish.offer) for wish in wishes):
            return []
        joined = joined_in(clauses)
        # These are dealt with, or asked about, on their own.
        settled = [
            c.text
            for c in clauses
            if states_condition(c.text) or (c in unfit and (c in joined or c.is_statement))
        ]
        settled += [c.text for c in clauses if c.forbids and self.vocabulary.names_action(c.text)]
        skills = [self.repertoire.all_parameters(wish.offer) for wish in wishes]
        topic = Topic.of([self.repertoire.offers[wish.offer] for wish in wishes], skills)
        settled += [clause.text for clause in bearing]
        conditions = [clause.text for clause in bearing] + [
            text
            for text in leftovers(skills, request, topic)
            if not any(text in clause for clause in settled)
            and not (len(text.split()) == 1 and text.isalpha() and self.vocabulary.named(text))
        ]
        if conditions:
            self.interview.go_on("go-without", "go_without", conditions)
        return conditions


def _is_only_polite(clause: Clause) -> bool:
    """The reply need not say that "thanks" was not acted on."""
    return clause.is_courtesy and not codes_in(clause.text)
