"""Markdown as plain text and as a mail's HTML. Neither holds a link, an image or raw HTML."""

from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from typing import TYPE_CHECKING

from reachnet.text.language import language_of

if TYPE_CHECKING:
    from jinja2 import Template
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode


# One delivery's text is read for its approval, for each page that shows that, and as it is sent.
@lru_cache(maxsize=4)
def as_plain_text(markdown: str) -> str:
    from markdown_it.tree import SyntaxTreeNode

    return "\n\n".join(_blocks(SyntaxTreeNode(_parser().parse(markdown))))


def title_of(markdown: str) -> str:
    first = markdown.lstrip().partition("\n")[0]
    return as_plain_text(first) if first.startswith("#") else ""


def as_fragment(markdown: str) -> str:
    return str(_parser().render(markdown))


def as_html(text: str, is_markdown: bool) -> str:
    rendered = as_fragment(text) if is_markdown else None
    return _mail().render(rendered=rendered, text=text, language=language_of(text))


def _blocks(parent: "SyntaxTreeNode") -> Iterator[str]:
    for node in parent.children:
        match node.type:
            case "inline":
                yield _inline(node)
            case "fence" | "code_block":
                yield node.content.rstrip("\n")
            case "bullet_list" | "ordered_list":
                yield "\n".join(map(_item, node.children))
            case "table":
                rows = (row for section in node.children for row in section.children)
                cells = ([_inline(cell) for cell in row.children] for row in rows)
                yield "\n".join(" | ".join(row) for row in cells if any(row))
            case _:
                yield from _blocks(node)


def _item(item: "SyntaxTreeNode") -> str:
    bullet = f"{item.info}." if item.info else "•"
    return f"{bullet} " + "\n".join(_blocks(item)).replace("\n", "\n    ")


def _inline(node: "SyntaxTreeNode") -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    return "".join(map(_inline, node.children)) if node.is_nested or node.children else node.content


@cache
def _mail() -> "Template":
    from jinja2 import Environment

    source = (files(__package__) / "templates/mail.html.jinja").read_text("utf-8")
    return Environment(autoescape=True, trim_blocks=True).from_string(source)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
    return parser.disable(["link", "image", "autolink", "reference"])
