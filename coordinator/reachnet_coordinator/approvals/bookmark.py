"""How far the desk has read one agent's waiting tasks, which are listed by when they changed."""

from collections.abc import Sequence

from reachnet.a2a.serving.waiting import Change


class Bookmark:
    """It trails the present by `lateness` seconds, so a change that shows up late is still read."""

    def __init__(self, lateness: float) -> None:
        self.after = 0
        self._lateness = int(lateness * 1e9)
        self._noted: set[tuple[str, int]] = set()

    def new(self, changes: Sequence[Change]) -> list[Change]:
        return [each for each in changes if (each.task, each.nanoseconds) not in self._noted]

    def advance(self, changes: Sequence[Change], read_at: int) -> None:
        self.after = max(self.after, min(changes[-1].nanoseconds, read_at - self._lateness))
        noted = self._noted | {(each.task, each.nanoseconds) for each in changes}
        self._noted = {(task, changed) for task, changed in noted if changed > self.after}
