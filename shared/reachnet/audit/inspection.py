"""What is wrong with a chain, from its table and its files. Everything here is free of I/O."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from reachnet.audit.files import position_in
from reachnet.audit.problem import Fault, Problem, joined
from reachnet.contracts.base import JsonObject, sha256
from reachnet.store.audit import Head, Link

TABLE = "the table"

_MAX_SUSPECTS = 20
# How `record_text` begins a record. Parsing each one whole would be most of the work.
_OPENING = re.compile(
    r'{"time":"[^"\\]*","agent":"([^"\\]*)","event":"(?!pruned")[^"\\]*","goal":"([^"\\]*)"'
)


class Line(NamedTuple):
    """One line of a file."""

    position: int | None
    digest: bytes
    file: str
    number: int

    @classmethod
    def of(cls, text: bytes, file: str, number: int) -> "Line":
        position = position_in(text) or _fields(text).get("position")
        return cls(position if type(position) is int else None, _digest(text), file, number)


class Inspection:
    """Give it the table's links in order, then call `finish`."""

    def __init__(self, agent: str, head: Head) -> None:
        """`head` was read before the files were, and they before the links."""
        self.count = 0
        self._agent = agent
        self._head = head
        self._problems: list[Problem] = []
        self._last = Link(head.pruned, "", "", head.pruned_hash)
        self._digests: dict[int, bytes] = {}
        self._broken: dict[int, Link] = {}
        self._is_pruning_recorded = not head.pruned

    def follow(self, links: Iterable[Link]) -> None:
        for link in links:
            self.count += 1
            if link.position <= self._head.pruned:
                self._note("inserted", link.position, TABLE)
                continue
            is_sound = self._read(link.record) == (self._agent, link.goal)
            if link.position > self._last.position + 1:
                self._note("missing", self._last.position + 1, TABLE, last=link.position - 1)
            else:
                is_sound &= link.hash == sha256(self._last.hash + link.record)
            if link.position == self._head.position:
                is_sound &= link.hash == self._head.hash
            if not is_sound:
                self._broken[link.position] = link
            self._digests[link.position], self._last = _digest(link.line.encode()), link

    def finish(self, end: int, lines: Sequence[Line]) -> list[Problem]:
        """`end` is the head's position after the links were read, since the chain may grow."""
        if not self._is_pruning_recorded:
            self._note("missing", 1, f"{TABLE}, and no pruning is recorded", self._head.pruned)
        self._explain_breaks(end, lines)
        if self._last.position < self._head.position:
            self._note("truncated", self._last.position + 1, TABLE, self._head.position)
        self._compare(lines, max(end, self._last.position))
        self._find_gaps(lines)
        return list(joined(self._problems))

    def _read(self, record: str) -> tuple[object, ...]:
        """The agent and the goal that it names. It is noted if it records the last pruning."""
        if opening := _OPENING.match(record):
            return opening.groups()
        fields = _fields(record.encode())
        anchor = {"position": self._head.pruned, "hash": self._head.pruned_hash}
        if fields.get("event") == "pruned" and fields.get("result") == anchor:
            self._is_pruning_recorded = True
        return fields.get("agent"), fields.get("goal")

    def _explain_breaks(self, end: int, lines: Sequence[Line]) -> None:
        """The files are a second witness, which tells a moved record from an edited one."""
        streamed = {line.position: line.digest for line in lines}
        suspects = list(islice(self._broken, _MAX_SUSPECTS))
        for position, link in self._broken.items():
            others = {position - 1, position + 1, *suspects} - {position}
            moved = (_digest_at(link, other) == streamed.get(other) for other in others)
            follows_fault = position - 1 in self._broken or self._differs(position - 1, streamed)
            if any(moved):
                self._note("reordered", position, TABLE)
            elif position > end:
                continue
            elif not (follows_fault and self._digests[position] == streamed.get(position)):
                self._note("edited", position, TABLE)
            elif position - 1 not in self._broken:
                # Its hash was made to fit, and so only the next record shows it.
                self._note("edited", position - 1, TABLE)
                del self._digests[position - 1]
        if self._last.position > end:
            self._note("inserted", end + 1, TABLE, self._last.position)

    def _differs(self, position: int, streamed: dict[int | None, bytes]) -> bool:
        own = self._digests.get(position)
        return own is not None and streamed.get(position, own) != own

    def _compare(self, lines: Sequence[Line], end: int) -> None:
        seen: set[int] = set()
        genuine = {each.position for each in lines if self._is_genuine(each)}
        previous = 0
        for line in lines:
            position = line.position
            if position is None or position in seen or position <= self._head.pruned:
                self._note("inserted", position, line.file, line=line.number)
                continue
            if position in genuine and not self._is_genuine(line):
                self._note("inserted", position, line.file, line=line.number)
                continue
            seen.add(position)
            if position > end:
                # Either may be the truth, but only the table's own records are ever streamed.
                self._note("inserted", position, f"{line.file} (or cut from the table)")
                continue
            is_vouched_for = position in self._digests and position not in self._broken
            if is_vouched_for and position not in genuine:
                self._note("edited", position, line.file, line=line.number)
            elif position < previous:
                self._note("reordered", position, line.file, line=line.number)
            previous = position

    def _is_genuine(self, line: Line) -> bool:
        return line.position is not None and self._digests.get(line.position) == line.digest

    def _find_gaps(self, lines: Sequence[Line]) -> None:
        files = {line.position: line.file for line in lines if line.position is not None}
        held = sorted(p for p in files if self._head.pruned < p <= self._head.streamed)
        previous = self._head.pruned
        for position in held:
            if position > previous + 1:
                after, before = files.get(previous), files[position]
                place = before if after == before else f"the files, before {before}"
                self._note("missing", previous + 1, place, position - 1)
            previous = position
        if previous < self._head.streamed:
            place = f"the files, after {files[previous]}" if held else "the files"
            self._note("truncated" if held else "missing", previous + 1, place, self._head.streamed)

    def _note(
        self,
        fault: Fault,
        first: int | None,
        place: str,
        last: int | None = None,
        line: int | None = None,
    ) -> None:
        self._problems.append(
            Problem(
                agent=self._agent,
                fault=fault,
                first=first,
                last=last or first,
                place=place,
                line=line,
            )
        )


def _fields(text: bytes) -> JsonObject:
    try:
        fields = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def _digest_at(link: Link, position: int) -> bytes:
    return _digest(link._replace(position=position).line.encode())


def _digest(line: bytes) -> bytes:
    return hashlib.sha256(line).digest()[:16]
