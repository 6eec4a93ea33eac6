"""A claim whose evidence is in the other language, so that the two have no wording to compare."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from reachnet.models.encoders.catalog import PASSAGE_EMBEDDER
from reachnet_agents.qa.support.absolutes import added_absolute
from reachnet_agents.qa.support.distortions import Distortion
from reachnet_agents.qa.support.examining import Examination
from reachnet_agents.qa.support.scoring import coverage
from reachnet_agents.qa.support.stances import hardened, lost_hedge
from reachnet_agents.qa.support.statements import Statement, are_foreign
from reachnet_agents.qa.support.tiers import crossed_tier
from reachnet_agents.qa.support.tokens import positions

_ENOUGH_COVERAGE = 0.6
_LEAST_FOREIGN_SHARE = 0.3
_MAX_CANDIDATES = 60
_NEARLY_AS_CLOSE = 0.04


@dataclass(frozen=True)
class Translation(Examination):
    @cached_property
    def premise(self) -> list[Statement]:
        """The closest sentence in meaning, and a second if it is as close or has a needed fact."""
        if len(self._ranked) == 1:
            return [self.closest]
        (best, first), *others = self._ranked
        helpful = (
            each
            for likeness, each in others[:3]
            if best - likeness < _NEARLY_AS_CLOSE
            or self._lacks([first]) > self._lacks([first, each])
        )
        chosen = [first, next(helpful, first)]
        return [each for each in self.statements if each in chosen]

    @property
    def closest(self) -> Statement:
        return self._ranked[0][1]

    @cached_property
    def fault(self) -> Distortion | None:
        return (
            self.missing_fact
            or hardened(self.claim, self.closest)
            or crossed_tier(self.claim, self.statements)
        )

    @cached_property
    def doubt(self) -> str | None:
        stated, source = self.claim.tokens, self.closest.tokens
        reasons = list(self.objections.values())
        if positions(source, "negation") != positions(stated, "negation"):
            reasons.append("Only one of it and its evidence has a negation.")
        # "When" as often tells the time, which Chinese says in other ways.
        limits = positions((token for token in source if token.word != "when"), "condition")
        if limits and not positions(stated, "condition"):
            reasons.append("Its evidence has a condition, and it has none.")
        if hedge := lost_hedge(self.claim, self.closest):
            reasons.append(hedge.reason)
        return next(filter(None, reasons), None)

    @cached_property
    def overreach(self) -> str | None:
        return added_absolute(self.claim, self.premise)

    @cached_property
    def substitutions(self) -> list[tuple[Statement, Statement, str]]:
        return []

    @cached_property
    def _ranked(self) -> list[tuple[float, Statement]]:
        """It loads the embedder if there is a choice to make."""
        if len(self.statements) == 1:
            return [(1, self.statements[0])]
        from reachnet.models.encoders.embedder import embed

        shared = sorted(self.statements, key=lambda each: -len(each.terms & self.claim.terms))
        texts = [each.text for each in (self.claim, *shared[:_MAX_CANDIDATES])]
        vectors = embed(texts, PASSAGE_EMBEDDER)
        likenesses = (vectors[1:] @ vectors[0]).tolist()
        return sorted(zip(likenesses, shared, strict=False), key=lambda pair: -pair[0])

    def _lacks(self, statements: Sequence[Statement]) -> int:
        return sum(map(bool, Examination(self.claim, statements).objections.values()))


def examine(claim: Statement, statements: Sequence[Statement]) -> Examination:
    """Against the evidence in the claim's own language, unless that has too little to say."""
    foreign = [each for each in statements if are_foreign(claim, each)]
    native = [each for each in statements if not are_foreign(claim, each)]
    is_mostly_native = _size(foreign) < _LEAST_FOREIGN_SHARE * _size(statements)
    if native and (not foreign or is_mostly_native or coverage(claim, native) >= _ENOUGH_COVERAGE):
        # Chinese text has lines of code and names, and the English model reads no Chinese.
        return Examination(claim, statements if claim.language == "zh" else native)
    return Translation(claim, foreign)


def _size(statements: Sequence[Statement]) -> int:
    return sum(len(each.tokens) for each in statements)
