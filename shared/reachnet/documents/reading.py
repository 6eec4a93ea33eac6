"""What a document holds, or why it cannot be read."""

import datetime
import logging
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path, PurePath

from pydantic import TypeAdapter

from reachnet.contracts.base import sha256
from reachnet.documents.dates import date_in_metadata, date_near_top
from reachnet.documents.formats.choosing import BINARY_FORMATS, format_of, named_format
from reachnet.documents.formats.markdown import front_matter
from reachnet.documents.formats.outline import Outline, UnreadableError, require_few_blocks
from reachnet.documents.listing import list_documents
from reachnet.documents.passages import Passage, arrange, passages_of, scan_text
from reachnet.documents.spans import Heading, Span
from reachnet.errors import UsageError
from reachnet.stamp import is_stamped, mark_of
from reachnet.text.decoding import decode
from reachnet.text.markup import without_struck

__all__ = [
    "Document",
    "contents_of",
    "list_documents",
    "read_document",
    "read_file",
    "reopen",
    "text_of",
]

MAX_DOCUMENT_BYTES = 200 * 2**20
MAX_TEXT_BYTES = 20 * 2**20

# No decoded text holds this byte, so it tells a stored outline from a stored text file.
_OUTLINE_MARK = b"\0"
_READERS = {"csv": "delimited", "json": "records"}
_CHARSET = re.compile(rb"charset *= *[\"']?([\w-]+)", re.IGNORECASE)
_TOP_CHARACTERS = 4_000
_NO_TEXT = "no text apart from headings and metadata"

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Document:
    name: str
    content: bytes = b""
    """What is stored: the decoded text as UTF-8, or else the extracted text with its outline."""
    passages: Sequence[Passage] = ()
    problem: str = ""
    """Why it was skipped or, if it has passages, which part of it was."""
    date: datetime.date | None = None
    """The date that it states for itself."""
    text: str = ""
    """What its spans are slices of."""

    @property
    def hash(self) -> str:
        return sha256(self.content)


def read_document(name: str, content: bytes, media_type: str = "") -> Document:
    """Never raises for a bad file. `name` may be a URL."""
    try:
        document = _read(name, content, media_type)
    except UnreadableError as error:
        return Document(name, problem=str(error))
    except UsageError:
        return Document(name, problem="not text in any known encoding; save it as UTF-8")
    except Exception:  # noqa: BLE001 (a parser may raise anything, and the rest must be read)
        _log.debug("Cannot parse %r", name, exc_info=True)
        claimed = named_format(name, media_type).upper() or "document"
        return Document(name, problem=f"damaged, or not a valid {claimed} file")
    if document.passages or not document.content:
        return document
    is_menu_entry = PurePath(name).name == "_index.md"
    return Document(name, problem="" if is_menu_entry else _NO_TEXT)


def read_file(name: str, path: Path) -> Document:
    try:
        # Without O_NONBLOCK, a file swapped for a pipe since it was listed would wait for ever.
        with os.fdopen(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file:
            size = os.fstat(file.fileno()).st_size
            _require_size(size, named_format(name, ""))
            content = file.read(size) or b""
            # A report of ours that was saved among the documents is no source.
            return Document(name) if mark_of(content) else read_document(name, content)
    except OSError as error:
        return Document(name, problem=f"cannot be read: {error.strerror}")
    except UnreadableError as error:
        return Document(name, problem=str(error))


def reopen(name: str, stored_content: bytes) -> Document:
    """The document whose `content` this is. It needs neither the file nor the file's parser."""
    if stored_content.startswith(_OUTLINE_MARK):
        return _from_outline(name, stored_content, _stored_outline(stored_content))
    text = text_of(stored_content)
    fields, body_start = front_matter(text)
    top = text[body_start : body_start + _TOP_CHARACTERS].partition("```")[0]
    date = date_in_metadata(fields) or date_near_top(without_struck(top).split("\n"))
    return Document(name, stored_content, passages_of(text, name), date=date, text=text)


def text_of(stored_content: bytes) -> str:
    """The `text` of the document whose `content` this is, without the work of its passages."""
    if stored_content.startswith(_OUTLINE_MARK):
        return _stored_outline(stored_content).text
    return stored_content.decode(errors="replace")


def contents_of(document: Document) -> tuple[Iterable[Span | Heading], str]:
    """All that it holds, and its title. Passages leave out navigation and empty sections."""
    if document.content.startswith(_OUTLINE_MARK):
        outline = _stored_outline(document.content)
        return outline.scan(), outline.title
    return scan_text(document.text, document.name)


def _read(name: str, content: bytes, media_type: str) -> Document:
    if not content:
        raise UnreadableError("the file is empty")
    chosen = format_of(name, content, media_type)
    _require_size(len(content), chosen)
    if chosen in BINARY_FORMATS:
        return _extract(name, chosen, content)
    declared = _CHARSET.search(media_type.encode() + (content[:2048] if chosen == "html" else b""))
    text = decode(content, name, declared[1].decode() if declared else "")
    if is_stamped(text):
        return Document(name)
    if not text.strip():
        raise UnreadableError("the file is empty")
    return reopen(name, text.encode()) if chosen == "text" else _extract(name, chosen, text)


def _extract(name: str, chosen: str, source: bytes | str) -> Document:
    # Each reader's library is slow to import, and most folders need few of them.
    reader = import_module(f"reachnet.documents.formats.{_READERS.get(chosen, chosen)}")
    outline: Outline = reader.read(source)
    require_few_blocks(len(outline.blocks))
    # A table's cells hold the dates of its records, and not the document's own.
    top = (b.text for b in outline.blocks if not (outline.has_records and b.kind == "row"))
    outline = replace(outline, date=outline.date or date_near_top(top))
    content = _OUTLINE_MARK + _outlines().dump_json(outline, exclude_defaults=True)
    return _from_outline(name, content, outline)


def _from_outline(name: str, content: bytes, outline: Outline) -> Document:
    passages = arrange(outline.scan(), outline.title, outline.has_records)
    return Document(name, content, passages, outline.problem, outline.date, outline.text)


def _require_size(size: int, chosen: str) -> None:
    limit = MAX_DOCUMENT_BYTES if chosen in BINARY_FORMATS else MAX_TEXT_BYTES
    if size > limit:
        raise UnreadableError(f"too large: over {limit >> 20} MB; split it")


def _stored_outline(content: bytes) -> Outline:
    return _outlines().validate_json(content.removeprefix(_OUTLINE_MARK))


@cache
def _outlines() -> TypeAdapter[Outline]:
    return TypeAdapter(Outline)
