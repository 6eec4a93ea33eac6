"""A plan: a graph of subtasks. One that breaks a rule here cannot be constructed."""

from graphlib import CycleError, TopologicalSorter
from typing import Literal, Self

from pydantic import Field, model_validator

from reachnet.contracts.base import Contract
from reachnet.contracts.delivery import MAX_CHANNELS

MAX_SUBTASKS = 16

Kind = Literal["research", "write", "check", "publish", "act", "deliver"]

REPORT_KINDS: tuple[Kind, ...] = ("research", "write", "check", "publish")
"""Each is also the id of the skill on the card of an agent that can do it."""

_FED_BY: dict[Kind, tuple[Kind, ...]] = {
    "research": (),
    "write": ("research",),
    "check": ("write",),
    "publish": ("check",),
    "act": ("act",),
    "deliver": ("publish", "act"),
}


class Subtask(Contract):
    id: str = Field(pattern=r"^[A-Za-z0-9_-]{1,40}$")
    kind: Kind
    agent: str
    others: list[str] = []
    """Agents that are given the same work. On a check, they are reviewers."""
    reserves: list[str] = []
    """Agents that could do it, should these fail."""
    outsiders: list[str] = []
    """Those of all these agents that are third parties."""
    reader: str = ""
    """On research, the agent of this home that looks up what a third party quotes."""
    instruction: str = ""
    """On a delivery, the channel's name."""
    needs: list[str] = []


class Plan(Contract):
    subtasks: list[Subtask] = Field(min_length=1, max_length=MAX_SUBTASKS + MAX_CHANNELS)

    def of_kind(self, kind: Kind) -> list[Subtask]:
        return [subtask for subtask in self.subtasks if subtask.kind == kind]

    def waves(self) -> list[list[Subtask]]:
        """Groups that can run together, each after the one before, in plan order."""
        sorter = TopologicalSorter({subtask.id: subtask.needs for subtask in self.subtasks})
        sorter.prepare()
        waves = []
        while ready := sorter.get_ready():
            waves.append([subtask for subtask in self.subtasks if subtask.id in ready])
            sorter.done(*ready)
        return waves

    @model_validator(mode="after")
    def _check(self) -> Self:
        kinds = {subtask.id: subtask.kind for subtask in self.subtasks}
        if len(kinds) < len(self.subtasks):
            raise ValueError("two subtasks share an id")
        if len(kinds) - len(self.of_kind("deliver")) > MAX_SUBTASKS:
            raise ValueError(f"a plan has at most {MAX_SUBTASKS} subtasks")
        for subtask in self.subtasks:
            _check_needs(subtask, kinds)
        self._check_order()
        self._check_report()
        return self

    def _check_order(self) -> None:
        # Only an action may need one of its own kind.
        if any(subtask.needs for subtask in self.of_kind("act")):
            try:
                self.waves()
            except CycleError:
                raise ValueError("subtasks need each other in a circle") from None

    def _check_report(self) -> None:
        research, *stages = (self.of_kind(kind) for kind in REPORT_KINDS)
        if not research and not any(stages):
            return
        if any(len(stage) != 1 or not stage[0].needs for stage in stages):
            raise ValueError("a report needs research, then one write, one check and one publish")
        if set(stages[0][0].needs) != {subtask.id for subtask in research}:
            raise ValueError("write must need every research subtask")


def _check_needs(subtask: Subtask, kinds: dict[str, Kind]) -> None:
    if subtask.kind in ("research", "act") and not subtask.instruction.strip():
        raise ValueError(f"{subtask.id} has no instruction")
    for need in subtask.needs:
        if need not in kinds:
            raise ValueError(f"{subtask.id} needs a subtask that the plan does not have")
        if kinds[need] not in _FED_BY[subtask.kind]:
            raise ValueError(f"{subtask.id} ({subtask.kind}) cannot need {need} ({kinds[need]})")
