"""Looks up what someone says that the sources say. Only the sources' own words come back."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from reachnet.contracts.evidence import Evidence, Findings, LeadFindings
from reachnet.documents.passages import Span
from reachnet.search.answers import Finding
from reachnet.search.evidence import as_evidence
from reachnet.search.excerpts import excerpts_of, sentences_of
from reachnet.search.hit import Hit
from reachnet.search.shelf import Shelf
from reachnet.text.form import read_form
from reachnet.text.terms import terms_of

UNRANKED_CONFIDENCE = 0.4
"""Of a true quote that our own search would not have chosen for the question."""

_PASSAGES_READ = 20
_LEAST_BYTES = 15
_LEAST_SHARED = 1 / 3
_UNIT = re.compile(r"-?\d+(?:[.,]\d+)*|[\u3400-\u9fff]|[^\W\d_\u3400-\u9fff]+|[%$€£¥]")


def look_up(question: str, quotes: Sequence[str], shelf: Shelf, own: Findings) -> LeadFindings:
    """`own` is what our search finds. It rates the quotes, and brings their rivals to QA."""
    known = [*own.evidence, *own.related]
    rated = {(each.hash, each.start): each.confidence for each in known}
    located = [_locate(quote, shelf) for quote in quotes]
    evidence = as_evidence(
        Finding(hit, excerpt, rated.get((hit.hash, excerpt.focus.start), UNRANKED_CONFIDENCE))
        for hit, spans in filter(None, located)
        if _bears_on(question, hit, known)
        for excerpt in excerpts_of(hit.passage)
        if excerpt.focus in spans
    )
    taken = {(each.hash, each.start) for each in evidence}
    rivals = [each for each in known if evidence and (each.hash, each.start) not in taken]
    offset = max((each.excerpt or 0 for each in evidence), default=0) + 1
    return LeadFindings(
        evidence=evidence,
        related=[
            each.model_copy(update={"id": f"r{number}", "excerpt": offset + (each.excerpt or 0)})
            for number, each in enumerate(rivals, start=1)
        ],
        skipped=own.skipped,
        notices=own.notices,
        offered=len(quotes),
        confirmed=sum(map(bool, located)),
    )


def _bears_on(question: str, hit: Hit, known: Sequence[Evidence]) -> bool:
    """A true quote on another matter would turn "no evidence" into a report."""
    asked = set(terms_of(read_form(question)[0]))
    is_chosen = any((e.hash, tuple(e.headings)) == (hit.hash, hit.passage.headings) for e in known)
    return is_chosen or len(asked & hit.terms) >= _LEAST_SHARED * len(asked)


def _locate(quote: str, shelf: Shelf) -> tuple[Hit, list[Span]] | None:
    wanted, terms = _bare(quote), dict.fromkeys(terms_of(quote), 1.0)
    if not terms or not _is_telling(wanted):
        return None
    for _, hit in shelf.search(terms, _PASSAGES_READ)[:_PASSAGES_READ]:
        if spans := list(_quoted_spans(wanted, sentences_of(hit.passage))):
            return hit, spans
    return None


def _quoted_spans(wanted: str, spans: Sequence[Span]) -> Iterator[Span]:
    """Whole sentences, so that a clipped quote cannot drop a condition."""
    texts = [_bare(span.text) for span in spans]
    # Each text has a space at both ends, which keeps "4 days" out of "14 days".
    begin, position = "".join(text[1:] for text in [" " * 2, *texts]).find(wanted), 0
    for span, text in zip(spans, texts, strict=True):
        end = position + len(text) - 1
        overlaps = begin >= 0 and position < begin + len(wanted) - 1 and begin < end
        if overlaps or (begin < 0 and _is_telling(text) and text in wanted):
            yield span
        position = end


def _is_telling(bare: str) -> bool:
    return len(bare.replace(" ", "").encode()) >= _LEAST_BYTES


def _bare(text: str) -> str:
    """Its words and numbers, since case, spacing and punctuation seldom survive copying."""
    units = _UNIT.findall(unicodedata.normalize("NFKC", text).casefold())
    return " " + "".join(f"{unit} " for unit in units)
