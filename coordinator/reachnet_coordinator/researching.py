"""Gets a research subtask's findings, from whichever agent delivers them."""

from collections.abc import Sequence
from dataclasses import dataclass

from reachnet.a2a.content import Content
from reachnet.contracts.evidence import Findings, LeadFindings, LeadRequest, ResearchRequest
from reachnet.contracts.intent import Intent
from reachnet.contracts.plan import Subtask
from reachnet.contracts.ruling import Ruling
from reachnet.errors import ReachError, UsageError
from reachnet_coordinator.delegation import Delegation, read, undelivered, words_in
from reachnet_coordinator.journal import Delivery
from reachnet_coordinator.ledger import Errand
from reachnet_coordinator.outsiders.briefs import research_brief


@dataclass
class Researching:
    subtask: Subtask
    intent: Intent
    delegation: Delegation

    def __post_init__(self) -> None:
        self._reserves = list(self.subtask.reserves)

    def errands(self, agents: Sequence[str] = ()) -> list[Errand]:
        """For these agents, or else for those that are given the subtask first."""
        subtask = self.subtask
        agents = agents or [subtask.agent, *subtask.others]
        may_fail = bool(subtask.others or subtask.reserves)
        return [
            self.delegation.errand(subtask, self._content(a), a, may_fail, bool(self._reserves))
            for a in agents
        ]

    async def findings(self, deliveries: Sequence[Delivery]) -> dict[str, Findings]:
        """By agent. The next in reserve is asked while nothing has been found that counts."""
        found: dict[str, Findings] = {}
        errors: dict[str, ReachError] = {}
        while True:
            for delivery in deliveries:
                try:
                    found[delivery.step.agent] = await self._read(delivery)
                except ReachError as error:
                    errors[delivery.step.agent] = error
            if not self._reserves or self._is_settled(found, errors):
                break
            deliveries = await self.delegation.run(self.errands([self._reserves.pop(0)]))
        if not found:
            raise next(iter(errors.values()))
        self.delegation.rulings += [undelivered(name, str(error)) for name, error in errors.items()]
        return found

    def _is_settled(self, found: dict[str, Findings], errors: dict[str, ReachError]) -> bool:
        # Only an agent that has read the documents can say that they hold nothing, or that the
        # request is at fault.
        refusing = (name for name, error in errors.items() if isinstance(error, UsageError))
        is_known = any(name not in self.subtask.outsiders for name in (*found, *refusing))
        return is_known or any(each.evidence for each in found.values())

    async def _read(self, delivery: Delivery) -> Findings:
        agent, subtask = delivery.step.agent, self.subtask
        if agent not in subtask.outsiders:
            return read(delivery, Findings)
        request = LeadRequest(**dict(self._request), lead=words_in(delivery))
        content = Content.of(request, files=self.delegation.goal.files)
        errand = self.delegation.errand(subtask, content, subtask.reader, may_fail=True)
        [looked_up] = await self.delegation.run([errand])
        findings = read(looked_up, LeadFindings)
        self.delegation.rulings.append(self._on_lead(agent, findings))
        return findings

    def _on_lead(self, agent: str, findings: LeadFindings) -> Ruling:
        is_replaced = not findings.evidence and self._reserves and not self.subtask.others
        is_aside = findings.confirmed and not findings.evidence
        aside = " None of them bears on the question." if is_aside else ""
        return Ruling(
            kind="candidates",
            standard="quotes_exact",
            decision="reassign" if is_replaced else "select",
            reason=(
                f"Only quotes that a source bears out are kept: {findings.confirmed} of "
                f"{findings.offered} from {agent}.{aside}"
            ),
            agent=agent,
            kept_all=bool(findings.evidence) and findings.confirmed == findings.offered,
        )

    def _content(self, agent: str) -> Content:
        if agent in self.subtask.outsiders:
            return Content(research_brief(self.subtask.instruction))
        return Content.of(self._request, files=self.delegation.goal.files)

    @property
    def _request(self) -> ResearchRequest:
        goal, text = self.delegation.goal, self.subtask.instruction
        entities = [entity for entity in self.intent.entities if entity in text]
        return ResearchRequest(
            question=text, entities=entities, collections=goal.collections, web=goal.web
        )
