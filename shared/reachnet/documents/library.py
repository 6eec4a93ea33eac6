"""An agent's way to documents: nodes that read collections and attachments, and search them."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from reachnet.a2a.content import File
from reachnet.contracts.base import Contract
from reachnet.contracts.evidence import Findings, LeadFindings
from reachnet.contracts.searching import IndexState, SearchResult, SearchResults
from reachnet.documents.attachments import read_attachments
from reachnet.documents.reading import Document
from reachnet.errors import UsageError
from reachnet.identity.caller import Caller
from reachnet.nodes.context import Call, CallContext
from reachnet.nodes.function import FunctionNode, ResultT
from reachnet.runtime import Runtime

if TYPE_CHECKING:
    from reachnet.search.librarian import Errand, Librarian

Fetched = Mapping[str, Sequence[Document]]
"""Documents that have been read already, by collection id."""


class Search(Contract):
    questions: list[str] = []
    quotes: list[str] = []
    limit: int = 0
    reranks: bool = True
    collections: list[str] = []
    ticket: str = ""
    """For the attached files, whose bytes do not belong in the audit log."""


class Results(Contract):
    findings: list[Findings]


def require_access(caller: Caller, collection: str) -> None:
    if not caller.may_read(collection):
        raise UsageError(
            f"You may not read the collection {collection[:80]!r}. "
            "Attach the files, or ask the operator for a token that may."
        )


class Library:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._errands: dict[str, Errand] = {}
        self._finding = self._node("search_documents", self._find, Results, "Finds quotes.")
        self._ranking = self._node("rank_passages", self._rank, SearchResults, "Ranks passages.")
        self._indexing = self._node("index_documents", self._index, IndexState, "Indexes files.")
        self._looking = self._node("look_up_quotes", self._look, LeadFindings, "Locates quotes.")

    async def search(
        self,
        questions: Sequence[str],
        context: CallContext,
        collections: Sequence[str] = (),
        files: Sequence[File] = (),
        fetched: Fetched | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> list[Findings]:
        """Findings for each question, in order. An empty one asks for an overview."""
        search = Search(questions=list(questions), collections=list(collections))
        return (await self._call(self._finding, search, context, files, fetched, progress)).findings

    async def look_up(
        self,
        question: str,
        quotes: Sequence[str],
        context: CallContext,
        collections: Sequence[str] = (),
        files: Sequence[File] = (),
        fetched: Fetched | None = None,
    ) -> LeadFindings:
        """Those of someone's quotes that the documents hold, in the documents' own words."""
        search = Search(questions=[question], quotes=list(quotes), collections=list(collections))
        return await self._call(self._looking, search, context, files, fetched, None)

    async def passages(
        self,
        queries: Sequence[str],
        context: CallContext,
        collections: Sequence[str] = (),
        files: Sequence[File] = (),
        limit: int = 10,
        fetched: Fetched | None = None,
        progress: Callable[[str], None] | None = None,
        reranks: bool = True,
    ) -> list[SearchResult]:
        """The best passages for each query, however poorly they match.

        Without reranking it finds nearly the same ones in a tenth of the time, in a rougher order.
        """
        search = Search(
            questions=list(queries), limit=limit, reranks=reranks, collections=list(collections)
        )
        return (await self._call(self._ranking, search, context, files, fetched, progress)).results

    async def index(
        self, context: CallContext, collections: Sequence[str], fetched: Fetched | None = None
    ) -> IndexState:
        search = Search(collections=list(collections))
        return await self._call(self._indexing, search, context, (), fetched, None)

    def _node(
        self,
        name: str,
        function: Callable[[Search, Call], Awaitable[ResultT]],
        gives: type[ResultT],
        description: str,
    ) -> FunctionNode[Search, ResultT]:
        node = FunctionNode(
            name,
            function,
            Search,
            gives,
            description=description,
            idempotent=True,
            visibility="internal",
            timeout_seconds=self._runtime.settings.limits.agent_seconds,
            max_result_bytes=64 * 2**20,
        )
        self._runtime.executor.grant([node])
        return node

    async def _call(
        self,
        node: FunctionNode[Search, ResultT],
        search: Search,
        context: CallContext,
        files: Sequence[File],
        fetched: Fetched | None,
        progress: Callable[[str], None] | None,
    ) -> ResultT:
        from reachnet.search.librarian import Errand

        for collection in search.collections:
            require_access(context.caller, collection)
        in_hand = dict(fetched or {})
        if files:
            attached, name = (
                await asyncio.to_thread(read_attachments, files),
                context.caller.attachments,
            )
            in_hand[name] = [*in_hand.get(name, ()), *attached]
        loop, ticket = asyncio.get_running_loop(), secrets.token_hex(8)

        def tell(text: str) -> None:
            if progress:
                loop.call_soon_threadsafe(progress, text)

        self._errands[ticket] = Errand(list(dict.fromkeys(search.collections)), in_hand, tell)
        try:
            ticketed = search.model_copy(update={"ticket": ticket})
            return await self._runtime.executor.invoke(node, ticketed, context)
        finally:
            del self._errands[ticket]

    @cached_property
    def _librarian(self) -> "Librarian":
        from reachnet.search.librarian import Librarian

        return Librarian(self._runtime)

    async def _find(self, search: Search, _: Call) -> Results:
        errand = self._errands[search.ticket]
        return Results(findings=await self._librarian.evidence(search.questions, errand))

    async def _look(self, search: Search, _: Call) -> LeadFindings:
        errand = self._errands[search.ticket]
        return await self._librarian.look_up(search.questions[0], search.quotes, errand)

    async def _rank(self, search: Search, _: Call) -> SearchResults:
        errand = self._errands[search.ticket]
        results = await self._librarian.passages(
            search.questions, search.limit, errand, search.reranks
        )
        return SearchResults(results=results)

    async def _index(self, search: Search, _: Call) -> IndexState:
        return await self._librarian.index(self._errands[search.ticket])
