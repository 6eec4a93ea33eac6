"""The QA agent: it checks manuscripts, compares sources, and verifies anyone's text."""

import asyncio
import datetime
from dataclasses import replace

from reachnet.a2a.agent import Agent, Assignment
from reachnet.a2a.cards import built_in_card
from reachnet.a2a.content import Content
from reachnet.contracts.conflict import Comparison, ComparisonRequest
from reachnet.contracts.draft import AttributionRequest, Draft
from reachnet.contracts.evidence import Findings
from reachnet.contracts.manuscript import CheckRequest, Manuscript
from reachnet.contracts.verdict import Verdict
from reachnet.contracts.verification import (
    ClaimResults,
    ClaimsRequest,
    DocumentRequest,
    Verification,
)
from reachnet.nodes.context import CallContext
from reachnet.runtime import Runtime
from reachnet.standards.catalog import standards_named, using
from reachnet_agents.qa.attributing.drafting import attribute
from reachnet_agents.qa.checks import judge
from reachnet_agents.qa.checks.custom import run_custom_check
from reachnet_agents.qa.checks.review import Review
from reachnet_agents.qa.conflicts.node import comparing_node
from reachnet_agents.qa.rereading import Rereading, rereading_node
from reachnet_agents.qa.support import Checker
from reachnet_agents.qa.verifying import Verifier


class QualityAssurance(Agent):
    card = built_in_card("qa")
    fetches_links = True
    accepts = (CheckRequest, ComparisonRequest, DocumentRequest, ClaimsRequest, AttributionRequest)
    returns = (Verdict, Comparison, Verification, ClaimResults, Draft)

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self._checker = Checker(runtime)
        self._verifier = Verifier(runtime, self._checker)
        self._rereading = rereading_node(runtime.sources)
        self._comparing = comparing_node(runtime)
        runtime.executor.grant([self._rereading, self._comparing])

    async def handle(self, assignment: Assignment) -> Content:
        content, context = assignment.content, assignment.context
        keys = content.data or {}
        if "manuscript" in keys and (check := content.read(CheckRequest)):
            return await self._check(check, context)
        if "findings" in keys and (comparison := content.read(ComparisonRequest)):
            return await self._compare(comparison, context)
        if "reply" in keys and (attribution := content.read(AttributionRequest)):
            draft = await asyncio.to_thread(attribute, attribution)
            return Content.of(draft, text=f"Sentences: {len(draft.sentences)}.")
        return await self._verifier.handle(assignment)

    async def _check(self, request: CheckRequest, context: CallContext) -> Content:
        manuscript, standards = request.manuscript, standards_named(request.standards)
        trust_of = self.runtime.settings.trust_of
        review = Review(request, standards, {}, trust_of, datetime.date.today())
        rereading = Rereading(
            evidence=[*manuscript.evidence, *manuscript.disclosed],
            in_context=[name for each in review.paraphrases.values() for name in each.evidence],
        )
        reread = await self.runtime.executor.invoke(self._rereading, rereading, context)
        review = replace(review, faults=reread.faults, before=reread.before, denials=reread.denials)
        review = replace(review, supports=await self._checker.judge(review.claims, context))
        by_skills = {
            standard.id: await run_custom_check(self.runtime, standard, review, context)
            for standard in using("skill", standards)
        }
        verdict = await asyncio.to_thread(judge, review, by_skills)
        return Content.of(verdict, text="\n".join(_describe(verdict, manuscript)))

    async def _compare(self, request: ComparisonRequest, context: CallContext) -> Content:
        findings = request.findings
        rereading = Rereading(evidence=[*findings.evidence, *findings.related])
        faults = (await self.runtime.executor.invoke(self._rereading, rereading, context)).faults
        sound = Findings(
            evidence=[each for each in findings.evidence if each.id not in faults],
            related=[each for each in findings.related if each.id not in faults],
        )
        request = request.model_copy(update={"findings": sound})
        comparison = await self.runtime.executor.invoke(self._comparing, request, context)
        comparison = comparison.model_copy(update={"rejected_evidence": list(faults)})
        return Content.of(comparison, text=f"Conflicts: {len(comparison.conflicts)}.")


def _describe(verdict: Verdict, manuscript: Manuscript) -> list[str]:
    sentences = manuscript.draft.sentences
    passed = sum(grade is not None for grade in verdict.grades)
    outcome = "Passed" if verdict.passed else "Failed"
    lines = [f"{outcome}: {passed} of {len(sentences)} sentences meet the standards."]
    for label, failures in (("", verdict.failures), ("Warning: ", verdict.warnings)):
        lines += [f"{label}{each.place}, by {each.standard}: {each.reason}" for each in failures]
    return lines
