"""Anyone's text as a subject or a file's name, and where a delivery's files are kept."""

import re
from collections.abc import Iterable
from dataclasses import replace

from reachnet.a2a.content import File
from reachnet.reports.escaping import visible

_SUBJECT_CHARACTERS = 150
_STEM_BYTES = 150
_DEVICE = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d|git~\d)")


def subject_line(text: str) -> str:
    # A mail reader would decode "=?utf-8?…?=", which can hide anything, even a line break.
    line = visible(" ".join(text.split())).replace("=?", "=？")
    return line if len(line) <= _SUBJECT_CHARACTERS else line[: _SUBJECT_CHARACTERS - 1] + "…"


def file_name(stated: str) -> str:
    """One harmless name on any system: no folder, nothing hidden, and no option."""
    name = re.sub(r"[^\w ().,+（）【】、，-]+", "_", stated).strip(" ._-")
    stem, dot, suffix = name.rpartition(".") if re.search(r"\.\w{1,10}$", name) else (name, "", "")
    stem = stem.encode()[:_STEM_BYTES].decode(errors="ignore").strip(" .") or "file"
    return "_" * bool(_DEVICE.fullmatch(stem)) + stem + dot + suffix


def safely_named(files: Iterable[File]) -> list[File]:
    named: dict[str, File] = {}
    for file in files:
        name = first = file_name(file.name)
        number = 1
        while name.casefold() in named:
            number += 1
            name = f"{number}-{first}"
        named[name.casefold()] = replace(file, name=name)
    return list(named.values())


def outgoing_of(user: str) -> str:
    """The collection that holds the files of this user's deliveries."""
    return f"outgoing:{user}"
