"""Follows a goal from plan to result. It only decides: all I/O is in the steps it is given."""

from collections.abc import Callable, Iterable
from functools import partial

from reachnet.a2a.content import Content, File
from reachnet.contracts.action import ActionRequest
from reachnet.contracts.asking import Waiting
from reachnet.contracts.evidence import Findings, Skipped
from reachnet.contracts.goal import GoalResult, GoalState, Step, spent_on
from reachnet.contracts.plan import Plan, Subtask
from reachnet.contracts.report import PublishRequest, Report
from reachnet.contracts.ruling import Ruling
from reachnet.contracts.verdict import Failure
from reachnet.errors import InputRequired, ReachError, RunError, UsageError
from reachnet.home import COORDINATOR
from reachnet.standards.screening import conceal
from reachnet_coordinator.delegation import Delegation, Steps, read
from reachnet_coordinator.delivering import deliver, receipts_in
from reachnet_coordinator.drafting import Drafting
from reachnet_coordinator.findings import merge
from reachnet_coordinator.journal import Briefing, Goal, Journal, Outcome
from reachnet_coordinator.ledger import Canceled, Errand, Ledger
from reachnet_coordinator.researching import Researching
from reachnet_coordinator.settling import settle

_NO_EVIDENCE = {
    "en": "The documents do not cover this goal, so no report was written.",
    "zh": "文档中没有与该目标相关的内容，因此未生成报告。",
}


