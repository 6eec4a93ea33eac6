"""What a collection holds, for processes that cannot see its folders."""

from typing import Annotated

from pydantic import AfterValidator, Field

from reachnet.contracts.base import Contract
from reachnet.contracts.collection import Trust

SENT_PATH = "/collections/sent"
MAX_SENT_FILES = 10_000
MAX_SENT_BYTES = 256 * 2**20


class Entry(Contract):
    signature: str = ""
    """Changes whenever the file does. Empty while the file is being indexed."""
    problem: str = ""
    hash: str = ""
    """Of its stored content, if it has any."""
    size: int = 0


class Inventory(Contract):
    entries: dict[str, Entry] = {}
    read_by: str = ""
    """The home that read the folders."""


def _relative(name: str) -> str:
    if not name or name.startswith("/") or "://" in name or "\0" in name:
        raise ValueError("a file's name must be a relative path")
    return name


FileName = Annotated[str, Field(max_length=4096), AfterValidator(_relative)]
Signature = Annotated[str, Field(min_length=1, max_length=200)]


class SentFile(Contract):
    name: FileName
    signature: Signature
    content: bytes = b""
    """As `Document.content`: only the text travels."""
    problem: str = Field("", max_length=1000)


class Sending(Contract):
    origin: str = Field(pattern=r"^[0-9a-f]{16}$")
    """Stands for the sender's machine and paths, so that only what changed is sent again."""
    label: str = Field(pattern=r"^[^/\x00]{1,255}$")
    trust: Trust = "normal"
    signatures: dict[FileName, Signature] | None = Field(None, max_length=MAX_SENT_FILES)
    """Of every file that there is now. Any other is dropped."""
    files: list[SentFile] = []


class Received(Contract):
    id: str
    wanted: list[str] = []
    """Those of the `signatures` that are still to be sent."""
