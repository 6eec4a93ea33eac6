"""Research's further requests: to rank passages, and to complete an index."""

from typing import Annotated, Literal

from pydantic import Field

from reachnet.contracts.base import Contract
from reachnet.contracts.evidence import Skipped

MAX_QUERIES = 50
MAX_QUERY_CHARACTERS = 8_000
MAX_PASSAGES = 100


class SearchRequest(Contract):
    queries: list[Annotated[str, Field(min_length=1, max_length=MAX_QUERY_CHARACTERS)]] = Field(
        min_length=1, max_length=MAX_QUERIES
    )
    limit: int = Field(10, ge=1, le=MAX_PASSAGES)
    collections: list[str] = []
    """Collection ids. With none, attached files are read, or else the default collection."""


class FoundPassage(Contract):
    source: str
    locator: str
    quote: str
    score: float
    """The chance that it answers the query. It never rises down the list."""
    sentences: list[str] = []
    """Its sentences, items and rows as a reader sees them."""
    depths: list[int] = []
    """For each of `sentences`, how many lists enclose it, counting an item's own."""
    headings: list[str] = []
    """The source's title and the headings above it, outermost first."""


class SearchResult(Contract):
    passages: list[FoundPassage]
    skipped: list[Skipped] = []
    notices: list[str] = []


class SearchResults(Contract):
    results: list[SearchResult]
    """One for each query, in order."""


class IndexRequest(Contract):
    """Indexes the terms, then computes vectors for a few seconds. Repeat it until none is left."""

    index: Literal[True]
    collections: list[str] = []


class IndexState(Contract):
    passages: int
    vectors_left: int
    skipped: list[Skipped] = []
    notices: list[str] = []
