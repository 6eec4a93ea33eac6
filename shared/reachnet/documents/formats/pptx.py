"""PowerPoint presentations: each slide's title, text, tables, charts and speaker's notes."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.oxml.ns import qn
from pptx.shapes.group import GroupShape
from pptx.slide import Slide
from pptx.table import Table
from pptx.text.text import TextFrame

from reachnet.documents.formats.outline import Block, Outline, tidy
from reachnet.documents.formats.tables import row_of, table_blocks

_FURNITURE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE)
_BULLETED = (PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT)


def read(content: bytes) -> Outline:
    slides = list(Presentation(io.BytesIO(content)).slides)
    blocks = [
        replace(block, place=f"slide {number}")
        for number, slide in enumerate(slides, start=1)
        for block in _slide(slide)
    ]
    return Outline(blocks, title=blocks[0].text if blocks and _has_cover(slides, blocks) else "")


def _has_cover(slides: Sequence[Slide], blocks: Sequence[Block]) -> bool:
    """Whether the first slide's title is the deck's. If not, it must not head the other slides."""
    title, *body = (block for block in blocks if block.place == blocks[0].place)
    if len(slides) == 1 or [block.text for block in body] == [title.text]:
        return True
    if slides[0].slide_layout == slides[1].slide_layout:
        return False
    roles = {each.placeholder_format.type for each in slides[0].placeholders}
    return PP_PLACEHOLDER.CENTER_TITLE in roles or all(block.kind == "prose" for block in body)


def _slide(slide: Slide) -> Iterator[Block]:
    for page in (slide, slide.notes_slide) if slide.has_notes_slide else (slide,):
        for run in page.element.xpath(".//a:r[a:rPr/@strike != 'noStrike']"):
            run.getparent().remove(run)
    title = slide.shapes.title
    heading = tidy(title.text_frame.text) if title is not None and title.has_text_frame else ""
    body = list(_shapes(shape for shape in slide.shapes if shape != title))
    if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
        body += _paragraphs(notes, is_bulleted=False)
    yield Block("heading", heading, depth=1)
    # On a slide with nothing else, the title is the statement.
    yield from body or [Block("prose", heading)]


def _shapes(shapes: Iterable[Any]) -> Iterator[Block]:
    for shape in sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0)):
        role = shape.placeholder_format.type if shape.is_placeholder else None
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes)
        elif shape.has_text_frame and role not in _FURNITURE:
            yield from _paragraphs(shape.text_frame, role in _BULLETED)
        elif getattr(shape, "has_table", False):
            yield from _table(shape.table)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart.element)


def _paragraphs(frame: TextFrame, is_bulleted: bool) -> Iterator[Block]:
    paragraphs = [paragraph for paragraph in frame.paragraphs if tidy(paragraph.text)]
    for paragraph in paragraphs:
        text = tidy(paragraph.text.replace("\v", "\n"))
        marks = {mark.tag for mark in paragraph._p.xpath("a:pPr/*")}
        is_listed = is_bulleted and len(paragraphs) > 1 and qn("a:buNone") not in marks
        if qn("a:buAutoNum") in marks:
            yield Block("step", text, depth=paragraph.level)
        elif is_listed or qn("a:buChar") in marks:
            yield Block("bullet", text, depth=paragraph.level)
        else:
            yield Block("prose", text)


def _table(table: Table) -> Iterator[Block]:
    grid = [[cell.text for cell in row.cells] for row in table.rows]
    for top, row in enumerate(table.rows):
        for left, cell in enumerate(row.cells):
            if cell.is_merge_origin:
                for covered in grid[top : top + cell.span_height]:
                    columns = slice(left, left + cell.span_width)
                    covered[columns] = [cell.text] * len(covered[columns])
    return table_blocks(map(row_of, grid))


def _chart(chart: Any) -> Iterator[Block]:
    """The figures that a chart was drawn from, as a table."""
    yield Block("prose", tidy("".join(chart.xpath("c:chart/c:title//a:t/text()"))))
    series = chart.xpath(".//c:ser[c:cat and c:val]")
    if not series:
        return
    names = ["".join(each.xpath("c:tx//c:v/text()")) for each in series]
    values = [_points(each, "c:val") for each in series]
    rows = [
        [category, *(points.get(index, "") for points in values)]
        for index, category in _points(series[0], "c:cat").items()
    ]
    yield from table_blocks(map(row_of, [["Category", *names], *rows]), has_header=True)


def _points(series: Any, axis: str) -> dict[str, str]:
    points = series.xpath(f"{axis}//c:pt[not(parent::c:lvl/preceding-sibling::c:lvl)]")
    return {point.get("idx"): point.findtext(qn("c:v"), "") for point in points}
