"""A page in the formats that were asked for."""

from collections.abc import Sequence

from reachnet.contracts.report import Format, Template
from reachnet.reports.layout import Layout, default_layout, title_of
from reachnet.reports.markdown import report_markdown
from reachnet.reports.page import Page
from reachnet.stamp import Mark, stamp_of


class Rendering:
    def __init__(self, page: Page, template: Template | None = None) -> None:
        self._page = page
        self._template = template or Template()
        self._layout = self._laid_out()
        self.markdown = report_markdown(page, self._layout)
        self.mark = stamp_of(self.markdown) or Mark("", "")

    def files(self, formats: Sequence[Format]) -> dict[Format, bytes]:
        return {each: self._file(each) for each in dict.fromkeys(formats)}

    def _laid_out(self) -> Layout:
        if not self._template.layout:
            return default_layout(self._page)
        from reachnet.reports.templating import layout_of

        return layout_of(self._template.layout, self._page)

    def _file(self, wanted: Format) -> bytes:
        # Each library is slow to import, and Markdown needs none of them.
        layout, mark = self._layout, self.mark
        page = self._page.model_copy(update={"title": title_of(self._page, layout)})
        match wanted:
            case "md":
                return self.markdown.encode()
            case "html" if self._template.html:
                from reachnet.reports.framing import framed_html

                return mark.seal(framed_html(self._template.html, self._page, mark).encode())
            case "html":
                from reachnet.reports.html import report_html

                return mark.seal(report_html(page, layout, mark).encode())
            case "docx":
                from reachnet.reports.word import report_docx

                return mark.seal(report_docx(page, layout, mark, self._template.docx))
        from reachnet.reports.pdf import report_pdf

        return mark.seal(report_pdf(page, layout, mark))
