"""Which files in a collection's folders are documents, and what each is called."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePath

from reachnet.contracts.collection import Collection
from reachnet.documents.formats.choosing import FORMAT_BY_SUFFIX, suffix_of
from reachnet.errors import UsageError

MAX_DOCUMENTS = 50_000
# Raise it when a reader's output changes, so that files are read, and sent to a network, again.
READING = 3

_TOOL_FOLDERS = frozenset(
    {"node_modules", "bower_components", "site-packages", "venv", "__pycache__", "__MACOSX"}
)
# These are opened only so that the user is told of each one that cannot be read.
_OTHER_DOCUMENTS = re.compile(
    r"\.(?:eml|emlx|msg|mbox|dot[mx]|pps[mx]?|pot[mx]|pptm|xlt[mx]?|numbers|odg|ott|fod[pst]|o?xps"
    r"|ofd|caj|et|dps|wpd|one|vsdx?|djvu|mobi|azw3?|chm|tex|org|asciidoc|textile|rmd|qmd"
    r"|webarchive|gdoc|gsheet|gslides)"
)
_TOOL_FILE = re.compile(
    r"(?:package|composer|npm-shrinkwrap|[jt]sconfig(?:\..+)?|.+[-.]lock|.+\.(?:min|schema|deps)"
    r"|(?:asset-)?manifest|project\.assets|compile_commands|coverage(?:-final)?|search[-_]?index"
    r"|renovate|angular|lerna|nx|turbo|deno|biome|bower|vercel|.+\.config|tokenizer|vocab)\.json",
    re.IGNORECASE,
)

_Found = dict[str, tuple[Path, str]]
"""By a document's path: a folder above it, and its name from there."""


def list_documents(collection: Collection, home: Path) -> tuple[dict[str, Path], dict[str, str]]:
    """Each document's path by its source name, and why any folder could not be listed."""
    # Each goal lists its folders again, and paths take several times as long to handle as text.
    found: _Found = {}
    unlisted: dict[str, str] = {}
    excluded = {str(path.resolve()) for path in (*collection.excluded, home)}
    for root in dict.fromkeys(path.resolve() for path in collection.paths):
        if not root.exists():
            raise UsageError(
                f"The documents at {root.name} do not exist. Check --docs or reach.toml."
            )
        base = root if root.is_dir() else root.parent
        files = _walk(root, excluded, unlisted) if root.is_dir() else [(str(root), root.name)]
        for path, name in files:
            found.setdefault(path, (base, name))
            if len(found) > MAX_DOCUMENTS:
                raise UsageError(f"There are over {MAX_DOCUMENTS:,} documents. Narrow --docs.")
    return _named(found), unlisted


def signatures_of(paths: Mapping[str, Path]) -> dict[str, str]:
    """Each changes whenever its file does, or the way in which files are read."""
    signatures = {}
    for name, path in paths.items():
        with suppress(FileNotFoundError, PermissionError):
            status = path.stat()
            # The change time catches an edit that kept both the size and the modification time.
            signatures[name] = f"{READING}:{status.st_ino}:{status.st_size}:{status.st_ctime_ns}"
    return signatures


def _walk(root: Path, excluded: set[str], unlisted: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Each document's whole path, and that from the root."""
    folders = [(str(root), "")]
    while folders:
        folder, prefix = folders.pop()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            unlisted[_printable(prefix or "./")] = f"cannot be read: {error.strerror}"
            continue
        # A browser saves a page's frames and scripts in a folder beside it.
        pages = (name for entry in entries if ".htm" in (name := entry.name))
        page_assets = {f"{PurePath(name).stem}_files" for name in pages}
        for entry in entries:
            if (
                entry.name.startswith((".", "~$"))
                or entry.name in _TOOL_FOLDERS
                or entry.path in excluded
                or entry.name in page_assets
            ):
                continue
            # No link is followed. What one inside the folder points to is read under its own name.
            if entry.is_dir(follow_symlinks=False):
                folders.append((entry.path, f"{prefix}{entry.name}/"))
            elif entry.is_file(follow_symlinks=False) and _is_document(entry.name):
                yield entry.path, prefix + entry.name


def _is_document(name: str) -> bool:
    suffix = suffix_of(name)
    is_known = suffix in FORMAT_BY_SUFFIX or bool(_OTHER_DOCUMENTS.fullmatch(suffix))
    return is_known and not _TOOL_FILE.fullmatch(name)


def _named(found: _Found) -> dict[str, Path]:
    """Names that clash take on the names of the folders above, until they differ."""
    while True:
        counts = Counter(name for _, name in found.values())
        clashing = {
            path: (base.parent, f"{base.name}/{name}")
            for path, (base, name) in found.items()
            if counts[name] > 1 and base.name
        }
        if not clashing:
            return {_printable(name): Path(path) for path, (_, name) in found.items()}
        found = found | clashing


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")
