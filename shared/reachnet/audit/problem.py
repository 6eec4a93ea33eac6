"""One thing that is wrong with a chain."""

from collections.abc import Iterator, Sequence
from typing import Literal

from reachnet.contracts.base import Contract

Fault = Literal["edited", "missing", "reordered", "inserted", "truncated", "unreadable"]

_WORDS: dict[Fault, tuple[str, str]] = {
    "edited": ("was edited in", "were edited in"),
    "missing": ("is missing from", "are missing from"),
    "reordered": ("is out of order in", "are out of order in"),
    "inserted": ("was inserted in", "were inserted in"),
    "truncated": ("is missing from the end of", "are missing from the end of"),
}


class Problem(Contract):
    agent: str
    fault: Fault
    first: int | None = None
    last: int | None = None
    """Positions in the agent's chain. None for what is no record."""
    place: str
    line: int | None = None

    def __str__(self) -> str:
        place = f"{self.place}, line {self.line}" if self.line else self.place
        if self.fault == "unreadable":
            return f"{self.agent}: {place}"
        one, many = _WORDS[self.fault]
        if self.first is None:
            return f"{self.agent}: a line that is no record {one} {place}."
        if self.first == self.last:
            return f"{self.agent}: record {self.first} {one} {place}."
        return f"{self.agent}: records {self.first} to {self.last} {many} {place}."


def joined(problems: Sequence[Problem]) -> Iterator[Problem]:
    """The same fault in consecutive records is one problem."""
    run: Problem | None = None
    for each in problems:
        is_alike = run and (run.fault, run.place) == (each.fault, each.place)
        if run and is_alike and run.last is not None and each.first == run.last + 1:
            run = run.model_copy(update={"last": each.last})
            continue
        yield from [run] if run else []
        run = each
    yield from [run] if run else []
