"""The mark on a published report, by which we know a file as our own."""

import io
import re
import zipfile
import zlib
from contextlib import suppress
from typing import NamedTuple

from reachnet.contracts.base import sha256
from reachnet.errors import UsageError
from reachnet.text.decoding import decode

_STAMP = re.compile(r"<!-- reach-report subject=([0-9a-f]{16}) content=([0-9a-f]{16}) -->\n?")
_MARK = rb"reach-report subject=([0-9a-f]{16}) content=([0-9a-f]{16})"
_SEAL = re.compile(_MARK + rb" seal=([0-9a-f]{16})")
_BLANK = "0" * 16
# Only in these places, so that a document which merely quotes a mark is not taken for a report.
_IN_HEAD = re.compile(rb'(?:<meta name="generator" content="|\A\{\s*"mark": ?")' + _MARK)
_IN_PDF = re.compile(rb"/Keywords ?\(" + _MARK)
_HEAD_BYTES = 4096


class Mark(NamedTuple):
    """Shared by all the files of one publication. Both parts are short hashes."""

    subject: str
    content: str

    def __str__(self) -> str:
        return f"reach-report subject={self.subject} content={self.content}"

    @property
    def unsealed(self) -> str:
        return f"{self} seal={_BLANK}"

    def seal(self, file: bytes) -> bytes:
        """Writes a file's own hash into it, where it holds `unsealed`."""
        return file.replace(self.unsealed.encode(), f"{self} seal={_short(file)}".encode())


def stamp(markdown: str, subject: str) -> str:
    body = markdown.rstrip("\n") + "\n\n"
    return f"{body}<!-- reach-report subject={_short(subject)} content={_short(body)} -->\n"


def is_stamped(text: str) -> bool:
    return "<!-- reach-report " in text and _STAMP.search(text) is not None


def without_stamp(text: str) -> str:
    return _STAMP.sub("", text)


def subject_if_untouched(text: str) -> str | None:
    """The subject's mark, if this is a report of ours that nobody has edited."""
    match = _STAMP.fullmatch(text, max(text.rfind("<!-- reach-report "), 0))
    return match[1] if match and match[2] == _short(text[: match.start()]) else None


def stamp_of(text: str) -> Mark | None:
    found = _STAMP.match(text, max(text.rfind("<!-- reach-report "), 0))
    return Mark(found[1], found[2]) if found else None


def mark_of(file: bytes) -> Mark | None:
    """That of a report in HTML, DOCX or PDF, or of a manifest."""
    if file.startswith(b"PK\3\4"):
        found = re.search(_MARK, _properties(file))
    elif file.startswith(b"%PDF-"):
        found = _IN_PDF.search(file)
    else:
        found = _IN_HEAD.search(file, 0, _HEAD_BYTES)
    return Mark(found[1].decode(), found[2].decode()) if found else None


def any_mark_of(file: bytes) -> Mark | None:
    """That of any published file, even one that was saved in another encoding."""
    if mark := mark_of(file):
        return mark
    with suppress(UsageError):
        text = decode(file, "")
        return mark_of(text.encode()) or stamp_of(text)
    return None


def subject_if_sealed(file: bytes) -> str | None:
    """As `subject_if_untouched`, for a published file in any format."""
    if subject := subject_if_untouched(file.decode(errors="replace")):
        return subject
    if mark := mark_of(file):
        for found in _SEAL.finditer(file):
            if Mark(found[1].decode(), found[2].decode()) == mark:
                blank = file.replace(found[0], mark.unsealed.encode())
                return mark.subject if found[3].decode() == _short(blank) else None
    return None


def _properties(package: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(package)) as parts, parts.open("docProps/core.xml") as part:
            return part.read(16 * _HEAD_BYTES)
    except (zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, ValueError, EOFError):
        return b""


def _short(text: str | bytes) -> str:
    return sha256(text)[:16]
