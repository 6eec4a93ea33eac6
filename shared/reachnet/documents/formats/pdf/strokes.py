"""Characters that are struck out. A PDF has no such type: a line is drawn over the words."""

from collections.abc import Iterator
from ctypes import c_double, c_float

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

STRUCK = "\u200b"
"""Stands for a struck character until its line is whole, so that no gap looks like a column's."""

_THICKEST = 3.0
_MOST_STROKES = 500
_LOWEST, _HIGHEST = 0.15, 0.5
"""Above the baseline, as shares of the type's height."""

_Stroke = tuple[float, float, float]
"""Its left, its right and its height on the page."""


def without_struck(text: str, page: pdfium.PdfPage, text_page: pdfium.PdfTextPage) -> str:
    """`text` has one character for each of the page's."""
    strokes = [
        (left, right, y)
        for left, right, y in (*_marked(page), *_drawn(page))
        if raw.FPDFText_GetBoundedText(text_page, left, y + 0.1, right, y - 0.1, None, 0)
    ]
    # A drawing has more lines across its labels than a text has corrections.
    if not 0 < len(strokes) <= _MOST_STROKES:
        return text
    boxes = list(_boxes(text, text_page))
    struck = {place for stroke in strokes for place in _crossed(stroke, boxes)}
    return "".join(STRUCK if place in struck else each for place, each in enumerate(text))


def _drawn(page: pdfium.PdfPage) -> Iterator[_Stroke]:
    left, bottom, right, top = edges = [c_float() for _ in range(4)]
    for number in range(raw.FPDFPage_CountObjects(page)):
        shape = raw.FPDFPage_GetObject(page, number)
        if raw.FPDFPageObj_GetType(shape) == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPageObj_GetBounds(shape, *edges)
            if top.value - bottom.value <= _THICKEST < right.value - left.value:
                yield left.value, right.value, (top.value + bottom.value) / 2


def _marked(page: pdfium.PdfPage) -> Iterator[_Stroke]:
    """A reviewer's annotations."""
    corners = raw.FS_QUADPOINTSF()
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, number)
        is_stroke = raw.FPDFAnnot_GetSubtype(note) == raw.FPDF_ANNOT_STRIKEOUT
        for line in range(raw.FPDFAnnot_CountAttachmentPoints(note) if is_stroke else 0):
            raw.FPDFAnnot_GetAttachmentPoints(note, line, corners)
            yield corners.x1, corners.x2, (corners.y1 + corners.y3) / 2
        raw.FPDFPage_CloseAnnot(note)


def _boxes(
    text: str, text_page: pdfium.PdfTextPage
) -> Iterator[tuple[int, float, float, float, float]]:
    """Each character's place, left, right, baseline and height."""
    x, y, box = c_double(), c_double(), raw.FS_RECTF()
    for place, character in enumerate(text):
        if not character.isspace():
            raw.FPDFText_GetCharOrigin(text_page, place, x, y)
            raw.FPDFText_GetLooseCharBox(text_page, place, box)
            yield place, box.left, box.right, y.value, box.top - box.bottom


def _crossed(stroke: _Stroke, boxes: list[tuple[int, float, float, float, float]]) -> list[int]:
    start, end, y = stroke
    under = [
        (place, left, right, height)
        for place, left, right, baseline, height in boxes
        if _LOWEST * height < y - baseline < _HIGHEST * height and start < (left + right) / 2 < end
    ]
    if not under:
        return []
    places, lefts, rights, heights = zip(*under, strict=True)
    # A rule or a chart's grid runs on past the words.
    overhang = max(min(lefts) - start, end - max(rights))
    return list(places) if overhang < max(heights) else []
