"""Finds files of cases, and resolves what they name."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from reachnet.configfile import load_config
from reachnet.errors import ConfigurationError, UsageError
from reachnet.skills.agentfile import AGENT_FILE
from reachnet.sources.choosing import NAME_PREFIX, Location
from reachnet.sources.links import is_url
from reachnet.sources.tables import absolute
from reachnet_cli.evaluation.cases import Case, CaseFile, Level
from reachnet_cli.evaluation.outcomes import CaseOutcome

_NOT_CASES = {AGENT_FILE, "reach.toml", "pyproject.toml"}


@dataclass(frozen=True)
class Subject:
    """What a case is run against. Cases with the same subject share a network."""

    agents: tuple[Path, ...] = ()
    skills: Path | None = None


@dataclass(frozen=True)
class Entry:
    suite: str
    case: Case
    level: Level
    subject: Subject
    docs: list[Location]
    tags: list[str]

    @property
    def id(self) -> str:
        return f"{self.suite}: {self.case.title}"


Chosen = TypeVar("Chosen", Entry, CaseOutcome)


def read_entries(paths: Sequence[Path]) -> list[Entry]:
    files = list(dict.fromkeys(absolute(file) for path in paths for file in _files_at(path)))
    root = os.path.commonpath([file.parent for file in files])
    suites = {file.relative_to(root).with_suffix("").as_posix(): file for file in files}
    if twins := [file for file in files if file not in suites.values()]:
        raise UsageError(f"{twins[0]} differs from another file only in its ending. Rename one.")
    return [entry for suite, file in suites.items() for entry in _entries_of(file, suite)]


def chosen(entries: Sequence[Chosen], level: str | None, words: Sequence[str]) -> list[Chosen]:
    def is_named(entry: Chosen, word: str) -> bool:
        return word in entry.tags or word.casefold() in entry.id.casefold()

    at_level = (entry for entry in entries if level in (None, entry.level))
    if kept := [entry for entry in at_level if all(is_named(entry, word) for word in words)]:
        return kept
    raise UsageError(f"--level and --only leave none of the {len(entries)} cases. Widen them.")


def agent_file(path: Path) -> Path:
    return path / AGENT_FILE if path.is_dir() else path


def _files_at(path: Path) -> list[Path]:
    if not path.exists():
        raise UsageError(f"{path} does not exist. Give a file of cases, or a folder of them.")
    if not path.is_dir():
        return [path]
    found = (file for pattern in ("*.toml", "*.cases.json") for file in path.rglob(pattern))
    files = [
        file
        for file in sorted(found)
        if file.name not in _NOT_CASES
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    ]
    if not files:
        raise UsageError(f"{path} holds no cases. Their files are named *.toml or *.cases.json.")
    return files


def _entries_of(path: Path, suite: str) -> list[Entry]:
    file = load_config(path, CaseFile)

    def beside(key: str, stated: str) -> Path:
        named = absolute(path.parent / os.path.expanduser(stated))  # noqa: PTH111
        if not os.access(named, os.F_OK):
            raise ConfigurationError(
                f"{path}: {key} names {stated}, which does not exist. Paths start at that file."
            )
        return named

    def source(stated: str) -> Location:
        is_path = not (is_url(stated) or stated.startswith(NAME_PREFIX))
        return beside("docs", stated) if is_path else stated

    agents = sorted({agent_file(beside("agent", stated)) for stated in file.agent})
    subject = Subject(tuple(agents), beside("skills", file.skills) if file.skills else None)
    return [
        Entry(
            suite,
            case,
            case.level or file.level,
            subject,
            [source(stated) for stated in (file.docs if case.docs is None else case.docs)],
            [*file.tags, *case.tags],
        )
        for case in file.cases
    ]
