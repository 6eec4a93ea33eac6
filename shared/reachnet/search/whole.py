"""Collections that are quoted in full, as a digest needs: a list with one item missing misleads."""

from collections.abc import Iterator, Sequence

from reachnet.contracts.evidence import Evidence, Findings
from reachnet.errors import RunError
from reachnet.search.answers import Finding
from reachnet.search.evidence import as_evidence
from reachnet.search.excerpts import excerpts_of
from reachnet.search.shelf import Volume

MAX_QUOTES = 300


def with_whole(found: Findings, volumes: Sequence[Volume]) -> Findings:
    """What was found by searching the other collections, and then these."""
    quoted = _all_quotes(volumes)
    numbers = (each.excerpt or 0 for each in (*found.evidence, *found.related))
    first = max(numbers, default=0) + 1
    renumbered = [
        each.model_copy(update={"excerpt": first + (each.excerpt or 0)}) for each in quoted
    ]
    # The writer places quotes by their headings, and QA names a section that stays empty.
    headings = {heading.casefold() for each in quoted for heading in each.headings}
    gaps = [gap for gap in found.gaps if gap.casefold() not in headings]
    return found.model_copy(update={"evidence": found.evidence + renumbered, "gaps": gaps})


def _all_quotes(volumes: Sequence[Volume]) -> list[Evidence]:
    passages = sum(volume.index.size for volume in volumes)
    quotes = as_evidence(_findings(volumes), letter="w", most=MAX_QUOTES + 1)
    if max(passages, len(quotes)) > MAX_QUOTES:
        raise RunError(
            f"The collections with whole = true hold over {MAX_QUOTES} sentences, items and rows. "
            "Narrow them, or remove that key so that they are searched."
        )
    return quotes


def _findings(volumes: Sequence[Volume]) -> Iterator[Finding]:
    for volume in volumes:
        for hit in sorted(volume.index.openings(MAX_QUOTES), key=lambda hit: hit.address):
            yield from (Finding(hit, each, confidence=1) for each in excerpts_of(hit.passage))
