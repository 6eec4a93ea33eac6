"""A workbook's struck-out text. Calamine gives a cell's words, but not their type."""

import io
import re
import zipfile

from lxml.etree import XMLParser, _Element, fromstring, tostring

_TEXT_PART = re.compile(r"xl/(?:sharedStrings|worksheets/[^/]+)\.xml")
_STRIKE = re.compile(rb"<(?:\w+:)?strike\b(?! val=.(?:0|false))")


def striking_styles(styles: _Element) -> set[bytes]:
    """The numbers of the styles that strike out a whole cell."""
    fonts = {str(n) for n, font in enumerate(styles.iterfind("{*}fonts/*")) if _strikes(font)}
    cells = enumerate(styles.iterfind("{*}cellXfs/*"))
    return {str(number).encode() for number, style in cells if style.get("fontId") in fonts}


def without_struck_runs(content: bytes) -> bytes:
    """The workbook without the words that are struck out within its cells."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = filter(_TEXT_PART.fullmatch, archive.namelist())
        struck = {part for part in parts if _STRIKE.search(archive.read(part))}
        if not struck:
            return content
        with zipfile.ZipFile(copy := io.BytesIO(), "w") as cleaned:
            for part in archive.namelist():
                if part.endswith((".xml", ".rels")):
                    xml = archive.read(part)
                    cleaned.writestr(part, _cleaned(xml) if part in struck else xml)
    return copy.getvalue()


def _cleaned(xml: bytes) -> bytes:
    root = fromstring(xml, XMLParser(resolve_entities=False))
    for run in list(root.iterfind(".//{*}r")):
        if any(map(_strikes, run.iterfind("{*}rPr"))):
            run.clear()
    return bytes(tostring(root))


def _strikes(font: _Element) -> bool:
    return any(each.get("val") not in ("0", "false") for each in font.iterfind("{*}strike"))
