"""Word documents, as they read with every tracked change accepted and struck text gone."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import docx
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn
from lxml.etree import XPath, _Element

from reachnet.documents.dates import date_near_top
from reachnet.documents.formats.outline import (
    Block,
    Outline,
    placed_by_heading,
    tidy,
    without_empty_sections,
)
from reachnet.documents.formats.tables import Row, row_of, table_blocks
from reachnet.text.sentences import heading_line_ends

_PARAGRAPH, _TABLE, _ROW, _CELL = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc"))
_TEXTS = (qn("w:t"), qn("m:t"))
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_TEXT_BOX = qn("w:txbxContent")
# A text box is saved twice, the second time for old versions of Word.
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_UNSEEN = {qn("w:del"), qn("w:moveFrom"), qn("w:pPr"), qn("w:rt"), _FALLBACK}
_FOOTNOTE = qn("w:footnoteReference")
_HEADING_STYLE = re.compile(r"(?:heading|标题) ?(\d)")
_NAVIGATION_STYLE = re.compile(r"toc |目录|table of figures")
_LONGEST_BOLD_HEADING = 80
_BOLD_HEADING_LEVEL = 9


def _path(expression: str) -> XPath:
    return XPath(expression, namespaces={"w": nsmap["w"]})


_STYLE = _path("string(w:pPr/w:pStyle/@w:val)")
_OUTLINE_LEVEL = _path("string(w:pPr/w:outlineLvl/@w:val)")
_LIST = _path("string(w:pPr/w:numPr/w:numId/@w:val)")
_LIST_LEVEL = _path("string(w:pPr/w:numPr/w:ilvl/@w:val)")
_STYLE_NAME = _path("string(w:name/@w:val)")
_BASED_ON = _path("string(w:basedOn/@w:val)")
_ON = "[not(@w:val='0' or @w:val='false')]"
_IS_BOLD = _path(f"boolean(w:r[w:t]) and not(.//w:r[normalize-space(w:t)][not(w:rPr/w:b{_ON})])")
_STRIKE = "w:rPr/*[self::w:strike or self::w:dstrike]"
_IS_HIDDEN = _path(f"boolean(w:rPr/w:vanish{_ON} | {_STRIKE}{_ON})")
_STRIKING_STYLES = _path(f"w:style[{_STRIKE}{_ON}]/@w:styleId")
_RUNS_IN_STYLE = _path(
    f".//w:r[not({_STRIKE})]"
    "[w:rPr/w:rStyle/@w:val=$style or ancestor::w:p[1]/w:pPr/w:pStyle/@w:val=$style]"
)
_COLUMNS = _path("string(w:tcPr/w:gridSpan/@w:val)")
_COLUMNS_BEFORE = _path("string(w:trPr/w:gridBefore/@w:val)")
_CONTINUES = _path("boolean(w:tcPr/w:vMerge[not(@w:val='restart')])")
_NUMBER_FORMAT = _path(
    "string(w:abstractNum[@w:abstractNumId = ../w:num[@w:numId=$list]/w:abstractNumId/@w:val]"
    "/w:lvl[@w:ilvl=$level]/w:numFmt/@w:val)"
)
_MAX_COLUMNS = 64


def read(content: bytes) -> Outline:
    document = docx.Document(io.BytesIO(content))
    for style in _STRIKING_STYLES(document.styles.element):
        for run in _RUNS_IN_STYLE(document.element.body, style=style):
            run.clear()
    blocks = list(_Reader(document).blocks(document.element.body))
    if blocks and blocks[0].depth == _BOLD_HEADING_LEVEL:
        blocks[0] = replace(blocks[0], depth=0)  # A title that was set by hand.
    blocks = placed_by_heading(without_empty_sections(blocks))
    # "Effective 1 March 2026" is often in the page header, which is not otherwise read.
    headers = [_text(part) for part in _parts(document, RELATIONSHIP_TYPE.HEADER)]
    return Outline(blocks, date=date_near_top([*headers, *(block.text for block in blocks)]))


class _Reader:
    def __init__(self, document: Document) -> None:
        self._styles = {style.get(qn("w:styleId")): style for style in document.styles.element}
        self._numbering = _parts(document, RELATIONSHIP_TYPE.NUMBERING)
        self._footnotes = {
            note.get(qn("w:id")): _text(note)
            for part in _parts(document, RELATIONSHIP_TYPE.FOOTNOTES)
            for note in part
        }

    def blocks(self, container: _Element) -> Iterator[Block]:
        for element in _outermost(container, _PARAGRAPH, _TABLE):
            if element.tag == _TABLE:
                yield from self._table(element)
                continue
            yield from self._paragraph(element)
            for box in _outermost(element, _TEXT_BOX):
                yield from self.blocks(box)
            for reference in _outermost(element, _FOOTNOTE):
                if not _IS_HIDDEN(reference.getparent()):
                    yield Block("prose", self._footnotes.get(reference.get(qn("w:id")), ""))

    def _paragraph(self, paragraph: _Element) -> Iterator[Block]:
        written = "".join(_characters(paragraph))
        # A line break between a title and its date parts them as a new paragraph would.
        ends = [] if _LIST(paragraph) else heading_line_ends(written)
        for start, end in pairwise([0, *ends, len(written)]):
            yield from self._styled(paragraph, tidy(written[start:end]), is_first=not start)

    def _styled(self, paragraph: _Element, text: str, is_first: bool) -> Iterator[Block]:
        lineage = self._lineage(paragraph)
        style = _STYLE_NAME(lineage[1]).lower() if len(lineage) > 1 else ""
        if not text or _NAVIGATION_STYLE.match(style):
            return
        outline_level, numbering, level = (
            next(filter(None, map(setting, lineage)), "")
            for setting in (_OUTLINE_LEVEL, _LIST, _LIST_LEVEL)
        )
        if not is_first:
            yield Block("prose", text)
        elif style == "title":
            yield Block("heading", text, depth=0)
        elif named := _HEADING_STYLE.match(style):
            yield Block("heading", text, depth=int(named[1]))
        elif outline_level not in ("", "9") and not text.endswith((".", "。")):
            yield Block("heading", text, depth=int(outline_level) + 1)
        elif numbering not in ("", "0"):
            formats = [
                _NUMBER_FORMAT(n, list=numbering, level=level or "0") for n in self._numbering
            ]
            yield Block("bullet" if "bullet" in formats else "step", text, depth=int(level or 0))
        elif _IS_BOLD(paragraph) and _is_label(text):
            yield Block("heading", text, depth=_BOLD_HEADING_LEVEL)
        else:
            yield Block("prose", text)

    def _lineage(self, paragraph: _Element) -> list[_Element]:
        """The paragraph, its style, and the styles which that is based on."""
        lineage, name = [paragraph], _STYLE(paragraph)
        while name in self._styles and self._styles[name] not in lineage:
            lineage.append(self._styles[name])
            name = _BASED_ON(lineage[-1])
        return lineage

    def _table(self, table: _Element) -> Iterator[Block]:
        grid = {row: list(_outermost(row, _CELL)) for row in _outermost(table, _ROW)}
        if all(len(cells) == 1 for cells in grid.values()):  # A frame around ordinary text.
            yield from (block for [cell] in grid.values() for block in self.blocks(cell))
            return
        rows: list[Row] = []
        for row, cells in grid.items():
            texts = [""] * min(int(_COLUMNS_BEFORE(row) or 0), _MAX_COLUMNS)
            for cell in cells:
                above = rows[-1].cells[len(texts) :] if rows else []
                text = above[0] if above and _CONTINUES(cell) else _text(cell)
                texts += [text] * min(int(_COLUMNS(cell) or 1), _MAX_COLUMNS)
            rows.append(row_of(texts))
        yield from table_blocks(rows)


def _is_label(text: str) -> bool:
    """Whether a bold line is a heading, rather than a statement that matters."""
    is_statement = re.search(r"[.!?。！？:：]$|[:：].*\d|\d.*\d", text.lstrip("0123456789. "))
    return len(text.encode()) <= _LONGEST_BOLD_HEADING and not is_statement


def _parts(document: Document, kind: str) -> list[_Element]:
    related = document.part.rels.values()
    return [parse_xml(each.target_part.blob) for each in related if each.reltype == kind]


def _outermost(container: _Element, *tags: str) -> Iterator[_Element]:
    """Looks through wrappers, such as content controls and tracked insertions."""
    for child in container:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _outermost(child, *tags)


def _characters(element: _Element) -> Iterator[str]:
    for child in element:
        if child.tag in _TEXTS:
            yield child.text or ""
        elif child.tag in _CHARACTERS:
            yield _CHARACTERS[child.tag]
        elif len(child) and child.tag not in (*_UNSEEN, _TEXT_BOX) and not _IS_HIDDEN(child):
            yield from _characters(child)


def _text(container: _Element) -> str:
    return tidy(" ".join("".join(_characters(each)) for each in _outermost(container, _PARAGRAPH)))
