"""A page as PDF. Typst gets the text as JSON data, so none of it can act as markup."""

import json
import tempfile
from functools import cache
from importlib.resources import files

import typst

from reachnet.errors import ConfigurationError
from reachnet.reports.escaping import one_line
from reachnet.reports.flow import flow_of
from reachnet.reports.layout import Layout
from reachnet.reports.page import Page
from reachnet.stamp import Mark
from reachnet.text.language import HAN


def report_pdf(page: Page, layout: Layout, mark: Mark) -> bytes:
    report = {
        "title": one_line(page.title),
        "language": page.language,
        "mark": mark.unsealed,
        "flow": list(flow_of(page, layout)),
    }
    data = json.dumps(report, ensure_ascii=False, default=vars)
    require_fonts(data)
    source = (files(__package__) / "templates/report.typ").read_bytes()
    with tempfile.TemporaryDirectory() as empty:
        compiler = typst.Compiler(source, empty, _fonts(), sys_inputs={"report": data})
        return compiler.compile(format="pdf")  # type: ignore[return-value]


def require_fonts(text: str) -> None:
    if not HAN.search(text):
        return
    try:
        # A plain PDF would show boxes. PDF/A refuses a character that no font has.
        typst.Compiler("汉语".encode(), font_paths=_fonts()).compile(pdf_standards="a-2b")
    except typst.TypstError as error:
        _fonts.cache_clear()
        raise ConfigurationError(
            "A PDF with Chinese text needs a Chinese font, and none is installed. Install "
            "Noto Sans CJK SC (on Debian or Ubuntu: apt install fonts-noto-cjk), "
            "or choose another format."
        ) from error


@cache
def _fonts() -> typst.Fonts:
    return typst.Fonts()
