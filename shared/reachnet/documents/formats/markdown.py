"""Markdown and plain text: where each heading, paragraph, item, row and code block is."""

import re
from collections.abc import Iterator
from typing import Any

from reachnet.documents.spans import MAX_DEPTH, Heading, Span
from reachnet.text.markup import BLOCK_TAGS, SHORTCODE, STRIKING_TAGS, Markup, QuoteKind, render
from reachnet.text.patterns import lazy_regex
from reachnet.text.rows import states_unit

_FRONT_MATTER = lazy_regex(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=[\w#\"'-]+ ?[:= ]).*?\n\1[ \t]*$", re.S | re.M
)
_FIELD = lazy_regex(r"^([\w -]+?) *[:=] *[\"']?(.*?)[\"']? *$", re.MULTILINE)
_HIGHLIGHTED = (
    r"\{\{< *(?:tab [^{}]*lang=|highlight )(?s:.{0,5000}?)\{\{< */(?:tab|highlight) *>\}\}"
    r"|\{\{< *tabpane [^{}]*lang=(?s:.{0,20000}?)\{\{< */tabpane *>\}\}"
)
# Each alternative starts with a plain character, which lets the engine skip ahead quickly.
_SITE_MARKUP = lazy_regex(
    rf"\n[ \t]*+(?:{_HIGHLIGHTED}|{SHORTCODE}|:::.*|import .* from ['\"].*"
    rf"|<(?P<striking>{STRIKING_TAGS})(?: [^<>]*)?>(?= *\n|<(?:{BLOCK_TAGS})\b)"
    r"(?s:.{0,20000}?)</(?P=striking)>"
    rf"|</?Tab(?:s|Item)\b[^<>]*>|\[\^[\w-]+\]:)"
    rf"|{_HIGHLIGHTED}|\{{\{{[<%] */[^{{}}]*\}}\}}|<(?<!`<)!--(?s:.*?)(?:-->|\Z)"
)
_ODD_SPACE = lazy_regex(r"(\n(?:#+|[-*]|\d+\.))[\u00a0\u3000]")
_NUMBERING = r"(?:[一二三四五六七八九十]{1,3}、|第[一二三四五六七八九十\d]{1,3}[章节])"
_CHINESE_HEADING = lazy_regex(
    rf"\n{_NUMBERING}(?=[^\n，。；：！？\d]{{2,20}}\n(?!\s*{_NUMBERING}))"
)
_HTML_WITHOUT_PROSE = lazy_regex(r"\s*<(?:script|style|nav|pre|header|footer)", re.IGNORECASE)
_HTML_TEXT = lazy_regex(
    rf"(?:</?(?:{BLOCK_TAGS})\b[^<>]*>\s*)+|((?:[^<]+|<(?!/?(?:{BLOCK_TAGS})\b))+)"
)


_INLINE = frozenset(
    {"Emphasis", "Strong", "Link", "Image", "Text", "Code", "InlineHtml", "SoftBreak", "HardBreak"}
)
_CONTAINERS = frozenset({"List", "Item", "BlockQuote", "Table"})
_HEADING_MARKS = lazy_regex(r"\A#+|\s#+\s*\Z|\n[ >]*[=-]+\s*\Z")
_INDENTED_PARAGRAPH = lazy_regex(
    r"(?:([-*+] )|(\d+[.)] ))?(\S.*(?:\n[ \t]*(?![-*+] |\d+[.)] )\S.*)*)"
)
_SIGN_OF_MARKDOWN = lazy_regex(r"^(?:#+ |> |\|.*\|$)|`|\*\*\w|\]\(|(?<!\S)~~\w.*~~", re.MULTILINE)


def front_matter(text: str) -> tuple[dict[str, str], int]:
    """Its top-level fields, and where the body starts."""
    found = _FRONT_MATTER.match(text)
    return (dict(_FIELD.findall(found[0])), found.end()) if found else ({}, 0)


def scan(text: str, body_start: int, is_markdown: bool) -> Iterator[Span | Heading]:
    """In a text file, indentation is not code, and `2*3*4` is not emphasis."""
    markup: Markup = "markdown" if is_markdown or _SIGN_OF_MARKDOWN.search(text) else "plain"
    return _Scanner(text, body_start, markup, indented_code=is_markdown).scan()


class _Scanner:
    """Finds spans and headings. It parses a copy with what is not prose blanked out in place."""

    def __init__(self, text: str, body_start: int, markup: Markup, indented_code: bool) -> None:
        self._text = text
        body = _ODD_SPACE.sub(r"\1 ", "\n" + text[body_start:])
        if markup == "plain":
            body = _CHINESE_HEADING.sub(lambda number: "\n#".ljust(len(number[0])), body)
        self._masked = "\n" * body_start + _SITE_MARKUP.sub(_blank, body)[1:]
        self._markup: Markup = markup
        self._indented_code = indented_code
        self._lists: list[QuoteKind] = []
        self._opens_item = False
        self._counted, self._line = 0, 1

    def scan(self) -> Iterator[Span | Heading]:
        for name, detail, start, end in _blocks(self._masked):
            match name:
                case "List":
                    self._lists.append("bullet" if detail is None else "step")
                case "ListEnd":
                    self._lists.pop()
                case "Heading":
                    yield self._heading(int(detail["level"][1]), start, end)
                case _:
                    yield from (
                        span for span in self._spans(name, detail, start, end) if span.quote
                    )
            self._opens_item = name == "Item"

    def _heading(self, level: int, start: int, end: int) -> Heading:
        written = _HEADING_MARKS.sub("", self._masked[start:end])
        words, first = render(written), self._masked.find(written, start)
        span = self._span("prose", first, first + len(written)) if states_unit(words) else None
        return Heading(level, words, start, span)

    def _spans(self, name: str, detail: object, start: int, end: int) -> Iterator[Span]:
        depth = len(self._lists)
        match name:
            case "Paragraph" if self._opens_item:
                yield self._span(self._lists[-1], start, end, depth - 1)
            case "Paragraph":
                yield self._span("prose", start, end, depth)
            case "TableHead" | "TableRow":
                yield self._span("header" if name == "TableHead" else "row", start, end)
            case "CodeBlock" if detail != "Indented":
                yield self._span("code", start, end, depth)
            case "CodeBlock" if not self._indented_code:
                for found in _INDENTED_PARAGRAPH.finditer(self._masked, start, end):
                    kind: QuoteKind = "bullet" if found[1] else "step" if found[2] else "prose"
                    yield self._span(kind, *found.span(3), depth)
            case "HtmlBlock" if not _HTML_WITHOUT_PROSE.match(self._masked, start, end):
                pieces = _HTML_TEXT.finditer(self._masked, start, end)
                yield from (self._span("prose", *piece.span()) for piece in pieces if piece[1])

    def _span(self, kind: QuoteKind, start: int, end: int, depth: int = 0) -> Span:
        piece = self._masked[start:end]
        end = start + len(piece.rstrip())
        start += len(piece) - len(piece.lstrip())
        self._line += self._text.count("\n", self._counted, start)
        self._counted = start
        markup = self._markup if kind in ("prose", "bullet", "step") else "markdown"
        return Span(kind, start, self._line, self._text[start:end], min(depth, MAX_DEPTH), markup)


def _blocks(text: str) -> Iterator[tuple[str, Any, int, int]]:
    """Each block's name, detail and extent. A tight list's text is given as paragraphs too."""
    import pyromark  # An idle agent does without it.

    # The parser counts bytes, so it is given one byte for each character.
    events: Iterator[tuple[Any, Any]] = pyromark.events_with_range(
        text.encode("ascii", "replace").decode(), options=pyromark.Options.ENABLE_TABLES
    )
    tight: tuple[int, int] | None = None
    for event, extent in events:
        start, end = extent["start"], extent["end"]
        edge, tag = _named(event)
        name, detail = _named(tag) if edge in ("Start", "End") else (edge, None)
        if name in _INLINE:
            tight = (tight[0] if tight else start - (text[start - 1] == "\\"), end)
            continue
        if tight:
            yield "Paragraph", None, *tight
            tight = None
        if edge == "Start" or name == "List":
            yield name if edge == "Start" else "ListEnd", detail, start, end
        if edge == "Start" and name not in _CONTAINERS:
            # Most events are inside a paragraph. They are passed over as cheaply as can be.
            for inner, _ in events:
                if "End" in inner and name in inner["End"]:
                    break


def _named(value: Any) -> tuple[str, Any]:
    """The parser gives a bare name, or a name with its detail."""
    return (value, None) if isinstance(value, str) else next(iter(value.items()))


def _blank(markup: re.Match[str]) -> str:
    line_so_far = markup.string[markup.string.rfind("\n", 0, markup.start()) + 1 : markup.start()]
    is_inline = line_so_far.strip() and "\n" not in markup[0]
    return (" " if is_inline else "\n") * len(markup[0])
