"""reStructuredText, scanned by line. Docutils keeps no offsets and lacks Sphinx's directives."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from reachnet.documents.spans import MAX_DEPTH, Heading, Span
from reachnet.text.markup import QuoteKind, render
from reachnet.text.rows import states_unit

_RULE = re.compile(r"([!-/:-@\[-`{-~])\1{2,}|([=~-])\2")
_DIRECTIVE = re.compile(r"\.\. +([\w:-]+):: *")
_OPTION = re.compile(r":[\w -]+:(?: |$)")
_ITEM = re.compile(r"(?:([-*+•])|\(?(?:\d+|#|[a-z])[.)]) +")
_GRID_BORDER = re.compile(r"\+[-=+]+\+")
_SIMPLE_BORDER = re.compile(r"=+(?: +=+)+")
_CODE = re.compile(r"code|code-block|sourcecode|parsed-literal|doctest|testcode|math|csv-table")
_ADMONITION = re.compile(r"note|warning|tip|hint|important|caution|attention|danger|error")
_NOT_PROSE = re.compile(
    r"toctree|contents|index|image|raw|include|literalinclude|meta|seealso|highlight|graphviz"
    r"|auto\w+|currentmodule|module|testsetup|todo"
)


def scan(text: str) -> Iterator[Span | Heading]:
    return _Scanner(text).scan()


class _Scanner:
    def __init__(self, text: str) -> None:
        self._text = text
        raw = [*text.split("\n"), "", ""]
        self._starts = [0, *accumulate(len(line) + 1 for line in raw)]
        self._indents = [len(line) - len(line.lstrip()) for line in raw]
        self._lines = [line.strip() for line in raw]
        self._styles: list[str] = []
        self._items: list[int] = []
        """The indentation of each open list item's text."""
        self._at = 0

    def scan(self) -> Iterator[Span | Heading]:
        while self._at < len(self._lines) - 2:
            line = self._lines[self._at]
            if not line:
                self._at += 1
                continue
            self._items = [each for each in self._items if each <= self._indents[self._at]]
            if heading := self._heading():
                yield heading
            elif line == ".." or line.startswith(".. "):
                yield from self._directive(line)
            elif _GRID_BORDER.fullmatch(line):
                yield from self._grid_table()
            elif _SIMPLE_BORDER.fullmatch(line):
                yield from self._simple_table()
            elif _RULE.fullmatch(line):
                self._at += 1
            elif line.startswith(">>> "):
                yield from self._code(self._at, self._next_blank())
            else:
                yield from self._paragraph()

    def _heading(self) -> Heading | None:
        first = self._at
        has_overline = bool(_RULE.fullmatch(self._lines[first]))
        words, rule = self._lines[first + has_overline : first + has_overline + 2]
        if not words or self._indents[first] or not _RULE.fullmatch(rule):
            return None
        style = rule[0] * (1 + has_overline)
        self._styles += [] if style in self._styles else [style]
        self._at += 2 + has_overline
        level = self._styles.index(style) + 1
        line, shown = first + has_overline, render(words, markup="rst")
        span = Span("prose", self._starts[line], line + 1, words, markup="rst")
        is_quoted = not self._indents[line] and states_unit(shown)
        return Heading(level, shown, self._starts[first], span if is_quoted else None)

    def _directive(self, line: str) -> Iterator[Span]:
        directive = _DIRECTIVE.match(line)
        end = self._dedent(self._at + 1, self._indents[self._at])
        if not directive or _NOT_PROSE.fullmatch(directive[1]):
            self._at = end
        elif _ADMONITION.fullmatch(directive[1]) and line[directive.end() :]:
            yield from self._paragraph(skipped=directive.end())
        else:
            self._at += 1
            while self._at < end and _OPTION.match(self._lines[self._at]):
                self._at += 1
            if _CODE.fullmatch(directive[1]):
                yield from self._code(self._at, end)
            elif directive[1] == "list-table":
                yield from self._list_table(end)

    def _paragraph(self, skipped: int = 0) -> Iterator[Span]:
        first, line = self._at, self._lines[self._at]
        item = _ITEM.match(line)
        column = self._indents[first] + (item.end() if item else 0)
        self._at += 1
        while (following := self._lines[self._at]) and not _DIRECTIVE.match(following):
            is_next_item = (item or self._items) and _ITEM.match(following)
            is_next_field = _OPTION.match(line) and _OPTION.match(following)
            is_definition = self._indents[self._at] > column and not (
                item or skipped or _OPTION.match(line)
            )
            if is_next_item or is_next_field or is_definition or self._indents[self._at] < column:
                break
            self._at += 1
        kind: QuoteKind = "prose" if not item else "bullet" if item[1] else "step"
        span = self._span(kind, first, self._at, column + skipped)
        self._items += [column] if item else []
        if span.quote not in ("::", ":orphan:"):
            yield span
        if span.quote.endswith("::"):
            yield from self._code(self._at, self._dedent(self._at, column))

    def _code(self, first: int, end: int) -> Iterator[Span]:
        filled = [number for number in range(first, end) if self._lines[number]]
        if filled:
            yield self._span("code", filled[0], end, column=0)
        self._at = end

    def _grid_table(self) -> Iterator[Span]:
        end = self._next_blank()
        borders = [n for n in range(self._at, end) if _GRID_BORDER.fullmatch(self._lines[n])]
        for top, bottom in pairwise(borders):
            if bottom > top + 1:
                yield self._span("header" if "=" in self._lines[bottom] else "row", top + 1, bottom)
        self._at = end

    def _simple_table(self) -> Iterator[Span]:
        first, border = self._at + 1, self._lines[self._at]
        end = first
        while end < len(self._lines) - 2 and (self._lines[end] != border or self._lines[end + 1]):
            end += 1
        for number in range(first, end):
            if self._lines[number].strip("=- "):
                is_header = number + 1 < end and self._lines[number + 1] == border
                # With a cell empty, the others would be shown under the wrong column names.
                is_whole = len(re.split(r"  +", self._lines[number])) == len(border.split())
                kind: QuoteKind = "prose" if not is_whole else "header" if is_header else "row"
                yield self._span(kind, number, number + 1)
        self._at = end + 1

    def _list_table(self, end: int) -> Iterator[Span]:
        has_header = any(line.startswith(":header-rows:") for line in self._options())
        rows = [n for n in range(self._at, end) if re.match(r"[*-] +[*-]", self._lines[n])]
        for first, after in pairwise([*rows, end]):
            yield self._span("header" if has_header and first == rows[0] else "row", first, after)
        self._at = end

    def _options(self) -> Iterator[str]:
        """Those of the directive that was just passed."""
        number = self._at - 1
        while _OPTION.match(self._lines[number]):
            yield self._lines[number]
            number -= 1

    def _next_blank(self) -> int:
        return self._lines.index("", self._at)

    def _dedent(self, number: int, indent: int) -> int:
        """The first line from this one on that is indented no further than this."""
        while number < len(self._lines) - 2 and (
            not self._lines[number] or self._indents[number] > indent
        ):
            number += 1
        return number

    def _span(self, kind: QuoteKind, first: int, end: int, column: int | None = None) -> Span:
        start = self._starts[first] + (self._indents[first] if column is None else column)
        quote = self._text[start : self._starts[end]].rstrip()
        return Span(kind, start, first + 1, quote, min(len(self._items), MAX_DEPTH), "rst")
