"""A command's input: its text, or the lines of a batch file."""

from pathlib import Path

from reachnet.configfile import read_text
from reachnet.errors import UsageError


def read_inputs(text: str | None, batch: Path | None, noun: str) -> list[str]:
    if batch is None:
        return [require_text(text or "", noun)]
    if text is not None:
        raise UsageError(f"Give a {noun} or --batch FILE, not both.")
    lines = [line.strip() for line in read_text(batch).split("\n") if line.strip()]
    if not lines:
        raise UsageError(f"{batch} is empty. Put one {noun} on each line.")
    return lines


def name_of(path: Path) -> str:
    """A file's name as a message can carry it, even if it is not UTF-8."""
    return path.name.encode(errors="replace").decode()


def require_text(text: str, noun: str) -> str:
    if not text.strip():
        raise UsageError(f"The {noun} is empty. Give it as one argument, in quotes.")
    return require_unicode(text, noun).strip()


def require_unicode(text: str, noun: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise UsageError(f"The {noun} is not valid UTF-8. Set the terminal to UTF-8.") from error
    return text
