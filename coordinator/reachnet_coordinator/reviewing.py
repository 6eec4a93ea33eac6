"""Has drafts checked: mechanically by QA, and by any reviewers that the goal names."""

import re
from collections.abc import Mapping

from reachnet.a2a.content import Content
from reachnet.contracts.draft import Draft
from reachnet.contracts.manuscript import CheckRequest, Manuscript, ReviewRequest
from reachnet.contracts.plan import Subtask
from reachnet.contracts.verdict import Failure, Verdict
from reachnet.errors import ReachError, RunError
from reachnet.standards.screening import conceal
from reachnet_coordinator.arbitration.drafts import REVIEWERS_APPROVE, Candidate, Opinion
from reachnet_coordinator.delegation import Delegation, read
from reachnet_coordinator.dossier import Dossier
from reachnet_coordinator.journal import Delivery

_LONGEST_OBJECTION = 300
_MAX_OBJECTIONS = 50
_LAST_WORD = re.compile(r" ?[!-~]*$")


async def review(
    drafts: Mapping[str, Draft], dossier: Dossier, check: Subtask, delegation: Delegation
) -> list[Candidate]:
    requests = [_request(draft, dossier, delegation.goal.text) for draft in drafts.values()]
    errands = []
    for request in requests:
        errands.append(delegation.errand(check, Content.tersely(request)))
        for reviewer in check.others:
            masked = _for_outsiders(request, dossier)
            text = "\n".join([masked.title, *masked.sentences])
            readable = Content.of(masked if reviewer in check.outsiders else request, text)
            errands.append(delegation.errand(check, readable, reviewer, may_fail=True))
    deliveries = iter(await delegation.run(errands))
    return [
        Candidate(
            agent,
            request.manuscript,
            _verdict(next(deliveries), request.manuscript, dossier),
            [opinion_of(next(deliveries), request.manuscript) for _ in check.others],
        )
        for agent, request in zip(drafts, requests, strict=True)
    ]


def opinion_of(delivery: Delivery, manuscript: Manuscript) -> Opinion:
    """Only a verdict on this very manuscript, with no failure, approves. Prose never does."""
    reviewer = delivery.step.agent
    try:
        verdict = read(delivery, Verdict)
    except ReachError:
        said = delivery.failure or delivery.content.text
        return Opinion(reviewer, [_objection(f"{reviewer} gave no verdict. {said}")])
    if verdict.manuscript_hash != manuscript.hash:
        return Opinion(reviewer, [_objection(f"{reviewer} reviewed another manuscript.")])
    positions = range(len(manuscript.draft.sentences))
    objections = [
        _objection(
            f"{reviewer} objects, by {failure.standard}. {failure.reason}",
            failure.sentence if failure.sentence in positions else None,
        )
        for failure in verdict.failures[:_MAX_OBJECTIONS]
    ]
    return Opinion(reviewer, objections)


def _objection(reason: str, sentence: int | None = None) -> Failure:
    words = " ".join(reason.split())
    if len(words) > _LONGEST_OBJECTION:
        # Not inside a word, since half a secret would no longer be recognised as one.
        words = _LAST_WORD.sub("", words[:_LONGEST_OBJECTION]) + "…"
    return Failure(standard=REVIEWERS_APPROVE, reason=words, sentence=sentence)


def _request(draft: Draft, dossier: Dossier, goal: str) -> CheckRequest:
    cited = {name for sentence in draft.sentences for name in sentence.evidence}
    manuscript = Manuscript(
        draft=draft,
        evidence=[each for each in dossier.evidence if each.id in cited],
        conflicts=dossier.disclosures,
    )
    return CheckRequest(
        manuscript=manuscript, standards=list(dossier.standards), goal=goal, parts=dossier.parts
    )


def _verdict(delivery: Delivery, manuscript: Manuscript, dossier: Dossier) -> Verdict:
    verdict = read(delivery, Verdict)
    unchecked = {standard.id for standard in dossier.standards} - set(verdict.standards)
    if verdict.manuscript_hash != manuscript.hash or unchecked:
        raise RunError(f"{delivery.step.agent} did not check this draft against every standard.")
    return verdict


def _for_outsiders(request: CheckRequest, dossier: Dossier) -> ReviewRequest:
    """The draft has not been checked yet, so what the standards bar is masked here."""
    draft = request.manuscript.draft
    texts = (request.goal, draft.title, *(sentence.text for sentence in draft.sentences))
    goal, title, *sentences = (conceal(text, dossier.standards) for text in texts)
    return ReviewRequest(
        manuscript_hash=request.manuscript.hash, goal=goal, title=title, sentences=sentences
    )
