"""What every reader finds in a document: spans of text, and the headings above them."""

from dataclasses import dataclass, field, replace

from reachnet.text.locators import lines_locator, pages_locator
from reachnet.text.markup import Markup, QuoteKind, render

MAX_DEPTH = 8

PageStarts = tuple[tuple[int, int], ...]
"""The offset at which each page's share of some text begins, with that page's number."""


@dataclass(frozen=True)
class Span:
    """One slice of a document's text. It is located by `pages`, `place` or else `line`."""

    kind: QuoteKind
    start: int
    line: int
    quote: str
    depth: int = 0
    markup: Markup = "markdown"
    place: str = ""
    pages: PageStarts = ()

    @property
    def end(self) -> int:
        return self.start + len(self.quote)

    @property
    def text(self) -> str:
        return render(self.quote, self.kind, self.markup)

    @property
    def locator(self) -> str:
        if self.pages:
            return pages_locator(self.pages[0][1], self.pages[-1][1])
        return self.place or lines_locator(self.line, self.quote)

    def slice(self, start: int, end: int) -> "Span":
        line = self.line and self.line + self.quote.count("\n", 0, start)
        opening = [(0, page) for offset, page in self.pages if offset <= start][-1:]
        turns = [(offset - start, page) for offset, page in self.pages if start < offset < end]
        return replace(
            self,
            start=self.start + start,
            line=line,
            quote=self.quote[start:end],
            pages=(*opening, *turns),
        )


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    start: int
    span: Span | None = field(default=None, compare=False)
    """Its words as a quote, for the table below it, if they state that table's unit."""
