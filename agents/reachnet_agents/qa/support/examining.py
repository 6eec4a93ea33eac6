"""All that can be told of a claim and its evidence without a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from reachnet_agents.qa.support import facts
from reachnet_agents.qa.support.absolutes import added_absolute
from reachnet_agents.qa.support.alignment import LONGEST_COMPARED, Alignment, align
from reachnet_agents.qa.support.distortions import Distortion, distortions
from reachnet_agents.qa.support.lead_ins import borrowed_denial, lost_denial
from reachnet_agents.qa.support.rows import crossed_column, crossed_row
from reachnet_agents.qa.support.splices import spliced_date
from reachnet_agents.qa.support.stances import hardened, lost_hedge, other_account
from reachnet_agents.qa.support.statements import (
    PREMISE_SENTENCES,
    Statement,
    covering,
    runs_of,
    statements_of,
)
from reachnet_agents.qa.support.substitutions import to_confirm
from reachnet_agents.qa.support.tiers import crossed_tier

_CLOSE_LIKENESS = 0.6


@dataclass(frozen=True)
class Examination:
    claim: Statement
    statements: Sequence[Statement]
    """The evidence: one or more sentences."""

    @cached_property
    def premise(self) -> list[Statement]:
        return covering(self.claim, self.statements)

    @cached_property
    def alignments(self) -> list[Alignment]:
        """One for each sentence of the claim, unless it is a copy of a run of sentences."""
        parts = statements_of([self.claim.original]) or [self.claim]
        apart = [align(part, self.statements) for part in parts]
        if len(self.claim.keys) > LONGEST_COMPARED or (len(apart) == 1 and apart[0].is_copy):
            return apart
        # An abbreviation can split the claim and its source in different places.
        place = self.statements.index(apart[0].source)
        nearby = self.statements[max(place - 1, 0) : place + len(parts) + 1]
        whole = align(self.claim, runs_of(nearby, max(len(parts), 2)))
        is_closer = whole.shared + (len(parts) > 1) > sum(each.shared for each in apart)
        return [whole] if whole.is_copy and whole.changes and is_closer else apart

    @property
    def closest(self) -> Statement:
        return max(self.alignments, key=lambda alignment: alignment.shared).source

    @cached_property
    def fault(self) -> Distortion | None:
        """What makes the claim false whatever a model says."""
        for alignment, found in self._distortions:
            if found and alignment.is_copy:
                return max(found, key=lambda each: each.contradicts)
            if _are_on_one_point(alignment) and (
                modal := hardened(alignment.claim, alignment.source)
            ):
                return modal
        return (
            self.missing_fact
            or spliced_date(self.claim, self.statements)
            or crossed_tier(self.claim, self.statements)
            or crossed_row(self.claim, self.statements)
            or crossed_column(self.claim, self.statements)
            or lost_denial(self.claim, self.closest)
            or borrowed_denial(self.claim, self.statements)
        )

    @property
    def missing_fact(self) -> Distortion | None:
        if reason := self.objections["unit"]:
            return Distortion("fact", reason)
        claim, reason = self.claim.text, self.objections["date"]
        if self.objections["number"]:
            missing = facts.missing_numbers(claim, self._evidence)
            if not all(facts.is_only_a_count(claim, number) for number in missing):
                reason = self.objections["number"]
        return (
            Distortion("unstated", reason) if reason else other_account(self.claim, self.statements)
        )

    @cached_property
    def doubt(self) -> str | None:
        """What keeps the claim from being published whatever a model says."""
        reasons = list(self.objections.values())
        for alignment, found in self._distortions:
            if alignment.likeness >= _CLOSE_LIKENESS:
                reasons += [each.reason for each in found if each.is_plain]
            hedge = lost_hedge(alignment.claim, alignment.source)
            if hedge and _are_on_one_point(alignment):
                reasons.append(hedge.reason)
        return next(filter(None, reasons), None)

    @cached_property
    def overreach(self) -> str | None:
        """An absolute that the claim adds. A loose summary may draw one from a whole text."""
        is_retold = len(self.statements) <= PREMISE_SENTENCES or any(
            each.likeness >= _CLOSE_LIKENESS or _are_on_one_point(each) for each in self.alignments
        )
        return added_absolute(self.claim, self.premise) if is_retold else None

    @cached_property
    def substitutions(self) -> list[tuple[Statement, Statement, str]]:
        """Each source, a copy with other words put in, and the change. They may be synonyms."""
        held = {key for each in self.statements for key in each.keys}
        copies = (each for each in self.alignments if each.is_copy)
        return [each for copy in copies for each in to_confirm(copy, held)]

    @cached_property
    def objections(self) -> dict[str, str | None]:
        return {
            kind: check(self.claim.text, [self._evidence]) for kind, check in facts.CHECKS.items()
        }

    @cached_property
    def _evidence(self) -> str:
        return " ".join(each.in_context.text for each in self.statements)

    @cached_property
    def _distortions(self) -> list[tuple[Alignment, list[Distortion]]]:
        return [(each, distortions(each, self.statements)) for each in self.alignments]


def _are_on_one_point(alignment: Alignment) -> bool:
    """Each has most of the other's terms, so that a modal in one bears on what the other says."""
    claim, source = alignment.claim.terms, alignment.source.terms
    return 2 * len(claim & source) >= max(len(claim), len(source))