class Execution:
    def __init__(
        self,
        goal: Goal,
        earlier: Journal,
        steps: Steps,
        rework_rounds: int,
        report: Callable[[list[Step]], None],
    ) -> None:
        self._goal = goal
        self._steps = steps
        self._rework_rounds = rework_rounds
        self._ledger = Ledger(goal.budget, earlier, report)
        self._rulings: list[Ruling] = []
        self._delegation = Delegation(goal, steps, self._ledger, self._rulings)
        self._briefing: Briefing | None = None
        self._by_agent: dict[str, list[Findings]] = {}
        self._findings = Findings()
        self._warnings: list[Failure] = []
        self._report = goal.published
        self._files = goal.files if goal.published else []

    @property
    def rulings(self) -> list[Ruling]:
        """Those made so far, as they may be shown."""
        return [r.model_copy(update={"reason": self._conceal(r.reason)}) for r in self._rulings]

    @property
    def plan(self) -> Plan | None:
        return self._briefing.plan if self._briefing else None

    def progress(self, steps: list[Step]) -> GoalResult:
        """All that is known so far, but for the report, which is large."""
        return GoalResult(
            id=self._goal.id,
            goal=self._goal.text,
            state="working",
            degraded=any(ruling.decision == "degrade" for ruling in self._rulings),
            deliveries=receipts_in(self._ledger.journal, self.plan) if self.plan else [],
            rulings=self.rulings,
            warnings=self._warnings,
            gaps=self._shown(self._findings.gaps),
            notices=self._shown(self._findings.notices),
            skipped=self._findings.skipped,
            steps=steps,
            plan=self.plan,
        )

    async def run(self) -> Outcome:
        try:
            briefing = await self._plan()
            await self._research_and_act(briefing)
            if briefing.plan.of_kind("research"):
                if not self._findings.evidence:
                    language = briefing.intent.constraints.language
                    return self._outcome("no_evidence", _NO_EVIDENCE[language])
                await self._publish(briefing, await self._write(briefing))
            report = self._report or self._summary_of_actions()
            await deliver(briefing.plan, report, self._files, self._delegation)
            return self._outcome("completed")
        except InputRequired as pause:
            return self._outcome("input_required", pause.waiting.prompt, waiting=pause.waiting)
        except Canceled as error:
            return self._outcome("canceled", self._conceal(str(error)))
        except ReachError as error:
            reason = self._conceal(str(error))
            return self._outcome("failed", reason, refused=isinstance(error, UsageError))

    async def _plan(self) -> Briefing:
        errand = Errand("plan", COORDINATOR, partial(self._steps.plan, self._goal))
        [delivery] = await self._ledger.run([errand])
        self._briefing = briefing = read(delivery, Briefing)
        self._rulings += briefing.rulings
        return briefing

    async def _research_and_act(self, briefing: Briefing) -> None:
        inquiries = {
            subtask.id: Researching(subtask, briefing.intent, self._delegation)
            for subtask in briefing.plan.of_kind("research")
        }
        errands: dict[str, list[Errand]] = {}
        for wave in briefing.plan.waves():
            due = [subtask for subtask in wave if subtask.kind in ("research", "act")]
            for subtask in due:
                inquiry = inquiries.get(subtask.id)
                errands[subtask.id] = inquiry.errands() if inquiry else [self._action(subtask)]
            await self._delegation.run([each for subtask in due for each in errands[subtask.id]])
        found: list[Findings] = []
        for name, inquiry in inquiries.items():
            deliveries = [self._ledger.journal[errand.id] for errand in errands[name]]
            for agent, findings in (await inquiry.findings(deliveries)).items():
                self._by_agent.setdefault(agent, []).append(findings)
                found.append(findings)
        self._findings = merge(found)

    def _action(self, subtask: Subtask) -> Errand:
        text, done = subtask.instruction, filter(None, map(self._delegation.latest, subtask.needs))
        earlier = [action for delivery in done for action in delivery.step.actions]
        content = Content.of(ActionRequest(earlier=earlier), text) if earlier else Content(text)
        return self._delegation.errand(subtask, content)

    async def _write(self, briefing: Briefing) -> PublishRequest:
        dossier, rulings = await settle(self._findings, self._by_agent, briefing, self._delegation)
        self._findings = findings = dossier.findings
        self._rulings += rulings
        if not dossier.evidence:
            raise RunError("No evidence met the standards (quotes_exact). Nothing is published.")
        drafting = Drafting(briefing, dossier, self._delegation, self._rework_rounds, self._rulings)
        passed = await drafting.run()
        self._warnings = passed.verdict.warnings
        return PublishRequest(
            manuscript=passed.manuscript,
            verdict=passed.verdict,
            formats=briefing.formats,
            template=self._goal.template,
            standards=briefing.standards if "html" in briefing.formats else [],
            dropped=drafting.dropped,
            fell_back=drafting.fell_back,
            rulings=self.rulings,
            gaps=self._shown(findings.gaps),
            notices=self._shown(findings.notices),
            skipped=[
                Skipped(source=self._conceal(each.source), reason=self._conceal(each.reason))
                for each in findings.skipped
            ],
        )

    async def _publish(self, briefing: Briefing, request: PublishRequest) -> None:
        [publish] = briefing.plan.of_kind("publish")
        errand = self._delegation.errand(publish, Content.of(request))
        [delivery] = await self._delegation.run([errand])
        self._report, self._files = read(delivery, Report), delivery.content.files

    def _conceal(self, text: str) -> str:
        """For what is shown without passing through QA."""
        return conceal(text, self._briefing.standards) if self._briefing else text

    def _shown(self, texts: Iterable[str]) -> list[str]:
        return [self._conceal(text) for text in texts]

    def _outcome(
        self,
        state: GoalState,
        reason: str = "",
        waiting: Waiting | None = None,
        refused: bool = False,
    ) -> Outcome:
        steps = self._ledger.steps
        spent = spent_on(steps)
        if state == "failed" and spent.tokens:
            reason += f" Spent: {spent.tokens:,} tokens, ${spent.usd:.4f}."
        ending = {
            "state": state,
            "reason": reason,
            "report": self._report or self._summary_of_actions(),
            "waiting": waiting,
            "intent": self._briefing.intent if self._briefing else None,
        }
        result = self.progress(steps).model_copy(update=ending)
        journal = self._ledger.journal if waiting else {}
        files = self._files or self._files_of_actions()
        return Outcome(result=result, files=files, refused=refused, journal=journal)

    def _files_of_actions(self) -> list[File]:
        """The results that a worker's reply shows only in part. A third party's are not kept."""
        actions = self.plan.of_kind("act") if self.plan else []
        return [
            file
            for action in actions
            if (delivery := self._delegation.latest(action.id))
            and delivery.step.agent not in action.outsiders
            for file in delivery.content.files
            if not file.link
        ]

    def _summary_of_actions(self) -> Report | None:
        actions = self._briefing.plan.of_kind("act") if self._briefing else []
        delivered = filter(None, (self._delegation.latest(action.id) for action in actions))
        summary = "\n\n".join(item.content.text for item in delivered if item.content.text)
        return Report(markdown=summary, sentences=[]) if summary else None
