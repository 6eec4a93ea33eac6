"""Searches and indexes through the research agent, which keeps the encoders loaded."""

from collections.abc import Sequence
from textwrap import indent

from reachnet.contracts.collection import READER
from reachnet.contracts.searching import (
    MAX_QUERY_CHARACTERS,
    IndexRequest,
    IndexState,
    SearchRequest,
    SearchResult,
    SearchResults,
)
from reachnet.errors import UsageError
from reachnet_cli.asking import ask
from reachnet_cli.connection import Connection
from reachnet_cli.terminal import show, show_json, tell

_QUERIES_A_REQUEST = 25
_UNSHOWN = {"sentences", "depths", "headings"}


async def search_all(
    connection: Connection,
    queries: Sequence[str],
    collections: list[str],
    limit: int,
    as_json: bool,
) -> None:
    for number, query in enumerate(queries, 1):
        if len(query) > MAX_QUERY_CHARACTERS:
            raise UsageError(f"Query {number} is over {MAX_QUERY_CHARACTERS:,} characters.")
    research = await connection.local(READER)
    for start in range(0, len(queries), _QUERIES_A_REQUEST):
        some = list(queries[start : start + _QUERIES_A_REQUEST])
        request = SearchRequest(queries=some, limit=limit, collections=collections)
        results = (await ask(connection, research, request, SearchResults)).results
        for query, result in zip(some, results, strict=True):
            if as_json:
                show_json(result.model_dump(exclude={"passages": {"__all__": _UNSHOWN}}))
            else:
                show(f"== {query}\n" * (len(queries) > 1) + _in_words(result))
    _tell_shortfalls(results[-1])


async def index_all(connection: Connection, collections: list[str], as_json: bool) -> int:
    from rich.console import Console
    from rich.progress import Progress

    research = await connection.local(READER)
    request = IndexRequest(index=True, collections=collections)
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("Indexing", total=None)
        while (state := await ask(connection, research, request, IndexState)).vectors_left:
            if state.notices:
                break
            done = state.passages - state.vectors_left
            progress.update(bar, total=state.passages, completed=done)
            if not console.is_terminal:
                tell(f"Vectors: {done:,} of {state.passages:,} passages")
    if as_json:
        show_json(state.model_dump())
    else:
        show(f"Indexed {state.passages:,} passages" + (" by terms." if state.notices else "."))
    _tell_shortfalls(state)
    return 1 if state.vectors_left else 0


def _in_words(result: SearchResult) -> str:
    shown = (
        f"{each.score:.2f}  {each.source}, {each.locator}\n{indent(each.quote, '      ')}\n"
        for each in result.passages
    )
    return "\n".join(shown) or "No passage matches."


def _tell_shortfalls(result: SearchResult | IndexState) -> None:
    for skipped in result.skipped:
        tell(f"Skipped {skipped.source}: {skipped.reason}")
    for notice in result.notices:
        tell(notice)
