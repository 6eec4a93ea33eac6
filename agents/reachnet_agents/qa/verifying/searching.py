"""Searches the sources for the evidence of each sentence of a document."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from reachnet.a2a.agent import Assignment
from reachnet.a2a.content import Content
from reachnet.contracts.searching import MAX_QUERY_CHARACTERS, FoundPassage, SearchResult
from reachnet.documents.library import Library
from reachnet.sources.finder import Material
from reachnet_agents.qa.verifying.document import Assertion, Contents
from reachnet_agents.qa.verifying.sourcing import evidence_by_terms, evidence_for, sources_named
from reachnet_agents.qa.verifying.subjects import telling, without_rivals

_PASSAGES = 20
_SENTENCES_AT_ONCE = 25


@dataclass(frozen=True)
class Sourced:
    result: SearchResult
    cited: set[str]
    """The sources that the sentence names, and is held to."""
    evidence: list[FoundPassage]


@dataclass(frozen=True)
class Search:
    library: Library
    material: Material
    assignment: Assignment

    async def results(self, assertions: Sequence[Assertion], reranks: bool) -> list[SearchResult]:
        results: list[SearchResult] = []
        for start in range(0, len(assertions), _SENTENCES_AT_ONCE):
            if start:
                self._tell(f"Searched for {start} of {len(assertions)} sentences")
            asked = list(map(_queries, assertions[start : start + _SENTENCES_AT_ONCE]))
            distinct = list(dict.fromkeys(query for queries in asked for query in queries))
            found = await self.library.passages(
                distinct,
                self.assignment.context,
                list(self.material.folders),
                self.material.files,
                _PASSAGES,
                self.material.fetched,
                self._tell,
                reranks,
            )
            by_query = dict(zip(distinct, found, strict=True))
            results += [_merged([by_query[query] for query in queries]) for queries in asked]
        return results

    def _tell(self, text: str) -> None:
        self.assignment.progress(Content(text))


async def find_sources(contents: Contents, search: Search) -> list[Sourced]:
    """Terms choose most evidence, whatever its rank. Only the rest is worth the reranker's time."""
    assertions = contents.assertions
    results = await search.results(assertions, reranks=False)
    known = {passage.source for result in results for passage in result.passages}

    def by_terms(assertion: Assertion, result: SearchResult) -> Sourced:
        cited = sources_named(contents.cited_by(assertion), known)
        passages = _allowed(assertion, result, cited)
        return Sourced(result, cited, evidence_by_terms(assertion.text, passages))

    found = await asyncio.to_thread(list, map(by_terms, assertions, results))
    left = [place for place, each in enumerate(found) if not each.evidence]
    reranked = await search.results([assertions[place] for place in left], reranks=True)

    def by_rank(place: int, result: SearchResult) -> None:
        passages = _allowed(assertions[place], result, found[place].cited)
        evidence = evidence_for(assertions[place].text, passages)
        found[place] = replace(found[place], result=result, evidence=evidence)

    for place, result in zip(left, reranked, strict=True):
        await asyncio.to_thread(by_rank, place, result)
    return found


def _allowed(
    assertion: Assertion, result: SearchResult, cited: Collection[str]
) -> list[FoundPassage]:
    fitting = without_rivals(assertion.text, assertion.headings, result.passages)
    return [passage for passage in fitting if not cited or passage.source in cited]


def _queries(assertion: Assertion) -> list[str]:
    """Under its headings, and also alone, since a heading can lead the search astray."""
    headed = " ".join([*telling(assertion.headings), assertion.text])
    return [each[:MAX_QUERY_CHARACTERS] for each in (assertion.text, headed)]


def _merged(results: Sequence[SearchResult]) -> SearchResult:
    ranks = zip_longest(*(each.passages for each in results))
    passages = {(p.source, p.locator, p.quote): p for rank in ranks for p in rank if p}
    return results[0].model_copy(update={"passages": list(passages.values())})
