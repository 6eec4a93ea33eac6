"""Reads `--format`."""

from typing import get_args

from reachnet.contracts.intent import FormatName
from reachnet.errors import UsageError

_NAMES: dict[str, FormatName] = {name: name for name in get_args(FormatName)}
_NAMES |= {"markdown": "md", "word": "docx"}


def read_formats(listed: str | None) -> list[FormatName]:
    """None when the flag is not given, which leaves the choice to the goal and to memory."""
    if listed is None:
        return []
    names = listed.lower().replace("，", ",").replace(",", " ").split() or [""]
    if unknown := [name for name in names if name.lstrip(".") not in _NAMES]:
        raise UsageError(f"--format takes md, html, docx and pdf, not '{unknown[0][:40]}'.")
    return list(dict.fromkeys(_NAMES[name.lstrip(".")] for name in names))
