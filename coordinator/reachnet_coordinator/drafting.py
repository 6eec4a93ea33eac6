"""Gets a draft that meets the standards, by each remedy in turn, or fails."""

from collections.abc import Sequence

from reachnet.a2a.content import Content
from reachnet.contracts.draft import AttributionRequest, Draft, Rework, WritingRequest
from reachnet.contracts.ruling import Ruling
from reachnet.contracts.verdict import Failure
from reachnet.errors import ReachError, RunError
from reachnet_coordinator.arbitration import arbitrate
from reachnet_coordinator.arbitration.drafts import (
    Candidate,
    Contest,
    Judgment,
    Remedy,
    failed_positions,
)
from reachnet_coordinator.delegation import Delegation, read, undelivered, words_in
from reachnet_coordinator.dossier import Dossier
from reachnet_coordinator.journal import Briefing, Delivery
from reachnet_coordinator.outsiders.briefs import writing_brief
from reachnet_coordinator.reviewing import review
from reachnet_coordinator.terms import ROLES

_NEUTRAL_TITLE = {"en": "Report", "zh": "报告"}


class Drafting:
    def __init__(
        self,
        briefing: Briefing,
        dossier: Dossier,
        delegation: Delegation,
        rework_rounds: int,
        rulings: list[Ruling],
    ) -> None:
        """Each ruling is added to `rulings` as it is made, so that a failed goal has them too."""
        self.dropped: list[Failure] = []
        self.fell_back = False
        [self._write], [self._check] = (
            briefing.plan.of_kind("write"),
            briefing.plan.of_kind("check"),
        )
        self._intent = briefing.intent
        self._dossier = dossier
        self._delegation = delegation
        self._rulings = rulings
        self._reworks = rework_rounds
        self._reserves = list(self._write.reserves)
        # A second cut removes a heading that the first left without its evidence.
        self._cuts = 2

    async def run(self) -> Candidate:
        drafts = await self._commission([self._write.agent, *self._write.others])
        while True:
            candidates = await review(drafts, self._dossier, self._check, self._delegation)
            rejected = (name for each in candidates for name in each.verdict.rejected_evidence)
            self._dossier = self._dossier.without(rejected)
            judgment = arbitrate(Contest(candidates, self._remedies()), self._dossier.standards)
            self._rulings += judgment.rulings
            if judgment.remedy == "accept":
                return self._accept(judgment.chosen)
            drafts = await self._apply(judgment)

    def _remedies(self) -> list[Remedy]:
        can_write = bool(self._dossier.evidence) and self._cuts == 2
        left: dict[Remedy, object] = {
            "rework": can_write and self._reworks,
            "reassign": can_write and self._reserves and not self.fell_back,
            "quote": can_write and not self.fell_back,
            "cut": bool(self._dossier.evidence) and self._cuts,
        }
        return [remedy for remedy, is_left in left.items() if is_left]

    async def _apply(self, judgment: Judgment) -> dict[str, Draft]:
        author, failures = judgment.chosen.agent, judgment.failures
        draft = judgment.chosen.manuscript.draft
        match judgment.remedy:
            case "rework":
                self._reworks -= 1
                return await self._commission([author], Rework(draft=draft, failures=failures))
            case "reassign":
                return await self._commission([self._reserves.pop(0)])
            case "quote":
                self.fell_back = True
                writers = (self._write.agent, *self._write.others, *self._write.reserves)
                return await self._commission(
                    [ROLES["write"] if ROLES["write"] in writers else author]
                )
            case "cut":
                self._cuts -= 1
                self.dropped += {f.sentence: f for f in failures if f.sentence is not None}.values()
                return {author: cut(draft, failures)}
        standards = ", ".join(dict.fromkeys(failure.standard for failure in failures))
        rest = "" if self._dossier.evidence else " No other evidence answers the goal."
        raise RunError(
            f"No draft met the standards ({standards}). {failures[0].reason}{rest} "
            "Nothing is published."
        )

    async def _commission(
        self, writers: Sequence[str], rework: Rework | None = None
    ) -> dict[str, Draft]:
        """A draft from each writer that delivers one, or else from the next in reserve."""
        request = WritingRequest(
            intent=self._intent,
            evidence=self._dossier.evidence,
            rework=rework,
            quotes_only=self.fell_back,
        )
        errands = [
            self._delegation.errand(
                self._write, self._content(name, request), name, True, bool(self._reserves)
            )
            for name in writers
        ]
        drafts: dict[str, Draft] = {}
        errors: dict[str, ReachError] = {}
        for name, delivery in zip(writers, await self._delegation.run(errands), strict=True):
            try:
                drafts[name] = await self._draft_in(delivery, request)
            except ReachError as error:
                errors[name] = error
        if not drafts and not self._reserves:
            raise next(iter(errors.values()))
        self._rulings += [undelivered(agent, str(error)) for agent, error in errors.items()]
        return drafts or await self._commission([self._reserves.pop(0)])

    def _content(self, writer: str, request: WritingRequest) -> Content:
        if writer == ROLES["write"]:
            return Content.of(request)
        brief = writing_brief(request, self._dossier.standards)
        return Content(brief) if writer in self._write.outsiders else Content.of(request, brief)

    async def _draft_in(self, delivery: Delivery, request: WritingRequest) -> Draft:
        if delivery.content.data and delivery.step.agent not in self._write.outsiders:
            return read(delivery, Draft)
        asked = AttributionRequest(
            reply=words_in(delivery), intent=request.intent, evidence=request.evidence
        )
        subtask = self._check.model_copy(update={"id": "attribute"})
        errand = self._delegation.errand(subtask, Content.of(asked))
        [attributed] = await self._delegation.run([errand])
        return read(attributed, Draft)

    def _accept(self, chosen: Candidate) -> Candidate:
        if reason := chosen.manuscript.draft.fallback:
            self.fell_back = True
            self._rulings.append(
                Ruling(
                    kind="draft",
                    standard="model_replied",
                    decision="degrade",
                    reason=reason,
                    agent=chosen.agent,
                )
            )
        return chosen


def cut(draft: Draft, failures: Sequence[Failure]) -> Draft:
    """The draft less the sentences and headings that failed."""
    headings = {failure.heading for failure in failures}
    sections = [
        section.model_copy(update={"heading": ""}) if number in headings else section
        for number, section in enumerate(draft.sections, start=1)
    ]
    title = _NEUTRAL_TITLE[draft.language] if 0 in headings else draft.title
    trimmed = draft.model_copy(update={"title": title, "sections": sections})
    return trimmed.without(failed_positions(failures))
