"""A page as HTML, with no script and no style attribute, so that a strict policy allows it."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache, partial
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from reachnet.reports.escaping import spaced, visible
from reachnet.reports.layout import WORDS, Layout, default_layout, summary_of
from reachnet.reports.page import Claim, Page
from reachnet.stamp import Mark
from reachnet.text.labels import labels_in
from reachnet.text.markup import CELL_SEPARATOR

Nested = list[tuple[Claim, "Nested"]]


def report_html(page: Page, layout: Layout, mark: Mark) -> str:
    """One file that needs nothing else."""
    digest = base64.b64encode(hashlib.sha256(stylesheet().encode()).digest()).decode()
    return _render(
        "page", page, head=head(mark, f"'sha256-{digest}'"), article=fragment(page, layout)
    )


def fragment(page: Page, layout: Layout | None = None, prefix: str = "") -> Markup:
    """An `<article>` for a page that serves `stylesheet()`. Every id in it starts with `prefix`."""
    parts = default_layout(page) if layout is None else layout
    return _render("article", page, layout=parts, prefix=prefix)


def filling(page: Page, layout: Layout) -> Markup:
    """Those parts alone."""
    return _render("parts", page, layout=layout, prefix="")


def head(mark: Mark, styles: str) -> Markup:
    """What must open the `<head>`. `styles` is the policy's source for them."""
    template = _environment().get_template("head.html.jinja")
    return Markup(template.render(mark=mark.unsealed, styles=styles, css=Markup(stylesheet())))


@cache
def stylesheet() -> str:
    """Its rules apply only within the class `report`, and to a body of the class `report-page`."""
    return (files(__package__) / "templates/report.css").read_text("utf-8")


def _render(name: str, page: Page, **values: Any) -> Markup:
    say, labels = partial(WORDS.say, page.language), labels_in(page.language)
    template = _environment().get_template(f"{name}.html.jinja")
    summary = summary_of(page)
    return Markup(template.render(page=page, say=say, labels=labels, summary=summary, **values))


def _nested(claims: Sequence[Claim]) -> Nested:
    lists: list[Nested] = [[]]
    for claim in claims:
        del lists[claim.level + 1 :]
        children: Nested = []
        lists[-1].append((claim, children))
        lists.append(children)
    return lists[0]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("reachnet.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"text": spaced, "code": visible, "nested": _nested}
    environment.globals["CELL_SEPARATOR"] = CELL_SEPARATOR
    return environment
