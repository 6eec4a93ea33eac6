"""The findings as rulings leave them: what a writer may cite, and what a report discloses."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

from reachnet.contracts.conflict import Disclosure, header_of
from reachnet.contracts.evidence import Evidence, Findings
from reachnet.contracts.standards import Standard
from reachnet.standards.screening import conceal, shown_of
from reachnet.text.language import Language, language_of
from reachnet.text.sentences import leads_in, leans_back
from reachnet_coordinator.arbitration.sources import Decision, Side, date_of, is_timed
from reachnet_coordinator.standing_in import asides, stand_ins


@dataclass(frozen=True)
class Dossier:
    findings: Findings
    standards: Sequence[Standard]
    language: Language
    decisions: Sequence[Decision] = ()
    rejected: frozenset[str] = frozenset()
    goal: str = ""

    @cached_property
    def by_id(self) -> dict[str, Evidence]:
        return {each.id: each for each in (*self.findings.related, *self.findings.evidence)}

    @property
    def parts(self) -> list[str]:
        found = (each.part for each in self.findings.evidence if each.part)
        return list(dict.fromkeys([*found, *self.findings.gaps]))

    def without(self, rejected: Iterable[str]) -> "Dossier":
        return replace(self, rejected=self.rejected | set(rejected))

    @cached_property
    def evidence(self) -> list[Evidence]:
        """Best first. A winner takes its loser's place, and an unresolved rival follows its own."""
        placed: dict[str, Evidence] = {}
        for found in self.findings.evidence:
            for each in (found, *self._rivals_of(found)):
                placed.setdefault(each.id, each)
        lost = {each.evidence for d in self.decisions if d.ground for each in d.second}
        answers = [each for each in placed.values() if each.id not in lost]
        lost |= asides(answers, self.rejected, self.goal)
        if self._needs_other_sources:
            others = stand_ins(self.findings.related, answers, self.goal)
            placed |= {each.id: each for each in others if each.id not in placed}
        return _without(list(placed.values()), lost | self.rejected)

    @cached_property
    def disclosures(self) -> list[Disclosure]:
        return list(map(self._disclosure, self.decisions))

    def _disclosure(self, decision: Decision) -> Disclosure:
        first, second = (self._shown(_ids(side)) for side in (decision.first, decision.second))
        headers = (header_of(row, list(self.by_id.values())) for row in (*first[:1], *second[:1]))
        dates = date_of(decision.first) or "", date_of(decision.second) or ""
        return Disclosure(
            ground=decision.ground,
            first=first,
            second=second,
            dates=dates if decision.ground == "date" or is_timed(decision) else ("", ""),
            headers=self._shown(each.id for each in headers if each),
        )

    @property
    def _needs_other_sources(self) -> bool:
        counts_sources = any((standard.min_sources or 1) > 1 for standard in self.standards)
        return counts_sources or any(each.id in self.rejected for each in self.findings.evidence)

    def _rivals_of(self, found: Evidence) -> list[Evidence]:
        """What is read in its place or beside it. It bears on the question as much."""
        rivals = []
        for decision in self.decisions:
            if found.id in _ids(decision.second):
                rivals += self._voice_of(decision.first)
            elif found.id in _ids(decision.first) and not decision.ground:
                rivals += self._voice_of(decision.second)
        return [
            each.model_copy(
                update={"part": found.part, "confidence": max(each.confidence, found.confidence)}
            )
            for each in rivals
        ]

    def _voice_of(self, side: Side) -> list[Evidence]:
        """The one quote that speaks for a side, with the header or lead-in that it needs."""
        voice = min(
            (self.by_id[name] for name in _ids(side)),
            key=lambda each: (
                each.id in self.rejected,
                each not in self.findings.evidence,
                language_of(each.text) != self.language,
            ),
        )
        needed = [
            each
            for each in self.findings.related
            if _are_read_together(each, voice)
            and each.start < voice.start
            and (_introduces(each) or leans_back(voice.text))
        ]
        return [*needed, voice]

    def _shown(self, names: Iterable[str]) -> list[Evidence]:
        sound = (self.by_id[name] for name in names if name not in self.rejected)
        return [
            each
            for each in sound
            if all(conceal(text, self.standards) == text for text in shown_of(each))
        ]


def _ids(side: Side) -> list[str]:
    return [statement.evidence for statement in side]


def _without(evidence: Sequence[Evidence], names: Set[str]) -> list[Evidence]:
    """Less these quotes, and less those that make no sense without them."""
    gone = [each for each in evidence if each.id in names]
    kept = []
    for each in evidence:
        before = (g for g in gone if _are_read_together(g, each) and 0 <= each.start - g.end <= 2)
        if each not in gone and leans_back(each.text) and any(before):
            gone.append(each)
        elif each not in gone:
            kept.append(each)
    return [each for each in kept if not _is_orphan(each, kept, gone)]


def _is_orphan(evidence: Evidence, kept: Sequence[Evidence], gone: Sequence[Evidence]) -> bool:
    def follows(others: Sequence[Evidence]) -> bool:
        return any(_are_read_together(o, evidence) and o.start > evidence.start for o in others)

    return _introduces(evidence) and follows(gone) and not follows(kept)


def _introduces(evidence: Evidence) -> bool:
    return evidence.kind == "header" or leads_in(evidence.text)


def _are_read_together(one: Evidence, other: Evidence) -> bool:
    return one.excerpt is not None and (one.hash, one.excerpt) == (other.hash, other.excerpt)
