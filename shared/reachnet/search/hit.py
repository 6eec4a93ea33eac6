"""A passage as the index holds it, and the forms in which it is matched."""

import datetime
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b
from pathlib import PurePath

from reachnet.documents.passages import Passage, Span
from reachnet.text.identifiers import identifiers_in
from reachnet.text.language import Language, language_of
from reachnet.text.markup import without_struck
from reachnet.text.rows import with_column_names
from reachnet.text.terms import compounds_of, terms_of

_NOT_WORDS = re.compile(
    # Each alternative starts with a plain character, which lets the engine skip ahead quickly.
    r"\]\([^()]*\)|<!--.*?-->|\{\{[<%].*?[>%]\}\}|\[|`"
    r"|\*(?<![A-Za-z\d*]\*)\**+|\*(?<!\*\*)\**+(?![A-Za-z\d])",
    re.DOTALL,
)
_QUALIFIER = re.compile(r"\s*[(（][^()（）]*[)）]$")


@dataclass(frozen=True)
class Hit:
    collection: str
    source: str
    hash: str
    place: int
    """Among its document's passages."""
    passage: Passage
    date: datetime.date | None = None

    @property
    def address(self) -> tuple[str, str, int]:
        return self.collection, self.source, self.place

    @property
    def title(self) -> str:
        """What other documents would call this one: "Mercury (planet)" is "Mercury"."""
        return _QUALIFIER.sub("", "".join(self.passage.headings[:1]))

    @cached_property
    def body(self) -> str:
        """Its words without code. Markup is cut roughly, since this is matched and never shown."""
        spans = self.passage.spans
        words = (self.with_columns(s) for s in spans if s.kind not in ("code", "header"))
        return " ".join(" ".join(words).split())

    @cached_property
    def code(self) -> str:
        return "\n".join(span.quote for span in self.passage.spans if span.kind == "code")

    @cached_property
    def text(self) -> str:
        """What an encoder reads."""
        return self.under_headings(self.body or self.code)

    @cached_property
    def key(self) -> int:
        """The same for the same text in any file, and so names its vector. Odd for Chinese."""
        digest = blake2b(self.text.encode(), digest_size=8).digest()
        return int.from_bytes(digest, signed=True) & ~1 | (self.language == "zh")

    @cached_property
    def language(self) -> Language:
        return language_of(self.body or self.text)

    @cached_property
    def heading_terms(self) -> list[str]:
        return list(_heading_terms((_stem_of(self.source), *self.passage.headings)))

    @cached_property
    def body_terms(self) -> list[str]:
        return terms_of(self.body)

    @cached_property
    def identifiers(self) -> list[str]:
        return identifiers_in(f"{_stem_of(self.source)} {self.text} {self.code}")

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(self.heading_terms + self.body_terms + self.identifiers)

    def under_headings(self, words: str) -> str:
        headings = self.passage.headings
        shown = dict.fromkeys(headings[:1] + headings[-1:])
        return f"{' - '.join(shown)}: {words}" if shown else words

    def with_columns(self, span: Span) -> str:
        """The span's words. A row's cells each follow the name of their column."""
        if span.kind != "row":
            is_plain = span.markup == "plain"
            return span.quote if is_plain else _NOT_WORDS.sub("", without_struck(span.quote))
        headers = [s for s in self.passage.spans if s.kind == "header" and s.start < span.start]
        return with_column_names(span.text, headers[-1].text if headers else None) + "."


@lru_cache(maxsize=64)
def _heading_terms(headings: tuple[str, ...]) -> list[str]:
    """Every row of a sheet has the same."""
    return terms_of(" ".join(headings)) + compounds_of(headings)


@lru_cache(maxsize=64)
def _stem_of(source: str) -> str:
    return PurePath(source).stem
