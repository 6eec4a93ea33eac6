"""Ranked passages, as a search shows them."""

from dataclasses import dataclass

from reachnet.contracts.searching import FoundPassage
from reachnet.documents.passages import quote_passage
from reachnet.search.excerpts import sentences_of
from reachnet.search.hit import Hit
from reachnet.search.meaning import Meaning
from reachnet.search.ranking import rank
from reachnet.search.shelf import Shelf
from reachnet.standards.catalog import standards_named
from reachnet.standards.screening import conceal
from reachnet.text.question import read_question


@dataclass(frozen=True)
class Scored:
    hit: Hit
    score: float

    def shown(self, text: str) -> FoundPassage:
        """`text` is that of its document. Keys and passwords in it are masked."""
        passage = self.hit.passage
        quote, locator = quote_passage(text, passage)
        spans = [span for span in sentences_of(passage) if span.text]
        sentences = [span.text for span in spans]
        standards = standards_named([])
        masked = conceal(quote, standards)
        if masked != quote:
            sentences = [conceal(each, standards) for each in sentences]
        return FoundPassage(
            source=self.hit.source,
            locator=locator,
            quote=masked,
            score=self.score,
            sentences=sentences,
            depths=[span.depth + (span.kind in ("bullet", "step")) for span in spans],
            headings=[conceal(each, standards) for each in passage.headings],
        )


def best_passages(query: str, shelf: Shelf, meaning: Meaning, limit: int) -> list[Scored]:
    ranking = rank(read_question(query), shelf, meaning, limit)
    best, ceiling = [], 1.0
    for candidate in ranking.candidates[:limit]:
        ceiling = min(ceiling, ranking.confidence(candidate))
        best.append(Scored(candidate.hit, round(ceiling, 4)))
    return best
