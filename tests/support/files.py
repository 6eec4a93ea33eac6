"""Small PDF and Office files, made for a test."""

import io
from collections.abc import Callable, Sequence
from typing import NamedTuple

import docx
import pptx
import xlsxwriter

from reachnet.documents.reading import Document, read_document


class Text(NamedTuple):
    words: str
    x: float = 72
    y: float = 700
    size: float = 10


class Stroke(NamedTuple):
    left: float
    right: float
    y: float


SCAN = "scan"
_PICTURE = b"q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"
_FONTS = (
    b"/Latin << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
    b"/Han << /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H"
    b" /DescendantFonts [<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light /DW 1000"
    b" /CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>] >>"
)
_LOCK = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%b> /U <%b> >>" % ((b"ab" * 32,) * 2)


def column(*lines: str, x: float = 72, top: float = 600) -> list[Text]:
    return [Text(line, x, top - 12 * number) for number, line in enumerate(lines)]


def pdf(*pages: Sequence[Text | Stroke] | str, locked: bool = False) -> bytes:
    kids = b" ".join(b"%d 0 R" % (3 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Count %d /Kids [%b] >>" % (len(pages), kids),
    ]
    for page in pages:
        stream = _PICTURE if page == SCAN else b"\n".join(map(_drawn, page))
        objects += [
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents %d 0 R"
            b" /Resources << /Font << %b >> >> >>" % (len(objects) + 2, _FONTS),
            b"<< /Length %d >>\nstream\n%b\nendstream" % (len(stream), stream),
        ]
    body, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, content in enumerate(objects, start=1):
        table += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%b\nendobj\n" % (number, content)
    trailer = b"trailer << /Size %d /Root 1 0 R %b >>" % (len(objects) + 1, _LOCK * locked)
    return body + table + trailer + b"\nstartxref\n%d\n%%%%EOF" % len(body)


def _drawn(text: Text | Stroke) -> bytes:
    if isinstance(text, Stroke):
        return f"{text.left} {text.y} m {text.right} {text.y} l S".encode()
    is_han = max(text.words) > "\u3000"
    font, codes = ("Han", "utf-16-be") if is_han else ("Latin", "cp1252")
    shown = text.words.encode(codes).hex()
    return f"BT /{font} {text.size} Tf {text.x} {text.y} Td <{shown}> Tj ET".encode()


def word(fill: Callable) -> bytes:
    return _saved(docx.Document(), fill)


def slides(fill: Callable) -> bytes:
    return _saved(pptx.Presentation(), fill)


def workbook(fill: Callable) -> bytes:
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        fill(book)
    return file.getvalue()


def _saved(document, fill: Callable) -> bytes:
    file = io.BytesIO()
    fill(document)
    document.save(file)
    return file.getvalue()


def read(name: str, content: str | bytes, media_type: str = "") -> Document:
    return read_document(
        name, content.encode() if isinstance(content, str) else content, media_type
    )


def shown(document: Document, *fields: str) -> list:
    """These fields of each span, in order. A repeated header counts once."""
    spans = {span.start: span for passage in document.passages for span in passage.spans}
    rows = [tuple(getattr(span, field) for field in fields) for span in spans.values()]
    return [row if fields[1:] else row[0] for row in rows]
