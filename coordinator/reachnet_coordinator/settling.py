"""Has QA compare the sources before anything is written, and rules on what it finds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from reachnet.a2a.content import Content
from reachnet.contracts.conflict import Comparison, ComparisonRequest, Conflict
from reachnet.contracts.evidence import Findings
from reachnet.contracts.ruling import Ruling
from reachnet.errors import ReachError
from reachnet_coordinator.arbitration import arbitrate
from reachnet_coordinator.arbitration.sources import Dispute
from reachnet_coordinator.delegation import Delegation, read
from reachnet_coordinator.dossier import Dossier
from reachnet_coordinator.findings import identity_of
from reachnet_coordinator.journal import Briefing

_REPLACED = {
    "en": "{older} is quoted, but {newer} says that it replaces it.",
    "zh": "本报告引用了 {older}，但 {newer} 声明已将其取代。",
}


async def settle(
    findings: Findings,
    by_agent: Mapping[str, Sequence[Findings]],
    briefing: Briefing,
    delegation: Delegation,
) -> tuple[Dossier, list[Ruling]]:
    """`findings` is the merger of what each research agent found."""
    intent = briefing.intent
    dossier = Dossier(findings, briefing.standards, intent.constraints.language, goal=intent.goal)
    if len({each.hash for each in dossier.by_id.values()}) < 2 and len(by_agent) < 2:
        return dossier, []
    comparison = await _compare(findings, briefing, delegation)
    conflicts = [each for each in comparison.conflicts if _bears_on(each, dossier)]
    settlement = arbitrate(
        Dispute(conflicts, dossier.by_id, briefing.precedence), briefing.standards
    )
    dossier = replace(dossier, decisions=settlement.decisions).without(comparison.rejected_evidence)
    notices = [*findings.notices, *comparison.notices, *_on_replaced(comparison, dossier)]
    dossier = replace(dossier, findings=findings.model_copy(update={"notices": notices}))
    return dossier, _on_research(by_agent, dossier) + settlement.rulings


async def _compare(findings: Findings, briefing: Briefing, delegation: Delegation) -> Comparison:
    [check] = briefing.plan.of_kind("check")
    request = Content.tersely(ComparisonRequest(findings=findings, goal=briefing.intent.goal))
    errand = delegation.errand(check.model_copy(update={"id": "compare"}), request, may_fail=True)
    [delivery] = await delegation.run([errand])
    try:
        return read(delivery, Comparison)
    except ReachError as error:
        return Comparison(notices=[f"The sources were not compared for conflicts. {error}"])


def _on_replaced(comparison: Comparison, dossier: Dossier) -> list[str]:
    names = {each.hash: each.source for each in dossier.evidence}
    return [
        _REPLACED[dossier.language].format(older=names[older], newer=newer)
        for older, newer in comparison.successors.items()
        if older in names
    ]


def _bears_on(conflict: Conflict, dossier: Dossier) -> bool:
    """Two related quotes may disagree on a point that the report does not make."""
    names = {each.evidence for side in conflict.sides for each in side}
    is_sound = all(conflict.sides) and names <= dossier.by_id.keys()
    return is_sound and any(each.id in names for each in dossier.findings.evidence)


def _on_research(by_agent: Mapping[str, Sequence[Findings]], dossier: Dossier) -> list[Ruling]:
    """Every agent's quotes are pooled, less those that the stored sources do not bear out."""
    forged = {identity_of(each) for each in dossier.by_id.values() if each.id in dossier.rejected}
    if len(by_agent) < 2 and not forged:
        return []
    tallies = []
    for agent, findings in by_agent.items():
        quotes = {identity_of(e) for found in findings for e in (*found.evidence, *found.related)}
        tallies.append(f"{len(quotes - forged)} of {len(quotes)} from {agent}")
    reason = f"Only quotes that the stored sources bear out are kept: {', '.join(tallies)}."
    return [Ruling(kind="candidates", standard="quotes_exact", decision="select", reason=reason)]
