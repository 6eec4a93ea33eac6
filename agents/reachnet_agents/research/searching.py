"""Research's requests that return no evidence: ranked passages, and the state of an index."""

from collections.abc import Callable

from reachnet.a2a.agent import Assignment
from reachnet.a2a.content import Content
from reachnet.contracts.searching import IndexRequest, SearchRequest, SearchResults
from reachnet.sources.finder import Finder


async def rank_passages(finder: Finder, request: SearchRequest, assignment: Assignment) -> Content:
    context, files = assignment.context, assignment.content.files
    collections = request.collections or ([] if files else context.caller.default_collections)
    material = await finder.gather(request.queries, context, collections, files)
    results = await finder.library.passages(
        request.queries,
        context,
        list(material.folders),
        material.files,
        request.limit,
        material.fetched,
        progress_of(assignment),
    )
    return Content.of(SearchResults(results=results))


async def index_documents(finder: Finder, request: IndexRequest, assignment: Assignment) -> Content:
    context = assignment.context
    collections = request.collections or context.caller.default_collections
    material = await finder.gather([], context, collections)
    return Content.of(await finder.library.index(context, list(material.folders), material.fetched))


def progress_of(assignment: Assignment) -> Callable[[str], None]:
    return lambda text: assignment.progress(Content(text))
