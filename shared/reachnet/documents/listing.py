"""Which files in a collection's folders are documents, and what each is called."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path, PurePath

from reachnet.contracts.collection import Collection
from reachnet.documents.formats.choosing import FORMAT_BY_SUFFIX
from reachnet.errors import UsageError

MAX_DOCUMENTS = 50_000

_TOOL_FOLDERS = frozenset(
    {"node_modules", "bower_components", "site-packages", "venv", "__pycache__", "__MACOSX"}
)
_TOOL_FILE = re.compile(
    r"(?:package|composer|npm-shrinkwrap|[jt]sconfig(?:\..+)?|.+[-.]lock|.+\.(?:min|schema|deps)"
    r"|(?:asset-)?manifest|project\.assets|compile_commands|coverage(?:-final)?|search[-_]?index"
    r"|renovate|angular|lerna|nx|turbo|deno|biome|bower|vercel|.+\.config|tokenizer|vocab)\.json",
    re.IGNORECASE,
)


def list_documents(collection: Collection, home: Path) -> tuple[dict[str, Path], dict[str, str]]:
    """Each document's path by its source name, and why any folder could not be listed."""
    found: dict[Path, tuple[Path, PurePath]] = {}
    unlisted: dict[str, str] = {}
    excluded = {path.resolve() for path in (*collection.excluded, home)}
    for root in dict.fromkeys(path.resolve() for path in collection.paths):
        if not root.exists():
            raise UsageError(
                f"The documents at {root.name} do not exist. Check --docs or reach.toml."
            )
        base = root if root.is_dir() else root.parent
        for path in _walk(root, excluded, unlisted) if root.is_dir() else [root]:
            found.setdefault(path, (base, path.relative_to(base)))
            if len(found) > MAX_DOCUMENTS:
                raise UsageError(f"There are over {MAX_DOCUMENTS:,} documents. Narrow --docs.")
    return _named(found), unlisted


def signatures_of(paths: Mapping[str, Path]) -> dict[str, str]:
    """Each changes whenever its file does."""
    signatures = {}
    for name, path in paths.items():
        with suppress(FileNotFoundError, PermissionError):
            status = path.stat()
            # The change time catches an edit that kept both the size and the modification time.
            signatures[name] = f"{status.st_ino}:{status.st_size}:{status.st_ctime_ns}"
    return signatures


def _walk(root: Path, excluded: set[Path], unlisted: dict[str, str]) -> Iterator[Path]:
    folders = [root]
    while folders:
        folder = folders.pop()
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            name = _printable(folder.relative_to(root))
            unlisted[f"{name}/"] = f"cannot be read: {error.strerror}"
            continue
        # A browser saves a page's frames and scripts in a folder beside it.
        pages = (name for entry in entries if ".htm" in (name := entry.name))
        page_assets = {f"{PurePath(name).stem}_files" for name in pages}
        for entry in entries:
            path = folder / entry.name
            if (
                entry.name.startswith((".", "~$"))
                or entry.name in _TOOL_FOLDERS
                or path in excluded
                or entry.name in page_assets
            ):
                continue
            # No link is followed. What one inside the folder points to is read under its own name.
            if entry.is_dir(follow_symlinks=False):
                folders.append(path)
            elif entry.is_file(follow_symlinks=False) and _is_document(path):
                yield path


def _is_document(path: Path) -> bool:
    return path.suffix.lower() in FORMAT_BY_SUFFIX and not _TOOL_FILE.fullmatch(path.name)


def _named(found: dict[Path, tuple[Path, PurePath]]) -> dict[str, Path]:
    """Names that clash take on the names of the folders above, until they differ."""
    while True:
        counts = Counter(name for _, name in found.values())
        clashing = {
            path: (base.parent, base.name / name)
            for path, (base, name) in found.items()
            if counts[name] > 1 and base.name
        }
        if not clashing:
            return {_printable(name): path for path, (_, name) in found.items()}
        found = found | clashing


def _printable(name: PurePath) -> str:
    return os.fsencode(name.as_posix()).decode(errors="backslashreplace")
