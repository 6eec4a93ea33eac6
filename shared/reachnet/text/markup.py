"""Markup to the words that a reader sees. Writing and QA agree on a quote's text through this."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import accumulate, zip_longest
from typing import TYPE_CHECKING, Literal

from reachnet.text.emphasis import NEAR, is_emphasis
from reachnet.text.patterns import lazy_regex

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

QuoteKind = Literal["prose", "bullet", "step", "header", "row", "code"]
Markup = Literal["markdown", "rst", "plain"]

CELL_SEPARATOR = " | "
EMPTY_CELL = "–"
# A parameter is shown as a placeholder. Any other shortcode has no words of its own.
SHORTCODE = r"\{\{[<%](?! *param )[^{}]{0,500}[>%]\}\}"
BLOCK_TAGS = (
    "blockquote|br|caption|col|colgroup|dd|details|div|dl|dt|figcaption|figure|h[1-6]|hr|iframe|li"
    "|ol|p|section|summary|table|tbody|td|th|thead|tr|ul|video"
)
STRIKING_TAGS = "del|s|strike"
# Between two digits, as in 3~~5天, the tildes are a range.
STRUCK = (
    r"(?<![\\~])(?!(?<=\d)~~\d)~~(?![\s~])(?s:.{1,5000}?)(?<![\s\\])~~"
    rf"|(?<!\\)<(?P<striking>(?i:{STRIKING_TAGS}))(?: [^<>]*)?>(?s:.{{0,5000}}?)</(?P=striking)>"
)

# Any other tag is a placeholder, as in "kubectl get <name>", and stays.
_INLINE_TAGS = "a|b|center|code|em|font|i|img|ins|kbd|mark|small|span|strong|sub|sup|u"
_SILENT_TAG = lazy_regex(rf"<!--|</?(?:{_INLINE_TAGS})[\s/>]", re.IGNORECASE)
_BREAKING_TAG = lazy_regex(rf"</?(?:{BLOCK_TAGS})[\s/>]", re.IGNORECASE)
_NOT_WORDS = lazy_regex(rf"{SHORTCODE}|\[\^(?!(?:\w-\w)+\])[\w-]+\]|\{{#[\w.-]+\}}|\[![A-Z]+\]")
_REFERENCE_LINK = lazy_regex(r"(?<![\w\]])\[([^\[\]]*[^\W\d][^\[\]]*)\]\[[^\[\]]*\]")
_STRUCK_OUTSIDE_CODE = lazy_regex(
    rf"(?P<code>(?P<ticks>`{{1,3}})[^`]{{1,500}}(?P=ticks))|(?P<space> ?)(?:{STRUCK})"
    r"(?P<stop>[.,;](?!\d))?"
)
_PARAMETER = lazy_regex(r"\{\{[<%] *param \"?([\w.-]+)\"? *[>%]\}\}")
_LINE_BREAK = lazy_regex(r"\n[ \t>]*")
_WIDE = "[\u3000-\u303f\u3400-\u9fff\uff00-\uffef]"
_BREAK_IN_CHINESE = lazy_regex(rf"(?<={_WIDE}) *\n(?={_WIDE})")
# CommonMark leaves "**注意：**请" as it is, though its writer meant bold.
_UNPARSED_BOLD = lazy_regex(r"(?P<stars>\*\*)(?=\S)(?P<stressed>.+?)\*\*")
# In "a<b and c>d", there is no tag.
_COMPARISON = lazy_regex(r"<[abiup] [\w ]*\w>", re.IGNORECASE)
_FIGURE = lazy_regex(r"[-−+]?\d")
_MAY_BE_MARKUP = lazy_regex(r"[*_`\[<&\\\0]")
_MAY_CHANGE = lazy_regex(r"[*_`\[<&\\\0{\n]")
_COLOUR_CODE = lazy_regex(r"\x1b\[[\d;]*m")
_CELL_EDGE = lazy_regex(r"(?<!\\)\|")
_BAR_IN_A_CELL = lazy_regex(r" ?\| ?")
_RST_INLINE = lazy_regex(
    r"``(?P<literal>.+?)``| ?:(?:del|strike|strikethrough):`[^`]+`"
    r"|(?::[\w:.+-]{1,60}:)?`[~!]?(?P<role>[^`]+?)(?: <[^<>`]+>)?`_{0,2}"
    r"|(?<![A-Za-z0-9*])(?P<stars>\*\*?)(?P<stressed>[^\s*][^*]*)(?P=stars)(?![A-Za-z0-9])"
    r"| ?\[(?:\d+|#[\w-]*|\*)\]_|(?<!\S)(?P<link>[A-Za-z][A-Za-z0-9.-]*)_(?![\w(])"
    r"|\\(?: |(?P<escaped>.))|^:(?P<field>[\w -]+:)(?= )| ::$|(?<=:):$"
)
_FENCE = lazy_regex(r"\A\s*(?:```|~~~).*\n|\n[ \t>]*(?:`{3,}|~{3,})\s*\Z")


def render(quote: str, kind: QuoteKind = "prose", markup: Markup = "markdown") -> str:
    quote = without_colour_codes(quote)
    if markup == "plain":
        return quote if kind == "code" else join_lines(quote)
    if markup == "rst":
        return _render_rst(quote, kind)
    quote = _PARAMETER.sub(r"<\1>", quote)
    if kind == "code":
        return textwrap.dedent(_FENCE.sub("", quote)).strip("\n")
    if kind in ("header", "row"):
        cells = _CELL_EDGE.split(quote.strip().removeprefix("|").removesuffix("|"))
        return join_cells(map(_render_inline, cells))
    return _render_inline(quote)


def without_colour_codes(text: str) -> str:
    """Text that was copied from a terminal has them."""
    return _COLOUR_CODE.sub("", text) if "\x1b" in text else text


def without_struck(markdown: str) -> str:
    """What is struck out has been withdrawn, and would read as true without its line."""
    if "~~" not in markdown and "</" not in markdown:
        return markdown
    return _STRUCK_OUTSIDE_CODE.sub(
        lambda found: found["code"] or found["stop"] or found["space"], markdown
    )


def join_cells(cells: Iterable[str]) -> str:
    return CELL_SEPARATOR.join(
        [_BAR_IN_A_CELL.sub("|", cell) if "|" in cell else cell or EMPTY_CELL for cell in cells]
    )


def join_lines(text: str) -> str:
    """One line with single spaces. A line break in Chinese is not a space."""
    if "\n" in text:
        text = _BREAK_IN_CHINESE.sub("", "\n".join(line.strip() for line in text.split("\n")))
    return " ".join(text.split())


def _render_rst(quote: str, kind: QuoteKind) -> str:
    if kind == "code":
        return textwrap.dedent(quote)
    if kind in ("header", "row"):
        return join_cells(_render_rst(cell, "prose") for cell in _rst_cells(quote))
    return _RST_INLINE.sub(_rst_words, join_lines(quote))


def _rst_words(found: re.Match[str]) -> str:
    if found["stars"]:
        return _unstressed(found)
    return found[found.lastgroup] if found.lastgroup else ""


def _rst_cells(row: str) -> list[str]:
    """The cells of a row of a grid table, a list table or a simple table."""
    if row.startswith("|"):
        lines = (line.strip()[1:-1].split("|") for line in row.split("\n"))
        return ["\n".join(cell) for cell in zip_longest(*lines, fillvalue="")]
    if listed := re.match(r"[*-] +[*-]", row):
        return re.split(r"\n *[*-](?=\s|$)", row[listed.end() :])
    return re.split(r"  +", row)


@lru_cache(maxsize=4096)
def _render_inline(markup: str) -> str:
    markup = without_struck(markup)
    if not _MAY_CHANGE.search(markup):
        return " ".join(markup.split())
    markup = _BREAK_IN_CHINESE.sub("", _LINE_BREAK.sub("\n", markup))
    markup = _REFERENCE_LINK.sub(r"\1", _NOT_WORDS.sub("", markup))
    if not _MAY_BE_MARKUP.search(markup):
        return " ".join(markup.split())
    return " ".join(_words_of(_parser().parseInline(markup)[0].children or []).split())


def _words_of(tokens: Sequence["Token"]) -> str:
    pieces = list(map(_shown, tokens))
    text, offsets = "".join(pieces), [0, *accumulate(map(len, pieces))]
    opened: list[int] = []
    for place, token in enumerate(tokens):
        at = offsets[place]
        if token.type in ("em_open", "strong_open"):
            opened.append(place)
        elif token.type in ("em_close", "strong_close"):
            start = offsets[opening := opened.pop()]
            if not _is_stressed(token.markup, text, (start, start), (at, at)):
                pieces[opening] = pieces[place] = token.markup
        elif at and text[at - 1].isdigit() and _FIGURE.match(text, at) and not pieces[place]:
            pieces[place] = _between_figures(token)
    return "".join(pieces)


def _between_figures(token: "Token") -> str:
    """Ten cubed is not 103."""
    if token.type == "image" or token.content.lower().startswith("<img"):
        return " "
    return {"<sup": "^", "<sub": "_"}.get(token.content[:4].lower(), "")


def _is_stressed(mark: str, text: str, opening: tuple[int, int], closing: tuple[int, int]) -> bool:
    before, after = (
        text[max(opening[0] - NEAR, 0) : opening[0]],
        text[closing[1] : closing[1] + NEAR],
    )
    return is_emphasis(mark, before, text[opening[1] : closing[0]], after)


def _unstressed(found: re.Match[str]) -> str:
    (start, end), mark = found.span("stressed"), found["stars"]
    is_stressed = _is_stressed(mark, found.string, (found.start(), start), (end, found.end()))
    return found["stressed"] if is_stressed else found[0]


def _shown(token: "Token") -> str:
    match token.type:
        case "text":
            return _UNPARSED_BOLD.sub(_unstressed, token.content)
        case "code_inline":
            return token.content
        case "softbreak" | "hardbreak":
            return " "
        case "html_inline" if _COMPARISON.fullmatch(token.content):
            return token.content
        case "html_inline" if not _SILENT_TAG.match(token.content):
            return " " if _BREAKING_TAG.match(token.content) else token.content
    return ""


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")
