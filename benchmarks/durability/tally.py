"""Judges a run by what the receiver got."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from benchmarks.durability.callers import Goal


@dataclass
class Tally:
    goals: int
    delivered: int
    """Exactly once."""
    in_doubt: int
    had_arrived: int
    """Of those in doubt."""
    questioned: int
    """Goals that asked something other than an approval."""
    lost: list[Goal]
    stuck: list[Goal]
    twice: list[str]
    """With anything that arrived for no acknowledged goal, which a second task would send."""
    misreported: list[Goal]
    """Delivered, and yet not completed, though nobody turned anything down."""
    faults: Counter[str] = field(default_factory=Counter)
    lapses: int = 0

    @property
    def is_clean(self) -> bool:
        return not (self.lost or self.stuck or self.twice or self.misreported)

    def __str__(self) -> str:
        faults = ", ".join(f"{fault} {count}" for fault, count in sorted(self.faults.items()))
        lines = [
            f"{self.faults.total()} faults ({faults}); leases that ran out: {self.lapses}",
            f"{self.goals} goals: {self.delivered} delivered once, {len(self.lost)} lost, "
            f"{len(self.stuck)} stuck, {len(self.twice)} delivered twice, "
            f"{len(self.misreported)} misreported",
            f"{self.in_doubt} in doubt asked a person, of which {self.had_arrived} had arrived; "
            f"{self.questioned} asked another question",
        ]
        return "\n".join(lines + [str(each) for each in self._wrong])

    @property
    def _wrong(self) -> list[object]:
        return [*self.lost, *self.stuck, *self.twice, *self.misreported]


def tally(
    goals: Sequence[Goal],
    received: Counter[str],
    in_doubt: Collection[str],
    turned_down: Collection[str],
) -> Tally:
    ended, marks = [goal for goal in goals if goal.ending], {goal.mark for goal in goals}
    return Tally(
        goals=len(goals),
        delivered=sum(received[goal.mark] == 1 for goal in goals),
        in_doubt=len(in_doubt),
        had_arrived=len(turned_down),
        questioned=sum(goal.questions > 0 for goal in goals),
        lost=[goal for goal in ended if goal.ending == "MISSING" or not received[goal.mark]],
        stuck=[goal for goal in goals if not goal.ending],
        twice=[mark for mark, count in received.items() if count > 1 or mark not in marks],
        misreported=[
            goal
            for goal in ended
            if received[goal.mark] and goal.ending != "COMPLETED" and goal.id not in turned_down
        ],
    )
