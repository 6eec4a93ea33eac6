"""Streams a chain out as JSONL. A file is named for its first record, and is never renamed."""

import os
import re
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

from sqlalchemy import Connection, update

from reachnet.files import locked_folder
from reachnet.home import Home
from reachnet.store.audit import HEADS, Head, Link, links_after, read_head

FOLDER = "audit"

_TAIL_BYTES = 2**17
_ENDING_BYTES = 128
_POSITION = re.compile(rb',"position":(\d{1,18}),"hash":"[0-9a-f]{64}"}$')
_DAY = re.compile(rb'"time":"(\d{4}-\d\d-\d\d)')


def chain_files(home: Home, agent: str) -> dict[int, Path]:
    """By first position, in order."""
    paths = (home.root / FOLDER / agent).glob(f"{'[0-9]' * 12}.jsonl")
    return {int(path.stem): path for path in sorted(paths)}


def position_in(line: bytes) -> int | None:
    """None unless the line ends as those that are streamed do."""
    found = _POSITION.search(line, len(line) - _ENDING_BYTES)
    return int(found[1]) if found else None


@dataclass
class _End:
    """How the newest file ends."""

    path: Path | None = None
    size: int = 0
    last_line: bytes = b""
    torn: bytes = b""
    """What follows the last line break: a write that a crash interrupted."""

    @classmethod
    def of(cls, path: Path) -> "_End":
        with path.open("rb") as file:
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - _TAIL_BYTES))
            whole, _, torn = file.read().rpartition(b"\n")
        return cls(path, size, whole.rpartition(b"\n")[2], torn)

    @property
    def position(self) -> int:
        if (stated := position_in(self.last_line)) is not None:
            return stated
        return int(self.path.stem) - 1 if self.path and not self.last_line else 0


class Stream:
    def __init__(self, home: Home, agent: str, file_bytes: int) -> None:
        self._home = home
        self._agent = agent
        self._file_bytes = file_bytes

    def catch_up(self, connection: Connection, committed: int | None = None) -> None:
        """Write what the files lack, as far as `committed`. It is safe to run twice."""
        head = read_head(connection, self._agent) or Head()
        goal = head.position if committed is None else committed
        if head.streamed >= goal:
            return
        folder = self._home.folder(FOLDER) / self._agent
        folder.mkdir(0o700, exist_ok=True)
        with locked_folder(folder):
            head = read_head(connection, self._agent) or head  # Another writer may have been first.
            files = chain_files(self._home, self._agent)
            end = _End.of(files[max(files)]) if max(files, default=0) > head.pruned else _End()
            # What was streamed and has since gone is not written again: the gap is evidence.
            written = end.position if end.position <= head.position else 0
            links = links_after(connection, self._agent, max(head.streamed, head.pruned, written))
            self._write(folder, end, takewhile(lambda link: link.position <= goal, links))
        behind = (HEADS.c.agent == self._agent, HEADS.c.streamed < goal)
        connection.execute(update(HEADS).where(*behind).values(streamed=goal))

    def _write(self, folder: Path, end: _End, links: Iterable[Link]) -> None:
        file: BinaryIO | None = None
        with ExitStack() as opened:
            for link in links:
                line = text = f"{link.line}\n".encode()
                if end.torn:
                    text = line[len(end.torn) :] if line.startswith(end.torn) else b"\n" + line
                elif end.path is None or self._is_full(end, line):
                    opened.close()
                    end, file = _End(folder / f"{link.position:012}.jsonl"), None
                assert end.path
                if file is None:
                    file = opened.enter_context(end.path.open("ab"))
                    opened.callback(_sync, file)
                end.size += file.write(text)
                end.last_line, end.torn = line, b""

    def _is_full(self, end: _End, line: bytes) -> bool:
        """A file holds one day at most, so that pruning by age can drop whole files."""
        is_new_day = _day_of(line) > _day_of(end.last_line)
        return end.size > 0 and (end.size + len(line) > self._file_bytes or is_new_day)


def _day_of(line: bytes) -> bytes:
    return found[1] if (found := _DAY.search(line)) else b""


def _sync(file: BinaryIO) -> None:
    # Else a power cut could lose lines that the head says were streamed.
    file.flush()
    os.fsync(file.fileno())
