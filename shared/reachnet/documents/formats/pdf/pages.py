"""Each page's lines of text with their positions, in the order in which they were drawn."""

import math
import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from ctypes import c_double, c_int, create_string_buffer
from dataclasses import dataclass, replace
from itertools import repeat
from statistics import median_high

import pypdfium2 as pdfium  # type: ignore[import-untyped]
from pypdfium2 import raw

from reachnet.documents.formats.choosing import PASSWORD_PROTECTED
from reachnet.documents.formats.outline import UnreadableError, visible
from reachnet.documents.formats.pdf.strokes import STRUCK, without_struck

MAX_PAGES = 10_000

# PDFium must not be called from two threads at once, even for different files.
_PDFIUM = threading.Lock()
_BROKEN_WORD = "\x02"
# Each digit stands alone, since any of them may be a footnote's mark.
_WORD = re.compile(r"\d|[^\s\d\x02]+\x02?|\x02")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# Ligatures, and the radicals that some printers put in place of the characters they look like.
_LOOKALIKE = re.compile("[\ufb00-\ufb06\u2f00-\u2fdf]")
_UNMAPPED = re.compile("[\0\1\3-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
_MARKER = re.compile(r"[^\w]|o|\(?\w{1,2}[.)]|\d+(?:\.\d+)+\.?|第.{1,6}[章节条]")
_BOLD = re.compile(rb"Bold|CMBX|Black")
_GAP = re.compile(r"^ +| +(?=[ .,;]|$)")
_GUTTER_EMS = 0.95


@dataclass
class Line:
    """A run of text with no wide gap in it. A table's row has one for each cell."""

    text: str
    page: int
    left: float
    right: float
    baseline: float
    """Measured upwards, in the text's own direction."""
    size: float
    is_bold: bool
    elevation: float
    """From 0 at the foot of the page to 1 at its head."""


@dataclass(frozen=True)
class Page:
    number: int
    lines: list[Line]
    has_pictures: bool
    is_covered: bool
    """Whether one picture fills it."""


def read_pages(content: bytes) -> list[Page]:
    with _PDFIUM:
        try:
            document = pdfium.PdfDocument(content)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise UnreadableError(PASSWORD_PROTECTED) from error
            raise
        with closing(document):
            if len(document) > MAX_PAGES:
                raise UnreadableError(f"too large: over {MAX_PAGES:,} pages; split it")
            return [_page(document, index) for index in range(len(document))]


def usual_size(lines: Iterable[Line]) -> int:
    """The size of the body text."""
    sizes: Counter[int] = Counter()
    for line in lines:
        sizes[round(line.size)] += len(line.text)
    return max(sizes, key=lambda size: sizes[size], default=0)


def _page(document: pdfium.PdfDocument, index: int) -> Page:
    with closing(document[index]) as page, closing(page.get_textpage()) as text_page:
        codes = map(raw.FPDFText_GetUnicode, repeat(text_page.raw), range(text_page.count_chars()))
        text = without_struck("".join(map(chr, codes)), page, text_page)
        # A font with no table of its characters gives nonsense, which is no better than a scan.
        is_garbled = len(_UNMAPPED.findall(text)) > len(text) / 3
        lines = [] if is_garbled else _lines(_words(text_page, text, index + 1, page.get_bbox()))
        if len(lines) > 10:
            return Page(index + 1, lines, has_pictures=False, is_covered=False)
        images = [each.get_bounds() for each in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
        largest = max(((x2 - x1) * (y2 - y1) for x1, y1, x2, y2 in images), default=0)
        is_drawn = bool(images) or is_garbled or raw.FPDFPage_CountObjects(page.raw) > 100
        return Page(index + 1, lines, is_drawn, largest > 0.8 * math.prod(page.get_size()))


def _words(
    text_page: pdfium.PdfTextPage, text: str, number: int, bounds: tuple[float, ...]
) -> Iterator[tuple[Line, str]]:
    """Each word, with the space before it."""
    handle, end = text_page.raw, 0
    x, y, matrix, box = c_double(), c_double(), raw.FS_MATRIX(), raw.FS_RECTF()
    font = create_string_buffer(128)
    for word in _WORD.finditer(text):
        first = word.start()
        raw.FPDFText_GetCharOrigin(handle, first, x, y)
        raw.FPDFText_GetMatrix(handle, first, matrix)
        raw.FPDFText_GetLooseCharBox(handle, word.end() - 1, box)
        raw.FPDFText_GetFontInfo(handle, first, font, len(font), c_int())
        angle = math.atan2(matrix.b, matrix.a)
        cosine, sine = math.cos(angle), math.sin(angle)
        size = abs(raw.FPDFText_GetFontSize(handle, first)) * math.hypot(matrix.c, matrix.d)
        line = Line(
            word[0].replace(_BROKEN_WORD, "-"),
            number,
            left=x.value * cosine + y.value * sine,
            right=max(box.left * cosine, box.right * cosine)
            + max(box.top * sine, box.bottom * sine),
            baseline=y.value * cosine - x.value * sine,
            size=size or 1,
            is_bold=bool(_BOLD.search(font.value)),
            elevation=(y.value - bounds[1]) / (bounds[3] - bounds[1] or 1),
        )
        yield line, text[end:first]
        end = word.end()


def _lines(words: Iterator[tuple[Line, str]]) -> list[Line]:
    runs: list[tuple[Line, list[Line]]] = []
    for word, space in words:
        if runs and _is_beside(runs[-1][0], word):
            _extend(runs[-1][0], word, space)
            runs[-1][1].append(word)
        else:
            runs.append((replace(word), [word]))
    return [line for run in runs if (line := _finished(*run)).text]


def _finished(line: Line, words: Sequence[Line]) -> Line:
    """The line with the type of most of its characters, and with ordinary characters."""
    usual = median_high(word.size for word in words for _ in word.text)
    baseline = next(word.baseline for word in words if word.size == usual)
    is_bold = all(word.is_bold for word in words if word.text[0].isalpha())
    paired = line.text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = _LOOKALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), paired)
    return replace(
        line,
        text=_GAP.sub("", visible(text)) if STRUCK in text else visible(text),
        size=usual,
        baseline=baseline,
        is_bold=is_bold and words[-1].is_bold,
    )


def _is_beside(line: Line, word: Line) -> bool:
    size = max(line.size, word.size)
    is_marker = _MARKER.fullmatch(line.text) and not re.fullmatch(r"[-–—]|\d+\.\d+", line.text)
    widest = 3 * size if is_marker else _GUTTER_EMS * size
    is_level = abs(word.baseline - line.baseline) < 0.6 * size
    return is_level and -size < word.left - line.right < widest


def _extend(line: Line, word: Line, space: str) -> None:
    is_raised = word.baseline - line.baseline > 0.2 * line.size and word.size < 0.85 * line.size
    if is_raised and word.text.isdecimal():  # Else a footnote's mark would change a number.
        line.text += word.text.translate(_SUPERSCRIPTS)
    else:
        is_apart = " " in space or word.left - line.right > 0.15 * line.size
        is_note = line.text.isdecimal() and line.size < 0.85 * word.size
        if is_note and line.baseline - word.baseline > 0.2 * word.size:
            line.text = line.text.translate(_SUPERSCRIPTS)
        line.text += (" " if space and is_apart else "") + word.text
        line.size, line.baseline = word.size, word.baseline
    line.right = max(line.right, word.right)
