"""The work behind the library's nodes. It is imported on first use, since that is slow."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from reachnet.contracts.evidence import Findings, LeadFindings
from reachnet.contracts.searching import IndexState, SearchResult
from reachnet.documents.reading import Document, text_of
from reachnet.errors import StoreError
from reachnet.runtime import Runtime
from reachnet.search.backlog import (
    LONGEST_WAIT,
    Backlog,
    Progress,
    is_worth_waiting,
    may_hide_answer,
)
from reachnet.search.evidence import find_evidence
from reachnet.search.hit import Hit
from reachnet.search.leads import look_up
from reachnet.search.meaning import Meaning
from reachnet.search.passages import best_passages
from reachnet.search.shelf import Shelf
from reachnet.search.volumes import Volumes
from reachnet.search.whole import with_whole
from reachnet.text.language import language_of

_INDEXING_SECONDS = 5.0
_INCOMPLETE = "Not every passage has been searched by meaning yet. `reach index` completes that."


@dataclass(frozen=True)
class Errand:
    collections: Sequence[str]
    in_hand: Mapping[str, Sequence[Document]]
    progress: Progress


class Librarian:
    def __init__(self, runtime: Runtime) -> None:
        self._sources = runtime.sources
        self._volumes = Volumes(runtime)
        self._backlog = Backlog()
        self._longest_wait = min(LONGEST_WAIT, runtime.settings.limits.agent_seconds / 2)

    async def evidence(self, questions: Sequence[str], errand: Errand) -> list[Findings]:
        with self._backlog.held():
            named = (*errand.collections, *errand.in_hand)
            is_searched = not all([await self._volumes.is_whole(each) for each in named])
            asked = list(filter(None, questions)) if is_searched else []
            shelf, meaning = await self._prepare(asked, errand)
            return [await self._evidence(each, shelf, meaning, errand) for each in questions]

    async def look_up(self, question: str, quotes: Sequence[str], errand: Errand) -> LeadFindings:
        with self._backlog.held():
            shelf, meaning = await self._prepare([question], errand)
            own = await self._evidence(question, shelf, meaning, errand)
            return await asyncio.to_thread(look_up, question, quotes, shelf, own)

    async def passages(
        self, queries: Sequence[str], limit: int, errand: Errand, reranks: bool = True
    ) -> list[SearchResult]:
        with self._backlog.held():
            shelf, meaning = await self._prepare(queries, errand, reranks)
            texts: dict[str, str] = {}
            results = []
            for query in queries:
                best = await asyncio.to_thread(best_passages, query, shelf, meaning, limit)
                shown = [each.shown(await self._text(each.hit, texts)) for each in best]
                notices = meaning.notices or [_INCOMPLETE] * bool(shelf.missing_vectors)
                results.append(SearchResult(passages=shown, skipped=shelf.skipped, notices=notices))
            return results

    async def index(self, errand: Errand) -> IndexState:
        with self._backlog.held():
            shelf = await self._volumes.shelf(errand.collections, errand.in_hand)
            meaning = Meaning()
            if await asyncio.to_thread(meaning.has):
                await self._backlog.complete(shelf, _INDEXING_SECONDS, lambda _: None)
            return IndexState(
                passages=shelf.size,
                vectors_left=shelf.missing_vectors,
                skipped=shelf.skipped,
                notices=meaning.notices,
            )

    async def _prepare(
        self, questions: Sequence[str], errand: Errand, reranks: bool = True
    ) -> tuple[Shelf, Meaning]:
        meaning = Meaning(errand.progress, reranks)
        opening = self._volumes.shelf(errand.collections, errand.in_hand)
        if not questions:
            return await opening, meaning
        is_english = all(language_of(each) == "en" for each in questions)
        loading = asyncio.to_thread(meaning.method_for, is_english)
        shelf, method = await asyncio.gather(opening, loading)
        if method != "terms" and shelf.missing_vectors:
            if is_worth_waiting(shelf, questions):
                await self._backlog.complete(shelf, self._longest_wait, errand.progress)
            if shelf.missing_vectors:
                self._backlog.complete_when_idle(shelf)
        return shelf, meaning

    async def _evidence(
        self, question: str, shelf: Shelf, meaning: Meaning, errand: Errand
    ) -> Findings:
        if not shelf.whole:
            return await self._searched(question, shelf, meaning, errand)
        rest, found = shelf.without_whole(), Findings()
        if rest.size:
            found = await self._searched(question, rest, meaning, errand)
        found = await asyncio.to_thread(with_whole, found, shelf.whole)
        return found.model_copy(update={"skipped": shelf.skipped})

    async def _searched(
        self, question: str, shelf: Shelf, meaning: Meaning, errand: Errand
    ) -> Findings:
        found = await asyncio.to_thread(find_evidence, question, shelf, meaning)
        if not found.evidence and not meaning.notices and may_hide_answer(shelf, question):
            await self._backlog.complete(shelf, self._longest_wait, errand.progress)
            found = await asyncio.to_thread(find_evidence, question, shelf, meaning)
        is_doubtful = shelf.missing_vectors and (found.gaps or not found.evidence)
        notices = meaning.notices or [_INCOMPLETE] * bool(is_doubtful)
        return found.model_copy(update={"skipped": shelf.skipped, "notices": notices})

    async def _text(self, hit: Hit, known: dict[str, str]) -> str:
        if hit.hash not in known:
            content = await self._sources.get(hit.collection, hit.source, hit.hash)
            if content is None:
                raise StoreError("An index names a source that is not stored. Delete indexes/.")
            known[hit.hash] = await asyncio.to_thread(text_of, content)
        return known[hit.hash]
