"""Finds the evidence for a sentence that cites none, among what its writer was given."""

from collections.abc import Sequence

from reachnet.contracts.evidence import Evidence
from reachnet.contracts.searching import FoundPassage
from reachnet_agents.qa.support import Claim, judge_claims
from reachnet_agents.qa.support.statements import Statement, are_foreign
from reachnet_agents.qa.verifying.sourcing import evidence_for

_TRIES_A_SENTENCE = 8
_TRIES_A_DRAFT = 80


class Matcher:
    """It only proposes. The checks then judge the sentence as they do one that was marked."""

    def __init__(self, evidence: Sequence[Evidence]) -> None:
        self._evidence = evidence
        self._quotes = {_bare(each.text): each for each in reversed(evidence)}
        self._tries = _TRIES_A_DRAFT

    def quoted_by(self, text: str, among: Sequence[Evidence] = ()) -> Evidence | None:
        """A full stop more or less does not make a quote a paraphrase."""
        cited = (each for each in among if _bare(each.text) == _bare(text))
        return next(cited, None) if among else self._quotes.get(_bare(text))

    def match(self, text: str) -> list[Evidence]:
        claim = Statement(text)

        def shared(evidence: Evidence) -> int:
            return len(claim.terms & Statement(evidence.text).terms)

        closest = sorted(self._evidence, key=shared, reverse=True)[:_TRIES_A_SENTENCE]
        by_id = {each.id: each for each in closest}
        chosen = [by_id[each.source] for each in evidence_for(text, list(map(_passage, closest)))]
        held = {term for each in chosen for term in Statement(each.text).terms}
        if claim.terms and 2 * len(claim.terms & held) >= len(claim.terms):
            return chosen
        # Terms say little of a loose paraphrase or a translation, so the checker is asked.
        hopeful = [e for e in closest if shared(e) or are_foreign(claim, Statement(e.text))]
        return self._best_supporting(text, hopeful[: self._tries])

    def _best_supporting(self, text: str, evidence: Sequence[Evidence]) -> list[Evidence]:
        self._tries -= len(evidence)
        supports = judge_claims([Claim(text, [each.text], [each.headings]) for each in evidence])
        passed = [pair for pair in zip(supports, evidence, strict=True) if pair[0].publishable]
        return [max(passed, key=lambda pair: pair[0].score)[1]] if passed else []


def _passage(evidence: Evidence) -> FoundPassage:
    return FoundPassage(
        source=evidence.id,
        locator=evidence.locator,
        quote=evidence.quote,
        score=evidence.confidence,
        sentences=[evidence.text],
        headings=evidence.headings,
    )


def _bare(text: str) -> str:
    return " ".join(text.split()).strip('"“”').rstrip(".。 ")
