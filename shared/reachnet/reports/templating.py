"""Users' templates. They place the report's parts by token, so they can change none of them."""

import re
import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markdown_it import MarkdownIt
from markdown_it.token import Token

from reachnet.errors import UsageError
from reachnet.reports.escaping import escape, one_line
from reachnet.reports.layout import Layout, Prose, Run, Slot, default_layout
from reachnet.reports.page import Page
from reachnet.reports.simplicity import require_simple

_MAX_CHARACTERS = 2_000_000
_OPENS_LINK = re.compile(r"\][(\[]|<\S")
_HEADINGS = {"h1": "title", "h2": "heading"}


@dataclass(frozen=True)
class _Section:
    heading: str
    token: str

    def __str__(self) -> str:
        return self.token


class _Names(list[str]):
    """A list that reads as a sentence does when it is printed whole."""

    separator = ", "

    def __str__(self) -> str:
        return self.separator.join(self)


class _UnsupportedError(Exception):
    def __init__(self, token: Token, text: str) -> None:
        self.name = token.type.removesuffix("_open").replace("_", " ")
        self.text = text.strip().partition("\n")[0]


class Slots:
    """The tokens that stand for one page's parts while a template is rendered."""

    def __init__(self, page: Page) -> None:
        self._page = page
        nonce = f"slot{secrets.token_hex(8)}x"
        slots = [each for each in default_layout(page) if isinstance(each, Slot)]
        self.by_token = {f"{nonce}{number}x": each for number, each in enumerate(slots)}
        self.pattern = re.compile(rf"({nonce}\d+x)")

    def render(self, source: str, escaping: Callable[[str], str]) -> str:
        environment = ImmutableSandboxedEnvironment(
            undefined=StrictUndefined, finalize=lambda value: escaping(str(value))
        )
        try:
            tree = environment.parse(source)
            require_simple(tree)
            pieces, size = [], 0
            for piece in environment.from_string(tree).generate(self._variables()):
                pieces.append(piece)
                if (size := size + len(piece)) > _MAX_CHARACTERS:
                    raise UsageError(f"The template gives over {_MAX_CHARACTERS:,} characters.")
        except TemplateSyntaxError as error:
            raise UsageError(f"Line {error.lineno} of the template: {error.message}") from error
        except TemplateError as error:
            names = ", ".join(self._variables())
            raise UsageError(f"In the template, {error.message}. It may use: {names}.") from error
        except (TypeError, ValueError, SyntaxError, RecursionError) as error:
            raise UsageError("The template has an expression that cannot be evaluated.") from error
        return "".join(pieces)

    def require_each_once(self, placed: list[Slot]) -> None:
        counts = Counter(placed)
        for slot in self.by_token.values():
            if counts[slot] > 1 or (not counts[slot] and slot.name != "summary"):
                raise misplaced(slot)

    def _variables(self) -> dict[str, object]:
        page, parts = self._page, {slot.name: token for token, slot in self.by_token.items()}
        tokens = [token for token, slot in self.by_token.items() if slot.name == "chapter"]
        sources = _Names(dict.fromkeys(each.name for each in page.sources))
        sources.separator = "、" if page.language == "zh" else ", "
        return {
            **{name: token for name, token in parts.items() if name != "chapter"},
            "body": " ".join(tokens),
            "sections": list(map(_Section, (each.heading for each in page.chapters), tokens)),
            "title": page.title,
            "date": page.date.isoformat(),
            "language": page.language,
            "sources": sources,
        }


def layout_of(source: str, page: Page) -> Layout:
    slots = Slots(page)
    try:
        return _layout(slots.render(source, escape), slots)
    except _UnsupportedError as found:
        text = slots.pattern.sub("…", found.text)
        lines = (n for n, line in enumerate(source.split("\n"), 1) if text in line)
        where = f"Line {line} of the template" if (line := next(lines, 0)) else "The template"
        hint = r" To show a < as text, write \<." * found.name.startswith("html")
        raise UsageError(
            f"{where} has Markdown that a layout cannot hold ({found.name}): “{text[:80]}”. "
            f"Use headings, paragraphs, bullets, rules, bold and italics.{hint}"
        ) from None


def _layout(markdown: str, slots: Slots) -> Layout:
    tokens = MarkdownIt("commonmark").parse(markdown)
    layout: Layout = []
    for position, token in enumerate(tokens):
        if token.type == "hr":
            layout.append(Prose("rule"))
        elif token.type == "inline":
            layout += _parts(token, tokens[position - 1], slots)
        elif not token.type.startswith(("paragraph", "heading", "bullet_list", "list_item")):
            raise _UnsupportedError(token, markdown.split("\n")[(token.map or [0])[0]])
    slots.require_each_once([each for each in layout if isinstance(each, Slot)])
    return layout


def _parts(inline: Token, opening: Token, slots: Slots) -> Iterator[Slot | Prose]:
    if opening.tag == "p" and not opening.level:
        lines: list[str] = []
        for line in [*inline.content.split("\n"), None]:
            if line is not None and slots.pattern.sub("", line).strip():
                lines.append(line)
                continue
            if lines:
                [own] = MarkdownIt("commonmark").parseInline("\n".join(lines))
                yield Prose("paragraph", _runs(own, slots))
            lines = []
            yield from (slots.by_token[token] for token in slots.pattern.findall(line or ""))
    else:
        kind = "item" if opening.tag == "p" else _HEADINGS.get(opening.tag, "subheading")
        yield Prose(kind, _runs(inline, slots))  # type: ignore[arg-type]


def _runs(inline: Token, slots: Slots) -> tuple[Run, ...]:
    if found := slots.pattern.search(inline.content):
        raise misplaced(slots.by_token[found[0]])
    runs: list[Run] = []
    depth = Counter[str]()
    for token in inline.children or []:
        if token.tag in ("strong", "em"):
            depth[token.tag] += token.nesting
        elif token.type in ("text", "code_inline", "softbreak", "hardbreak"):
            text = " " if token.type.endswith("break") else token.content
            run = Run(text, bool(depth["strong"]), bool(depth["em"]))
            # Joined, so that markup cannot be put together from harmless pieces.
            if runs and (runs[-1].strong, runs[-1].emphasis) == (run.strong, run.emphasis):
                run = Run(runs.pop().text + text, run.strong, run.emphasis)
            runs += [run] if run.text else []
        else:
            lines = (line for line in inline.content.split("\n") if _OPENS_LINK.search(line))
            text = token.content if token.type == "html_inline" else next(lines, inline.content)
            raise _UnsupportedError(token, text)
    require_no_citation("".join(run.text for run in runs))
    return tuple(runs)


def misplaced(slot: Slot) -> UsageError:
    name = "body" if slot.name == "chapter" else slot.name
    return UsageError(
        f"The template must show {{{{ {name} }}}} exactly once, by itself and where it can be seen."
    )


def require_no_citation(text: str) -> None:
    if one_line(text).count("[") != text.count("["):
        raise UsageError("The template has a citation such as [1] of its own. Remove it.")
