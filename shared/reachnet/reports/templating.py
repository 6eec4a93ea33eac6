"""Users' templates. They place the report's parts by token, so they can change none of them."""

import re
import secrets
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from jinja2 import StrictUndefined, TemplateError, TemplateSyntaxError, nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markdown_it import MarkdownIt
from markdown_it.token import Token

from reachnet.errors import UsageError
from reachnet.reports.escaping import escape, one_line
from reachnet.reports.layout import Layout, Prose, Run, Slot, default_layout
from reachnet.reports.page import Page

# With no calls, assignments or arithmetic, and no loop within a loop, rendering is always brief.
_ALLOWED = (
    *(nodes.Output, nodes.TemplateData, nodes.Name, nodes.Const, nodes.Getattr, nodes.Getitem),
    *(nodes.If, nodes.CondExpr, nodes.Compare, nodes.Operand, nodes.Not, nodes.And, nodes.Or),
    *(nodes.For, nodes.Filter, nodes.Test),
)
_FILTERS = ("capitalize", "default", "first", "last", "length", "lower", "reverse", "upper")
_MAX_CHARACTERS = 2_000_000
_HEADINGS = {"h1": "title", "h2": "heading"}


@dataclass(frozen=True)
class _Section:
    heading: str
    token: str

    def __str__(self) -> str:
        return self.token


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
            _require_simple(tree)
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
        return {
            **{name: token for name, token in parts.items() if name != "chapter"},
            "body": " ".join(tokens),
            "sections": list(map(_Section, (each.heading for each in page.chapters), tokens)),
            "title": page.title,
            "date": page.date.isoformat(),
            "language": page.language,
            "sources": list(dict.fromkeys(each.name for each in page.sources)),
        }


def layout_of(source: str, page: Page) -> Layout:
    slots = Slots(page)
    tokens = MarkdownIt("commonmark").parse(slots.render(source, escape))
    layout: Layout = []
    for position, token in enumerate(tokens):
        if token.type == "hr":
            layout.append(Prose("rule"))
        elif token.type == "inline":
            layout += _parts(token, tokens[position - 1], slots)
        elif not token.type.startswith(("paragraph", "heading", "bullet_list", "list_item")):
            raise _unsupported(token)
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
            raise _unsupported(token)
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


def _unsupported(token: Token) -> UsageError:
    name = token.type.removesuffix("_open").replace("_", " ")
    return UsageError(
        f"The template has Markdown that a layout cannot hold ({name}). "
        "Use headings, paragraphs, bullets, rules, bold and italics."
    )


def _require_simple(tree: nodes.Template) -> None:
    for node in tree.find_all(nodes.Node):
        problem = "" if isinstance(node, _ALLOWED) else type(node).__name__
        if isinstance(node, nodes.Filter) and node.name not in _FILTERS:
            problem = f"the filter {node.name}"
        if isinstance(node, nodes.For):
            is_constant = isinstance(node.iter, nodes.Const) or node.iter.find(nodes.Const)
            problem = "a nested loop, or one over a constant," * bool(
                is_constant or node.find(nodes.For)
            )
        if problem:
            raise UsageError(
                f"Line {node.lineno} of the template: {problem} is not allowed. "
                f"Use variables, if, for, and the filters {', '.join(_FILTERS)}."
            )
