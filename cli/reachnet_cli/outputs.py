"""Writes published files into the user's folder, never over a file that is not our own."""

import itertools
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from reachnet.a2a.content import File
from reachnet.contracts.base import sha256
from reachnet.errors import RunError
from reachnet.files import locked_folder, write_atomically
from reachnet.home import Home
from reachnet.reports.formats import MANIFEST_SUFFIX, MEDIA_TYPES
from reachnet.stamp import any_mark_of, subject_if_sealed
from reachnet.text.slugs import slug_of


def write_outputs(files: Sequence[File], out: Path, subject: str) -> list[Path]:
    """The paths of all but the manifest, which is written beside them."""
    if not files:
        return []
    try:
        out.mkdir(parents=True, exist_ok=True)
        with locked_folder(out):
            paths = [path for each in _sets(files) for path in _write(each, out, subject)]
            return [path for path in paths if not path.name.endswith(MANIFEST_SUFFIX)]
    except OSError as error:
        raise RunError(
            f"Cannot write to {out}: {error.strerror}. The result is kept: "
            "`reach goals show ID --out DIR` writes it elsewhere."
        ) from error


def remember_outputs(home: Home, goal_id: str, paths: Sequence[Path]) -> None:
    """Only the command line knows where files went, since no path crosses the wire."""
    if paths:
        _record(home, goal_id).write_text(json.dumps([str(path.resolve()) for path in paths]))


def remember_folder(home: Home, task_id: str, out: Path) -> None:
    """For a task that waits, and has no files yet. Whoever answers it may stand anywhere."""
    _record(home, task_id).write_text(json.dumps(str(out.resolve())))


def recall_outputs(home: Home, goal_id: str, files: Sequence[File]) -> list[Path]:
    """Where the goal's `files` were written, and have not since been removed or replaced."""
    paths = _recall(home, goal_id)
    written = map(Path, paths) if isinstance(paths, list) else ()
    return [path for path in written if _holds_one_of(files, path)]


def recall_folder(home: Home, task_id: str) -> Path | None:
    folder = _recall(home, task_id)
    return from_here(Path(folder)) if isinstance(folder, str) else None


def from_here(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _holds_one_of(files: Sequence[File], path: Path) -> bool:
    """A report that was edited still bears its mark."""
    try:
        present = path.read_bytes()
    except OSError:
        return False
    if any(present == file.content for file in files):
        return True
    mark = any_mark_of(present)
    return mark is not None and any(mark == any_mark_of(file.content) for file in files)


def _recall(home: Home, task_id: str) -> object:
    try:
        return json.loads(_record(home, task_id).read_text())
    except (OSError, ValueError):
        return None


def _record(home: Home, goal_id: str) -> Path:
    return home.folder("outputs") / sha256(goal_id)[:32]


def _sets(files: Sequence[File]) -> list[tuple[str, dict[str, bytes]]]:
    """Contents by suffix, for each stem. One report's files keep one stem, whichever is free."""
    sets: list[tuple[str, dict[str, bytes]]] = []
    for file in files:
        stem, suffix = _harmless(file.name)
        if not sets or sets[-1][0] != stem or suffix in sets[-1][1]:
            sets.append((stem, {}))
        sets[-1][1][suffix] = file.content
    return sets


def _write(files: tuple[str, dict[str, bytes]], out: Path, subject: str) -> list[Path]:
    stated, contents = files
    stem = next(
        stem
        for stem in _stems(stated, subject)
        if all(_may_take(out / (stem + suffix), each) for suffix, each in contents.items())
    )
    for suffix, content in contents.items():
        write_atomically(out / (stem + suffix), content)
    return [out / (stem + suffix) for suffix in contents]


def _harmless(stated: str) -> tuple[str, str]:
    name = Path(stated.replace("\\", "/"))
    if name.name.endswith(MANIFEST_SUFFIX):
        return slug_of(name.name.removesuffix(MANIFEST_SUFFIX)) or "report", MANIFEST_SUFFIX
    suffix = slug_of(name.suffix)[:8]
    return slug_of(name.stem) or "report", f".{suffix}" if suffix else ""


def _stems(stem: str, subject: str) -> Iterator[str]:
    """The agent's name for the file, then ever more particular ones."""
    yield stem
    yield (particular := "-".join(filter(None, (stem[:24], slug_of(subject)))))
    for number in itertools.count(2):
        yield f"{particular}-{number}"


def _may_take(path: Path, content: bytes) -> bool:
    """A free name, or an unedited report of ours on the same subject."""
    if path.is_symlink() or not path.is_file():
        return not (path.is_symlink() or path.exists())
    try:
        present = path.read_bytes()
    except PermissionError:
        return False
    subject = subject_if_sealed(present)
    if subject and path.name.endswith(MANIFEST_SUFFIX):
        stem = path.name.removesuffix(MANIFEST_SUFFIX)
        if not any(path.with_name(f"{stem}.{each}").exists() for each in MEDIA_TYPES):
            return True  # Its report has been moved or deleted.
    return present == content or (subject is not None and subject == subject_if_sealed(content))
