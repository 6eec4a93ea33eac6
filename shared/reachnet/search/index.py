"""A term index of passages, in memory or in a folder."""

from collections.abc import Iterable, Mapping, Sequence, Set
from functools import lru_cache
from pathlib import Path

import tantivy
from pydantic import TypeAdapter
from tantivy import Occur, Query

from reachnet.documents.reading import Document
from reachnet.search.hit import Hit
from reachnet.text.definitions import defined_in
from reachnet.text.language import Language
from reachnet.text.terms import terms_of, title_key

_WRITER_BYTES = 32_000_000
_HIT = TypeAdapter(Hit)


class Index:
    def __init__(self, collection: str, folder: Path | None = None) -> None:
        builder = tantivy.SchemaBuilder()
        builder.add_text_field("source", tokenizer_name="raw")
        builder.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
        # Apart from the terms, whose count is the passage's length to BM25.
        builder.add_text_field("tags", tokenizer_name="whitespace", index_option="basic")
        builder.add_bytes_field("hit", stored=True, indexed=False)
        builder.add_unsigned_field("place", fast=True)
        builder.add_integer_field("key", indexed=True, fast=True)
        self.collection = collection
        self._schema = builder.build()
        self._index = tantivy.Index(self._schema, str(folder) if folder else None)
        self._index.config_reader("manual")
        self._keys: list[int] | None = None

    @property
    def size(self) -> int:
        return self._index.searcher().num_docs

    @property
    def keys(self) -> list[int]:
        """Of every passage. It is one list until the index changes."""
        if self._keys is None:
            searcher = self._index.searcher()
            found = searcher.search(Query.all_query(), searcher.num_docs or 1).hits
            values = searcher.fast_field_values("key", [address for _, address in found])
            self._keys = list(dict.fromkeys(int(value or 0) for value in values))
        return self._keys

    def replace(self, documents: Sequence[Document], removed: Iterable[str] = ()) -> None:
        writer = self._index.writer(_WRITER_BYTES, num_threads=1)
        try:
            for name in (*removed, *(document.name for document in documents)):
                writer.delete_documents_by_term("source", name)
            for document in documents:
                origin = (self.collection, document.name, document.hash)
                for place, passage in enumerate(document.passages):
                    writer.add_document(_entry(Hit(*origin, place, passage, document.date)))
            writer.commit()
        finally:
            writer.wait_merging_threads()
        self._index.reload()
        self._keys = None

    def frequency(self, term: str) -> int:
        """How many passages hold the term. Tantivy's own figure counts deleted ones too."""
        found = self._index.searcher().search(self._term(term), 1, count=True)
        return int(found.count)  # type: ignore[attr-defined]

    def size_in(self, language: Language) -> int:
        return self.frequency(_language_tag(language))

    def search(self, boosts: Mapping[str, float], limit: int) -> list[tuple[float, Hit]]:
        """Passages by BM25. The query is built of terms, so no text is ever parsed as syntax."""
        clauses = [
            (Occur.Should, Query.boost_query(self._term(term), boost))
            for term, boost in boosts.items()
        ]
        return self._found(Query.boolean_query(clauses), limit)

    def tagged(self, tags: Set[str], limit: int) -> list[Hit]:
        """Passages that have any of these identifiers, definitions or titles."""
        query = Query.term_set_query(self._schema, "tags", list(tags))
        return [hit for _, hit in self._found(query, limit)]

    def with_keys(self, keys: Sequence[int]) -> list[Hit]:
        """One passage for each key that is still here."""
        queries = (Query.term_query(self._schema, "key", key, "basic") for key in keys)
        return [hit for query in queries for _, hit in self._found(query, 1)]

    def openings(self, limit: int, source: str | None = None) -> list[Hit]:
        """The earliest passages of one document, or of all."""
        query = Query.term_query(self._schema, "source", source) if source else Query.all_query()
        searcher = self._index.searcher()
        found = searcher.search(query, limit, order_by_field="place", order=tantivy.Order.Asc)
        return [_hit(searcher.doc(address)) for _, address in found.hits]

    def _found(self, query: Query, limit: int) -> list[tuple[float, Hit]]:
        searcher = self._index.searcher()
        found = searcher.search(query, limit, count=False).hits
        return [(score, _hit(searcher.doc(address))) for score, address in found]

    def _term(self, term: str) -> Query:
        field = "terms" if term[0].isalnum() else "tags"
        return Query.term_query(self._schema, field, term, index_option="freq")


def _entry(hit: Hit) -> tantivy.Document:
    entry = tantivy.Document()
    entry.add_text("source", hit.source)
    code_terms = list(dict.fromkeys(terms_of(hit.code)))
    entry.add_text("terms", " ".join(hit.heading_terms * 2 + hit.body_terms + code_terms))
    tags = [_language_tag(hit.language), *hit.identifiers, *defined_in(hit.body.replace("_", ""))]
    if hit.place == 0 and hit.title:
        tags.append(title_key(hit.title))
    entry.add_text("tags", " ".join(dict.fromkeys(tags)))
    entry.add_bytes("hit", _HIT.dump_json(hit))
    entry.add_unsigned("place", hit.place)
    entry.add_integer("key", hit.key)
    return entry


def _language_tag(language: Language) -> str:
    return f"~{language}"


def _hit(entry: tantivy.Document) -> Hit:
    return _parsed(entry["hit"][0])


@lru_cache(maxsize=512)
def _parsed(stored: bytes) -> Hit:
    """A hit keeps its terms, and one request's searches find many of the same."""
    return _HIT.validate_json(stored)
