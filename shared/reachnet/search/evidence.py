"""From a goal to evidence, with the parts of the goal that have none."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from reachnet.contracts.evidence import Evidence, Findings
from reachnet.search.answers import Finding, without_repeats
from reachnet.search.briefing import overview
from reachnet.search.echoes import sift
from reachnet.search.inquiry import Found, inquire
from reachnet.search.meaning import Meaning
from reachnet.search.shelf import Shelf
from reachnet.search.subquestions import MAX_PARTS, Part, parts_of
from reachnet.search.successors import successions
from reachnet.text.question import read_question

MAX_QUOTES = 80
SECTIONS_OF_PARTS = 12
EXCERPTS_A_QUESTION = 2
"""Of a goal that asks several."""


def find_evidence(goal: str, shelf: Shelf, meaning: Meaning) -> Findings:
    """Best first, or nothing when no passage bears on the goal. An empty goal gets an overview."""
    if not goal or not shelf.size:
        return Findings(evidence=as_evidence(overview(shelf)))
    question, parts = read_question(goal), parts_of(goal)
    with ThreadPoolExecutor(MAX_PARTS) as threads:
        found = list(threads.map(lambda part: _inquire(part, len(parts), shelf, meaning), parts))
    is_answered = any(each.chosen for each in found)
    if not is_answered or any(part.is_guessed for part in parts):
        whole = inquire(question, shelf, meaning)
        if question.wants_everything and not whole.is_titled and not parts:
            return Findings(evidence=as_evidence(overview(shelf)))
        # "Terms and conditions" is one subject if a heading says so.
        if whole.is_titled or not is_answered:
            return _findings([whole], [], shelf, meaning)
    gaps = [part.label for part, each in zip(parts, found, strict=True) if not each.chosen]
    return _findings(found, gaps, shelf, meaning)


def _inquire(part: Part, count: int, shelf: Shelf, meaning: Meaning) -> Found:
    found = inquire(part.question, shelf, meaning, part.own, max(SECTIONS_OF_PARTS // count, 2))
    own = [
        each
        for each in found.chosen
        if not part.is_of_a_rival(each.hit.passage.headings, each.excerpt.focus.text)
    ]
    chosen = own if part.question.wants_breadth else own[:EXCERPTS_A_QUESTION]
    return replace(found, chosen=[replace(each, part=part.label) for each in chosen])


def _findings(found: Sequence[Found], gaps: list[str], shelf: Shelf, meaning: Meaning) -> Findings:
    # Each part's best comes before any part's second, so that a shared excerpt goes where it leads.
    leading = [each.chosen[0] for each in found if each.chosen]
    unique = list(without_repeats(leading + [f for each in found for f in each.chosen[1:]]))
    chosen = [f for each in found for f in each.chosen if any(f is kept for kept in unique)]
    dropped = [f for each in found for f in each.chosen if all(f is not kept for kept in unique)]
    kept, related = sift(chosen, dropped + [f for each in found for f in each.others], meaning)
    related += successions(kept, shelf)
    evidence = as_evidence(kept)
    quoted = {(each.collection, each.source, each.start) for each in evidence}
    related = [f for f in related if (*f.hit.address[:2], f.excerpt.focus.start) not in quoted]
    return Findings(evidence=evidence, related=as_evidence(related, len(kept), "r"), gaps=gaps)


def as_evidence(
    findings: Iterable[Finding], first: int = 0, letter: str = "e", most: int = MAX_QUOTES
) -> list[Evidence]:
    evidence: dict[tuple[str, str, int], Evidence] = {}
    for number, finding in enumerate(findings, first):
        if len(evidence) >= most:
            break
        hit, spans = finding.hit, finding.excerpt.spans
        keys = [(hit.collection, hit.source, span.start) for span in spans]
        # Excerpts that share a quote, as two rows share a header, become one.
        excerpt = next((evidence[key].excerpt for key in keys if key in evidence), number)
        for key, span in zip(keys, spans, strict=True):
            if key not in evidence:
                evidence[key] = Evidence(
                    id=f"{letter}{len(evidence) + 1}",
                    collection=hit.collection,
                    source=hit.source,
                    hash=hit.hash,
                    locator=span.locator,
                    start=span.start,
                    end=span.end,
                    quote=span.quote,
                    confidence=round(finding.confidence, 3),
                    kind=span.kind,
                    markup=span.markup,
                    date=hit.date,
                    headings=list(hit.passage.headings),
                    depth=span.depth,
                    excerpt=excerpt,
                    part=finding.part,
                )
    return list(evidence.values())
