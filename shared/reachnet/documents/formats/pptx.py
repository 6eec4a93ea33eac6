"""PowerPoint presentations: each slide's title, text, tables, charts and speaker's notes."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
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
_LABEL = re.compile(r"(?=.*[^\W\d])[^\n\v]{0,39}[^\n\v.。!！]")
_MAX_SHAPES = 60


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
    ordered = sorted(shapes, key=lambda shape: (shape.top or 0, shape.left or 0))
    columns = _labelled_columns(ordered)
    in_columns = [shape for column in columns for shape in column]
    # What belongs to no column goes first, so that it stands under neither label.
    yield from _in_order(shape for shape in ordered if shape not in in_columns)
    for label, *body in columns:
        yield Block("heading", tidy(label.text_frame.text), depth=2)
        yield from _in_order(body)


def _labelled_columns(shapes: Sequence[Any]) -> list[list[Any]]:
    """Labels side by side, each with what is under it. Read across, their facts would mix."""
    placed = [shape for shape in shapes if _is_placed(shape) and _has_content(shape)]
    for first in filter(_is_label, placed if len(placed) <= _MAX_SHAPES else ()):
        row = [s for s in placed if _is_label(s) and abs(s.top - first.top) < first.height / 2]
        row.sort(key=lambda label: label.left)
        if not row[1:] or any(_overlap(one, other) for one, other in pairwise(row)):
            continue
        columns = [[label] for label in row]
        for shape in (each for each in placed if each.top >= first.top + first.height / 2):
            above = [column for column in columns if _overlap(column[0], shape)]
            if len(above) == 1:
                above[0].append(shape)
        if all(column[1:] for column in columns):
            # In a row of key figures, "42%" over "market share" is no heading.
            return _with_lower_rows(columns, placed) if all(map(_has_body, columns)) else []
    return []


def _with_lower_rows(columns: list[list[Any]], shapes: Sequence[Any]) -> list[list[Any]]:
    """In a grid, each row of labels names other things. "Price" in every column names none."""
    bodies = [shape for column in columns for shape in column[1:]]
    lower = _labelled_columns([shape for shape in shapes if shape in bodies])
    taken = [shape for column in lower for shape in column]
    upper = [[shape for shape in column if shape not in taken] for column in columns]
    labels = {column[0].text_frame.text for column in lower}
    return upper + lower if len(labels) == len(lower) and all(map(_has_body, upper)) else columns


def _is_placed(shape: Any) -> bool:
    return None not in (shape.left, shape.top, shape.width, shape.height)


def _has_content(shape: Any) -> bool:
    if not shape.has_text_frame:
        return bool(getattr(shape, "has_table", False) or getattr(shape, "has_chart", False))
    is_furniture = shape.is_placeholder and shape.placeholder_format.type in _FURNITURE
    return not is_furniture and bool(tidy(shape.text_frame.text))


def _is_label(shape: Any) -> bool:
    return bool(shape.has_text_frame and _LABEL.fullmatch(shape.text_frame.text.strip()))


def _has_body(column: Sequence[Any]) -> bool:
    return any(shape.is_placeholder or not _is_label(shape) for shape in column[1:])


def _overlap(one: Any, other: Any) -> bool:
    shared = min(one.left + one.width, other.left + other.width) - max(one.left, other.left)
    return bool(shared > min(one.width, other.width) / 4)


def _in_order(shapes: Iterable[Any]) -> Iterator[Block]:
    for shape in shapes:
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
