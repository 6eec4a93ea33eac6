"""The XML of a Word document's body. It names styles, and formats nothing directly."""

import re
from collections.abc import Sequence
from xml.sax.saxutils import escape

from docx.oxml.ns import nsdecls

from reachnet.reports.flow import Paragraph, Piece, Table
from reachnet.reports.word.stationery import Stationery
from reachnet.text.language import HAN

_STYLES = {
    "title": "Title",
    "summary": "Subtitle",
    "heading": "heading 1",
    "subheading": "heading 2",
    "paragraph": "Body Text",
    "item": "List Bullet",
    "step": "List Number",
    "reference": "Bibliography",
    "strong": "Strong",
    "emphasis": "Emphasis",
    "quoted": "Report Citation",
    "checked": "Report Paraphrase Citation",
}
_BREAK = re.compile(r"([\n\t])")
_BREAKS = {"\n": "<w:br/>", "\t": "<w:tab/>"}


class Body:
    def __init__(self, stationery: Stationery) -> None:
        self._stationery = stationery
        self._bullets = stationery.new_list("bullets")
        self._references = stationery.new_list("references")
        self._steps = 0

    def xml(self, flow: Sequence[Paragraph | Table]) -> str:
        parts = []
        for part, following in zip(flow, [*flow[1:], None], strict=True):
            if isinstance(part, Paragraph):
                parts.append(self._paragraph(part))
                continue
            parts.append(self._table(part))
            # Word joins tables that touch, and a table has no space of its own below it.
            if not following or following.style not in ("origin", "heading"):
                parts.append(self._paragraph(Paragraph("cell")))
        return f"<w:body {nsdecls('w')}>{''.join(parts)}</w:body>"

    def _paragraph(self, paragraph: Paragraph) -> str:
        content, number = "".join(map(self._piece, paragraph.pieces)), paragraph.number
        if paragraph.style == "reference":
            start = f'<w:bookmarkStart w:id="{number}" w:name="_Reference{number}"/>'
            content = f'{start}{content}<w:bookmarkEnd w:id="{number}"/>'
        style = f'<w:pStyle w:val="{self._style(paragraph.style)}"/>'
        return f"<w:p><w:pPr>{style}{self._numbering(paragraph)}</w:pPr>{content}</w:p>"

    def _numbering(self, paragraph: Paragraph) -> str:
        if paragraph.style == "step" and (paragraph.number == 1 or not self._steps):
            self._steps = self._stationery.new_list("steps")
        lists = {"item": self._bullets, "step": self._steps, "reference": self._references}
        if not (number := lists.get(paragraph.style)):
            return ""
        return f'<w:numPr><w:ilvl w:val="{paragraph.level}"/><w:numId w:val="{number}"/></w:numPr>'

    def _piece(self, piece: Piece) -> str:
        properties = f'<w:rStyle w:val="{self._style(piece.style)}"/>' if piece.style else ""
        if HAN.search(piece.text):
            # The hint gives quotation marks and dashes the Chinese font too.
            properties += '<w:rFonts w:hint="eastAsia"/><w:lang w:eastAsia="zh-CN"/>'
        text = "".join(
            _BREAKS.get(each) or f'<w:t xml:space="preserve">{escape(each)}</w:t>'
            for each in _BREAK.split(piece.text)
        )
        run = f"<w:r><w:rPr>{properties}</w:rPr>{text}</w:r>"
        if piece.reference:
            return f'<w:hyperlink w:anchor="_Reference{piece.reference}">{run}</w:hyperlink>'
        return run if piece.text else ""

    def _table(self, table: Table) -> str:
        widths = [round(share * self._stationery.text_width) for share in table.shares]
        rows = []
        for position, row in enumerate(table.rows):
            is_header = table.has_header and not position
            cells = "".join(
                f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/></w:tcPr>'
                f"{self._paragraph(Paragraph('column' if is_header else 'cell', cell))}</w:tc>"
                for cell, width in zip(row, widths, strict=True)
            )
            rows.append(f"<w:tr>{'<w:trPr><w:tblHeader/></w:trPr>' * is_header}{cells}</w:tr>")
        grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        return (
            f'<w:tbl><w:tblPr><w:tblStyle w:val="{self._style("table")}"/>'
            f'<w:tblW w:w="5000" w:type="pct"/><w:tblLook w:val="{0x20 * table.has_header:04X}"/>'
            f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{''.join(rows)}</w:tbl>"
        )

    def _style(self, name: str) -> str:
        return self._stationery.style_id(_STYLES.get(name, f"Report {name}"))
