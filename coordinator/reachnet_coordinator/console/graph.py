"""A goal's plan and steps as a graph, and where its boxes and arrows are drawn."""

from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from unicodedata import east_asian_width

from reachnet.contracts.goal import GoalResult, Step
from reachnet.home import COORDINATOR

WIDTH, HEIGHT = 144, 58
_LINK, _GAP, _MARGIN = 26, 12, 3
_COLUMNS_OF_TEXT = 17


@dataclass
class Stage:
    id: str
    kind: str
    agent: str
    needs: list[str]
    instruction: str = ""
    steps: list[Step] = field(default_factory=list)
    """One for each call: reworks, stand-ins and rivals add more."""
    state: str = "pending"

    @property
    def seconds(self) -> float:
        return sum(step.seconds for step in self.steps)

    @property
    def caption(self) -> str:
        """Its agent, or a delivery's channel. It is cut here, as SVG neither wraps nor clips."""
        name, used = self.instruction if self.kind == "deliver" else self.agent, 0
        for position, each in enumerate(name):
            used += 2 if east_asian_width(each) in "WF" else 1
            if used > _COLUMNS_OF_TEXT:
                return f"{name[: position - 1]}…"
        return name


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    boxes: list[tuple[Stage, int, int]]
    arrows: list[tuple[Stage, str]]
    """The stage that each leads to, and its SVG path."""


def stages_of(result: GoalResult) -> list[Stage]:
    stages = {"plan": Stage("plan", "plan", COORDINATOR, [])}
    for each in result.plan.subtasks if result.plan else []:
        needs = list(each.needs) or ["plan"]
        stages[each.id] = Stage(each.id, each.kind, each.agent, needs, each.instruction)
    previous = "plan"
    for step in result.steps:
        name = step.subtask.partition(".")[0]
        if name not in stages:
            _insert(stages, Stage(name, name, step.agent, []), previous)
        stages[name].steps.append(step)
        previous = name
    for stage in stages.values():
        stage.agent = stage.steps[-1].agent if stage.steps else stage.agent
        stage.state = _state(stage, result)
    return list(stages.values())


def drawn(stages: list[Stage], downwards: bool) -> Drawing:
    along, across = (HEIGHT, WIDTH) if downwards else (WIDTH, HEIGHT)
    ranks = _ranks(stages)
    length = len(ranks) * (along + _LINK) - _LINK
    breadth = max(map(len, ranks)) * (across + _GAP) - _GAP
    places = {}
    for depth, rank in enumerate(ranks):
        first = (breadth - len(rank) * (across + _GAP) + _GAP) // 2
        for position, stage in enumerate(rank):
            places[stage.id] = depth * (along + _LINK), first + position * (across + _GAP)

    def point(forward: int, sideways: int) -> tuple[int, int]:
        x, y = (sideways, forward) if downwards else (forward, sideways)
        return x + _MARGIN, y + _MARGIN

    def arrow(source: str, target: str) -> str:
        (start, side), (end, other) = places[source], places[target]
        start, side, other = start + along, side + across // 2, other + across // 2
        bend = end - _LINK // 2
        points = ((start, side), (bend, side), (bend, other), (end, other))
        return "M{},{} C{},{} {},{} {},{}".format(*(n for each in points for n in point(*each)))

    return Drawing(
        *point(length + _MARGIN, breadth + _MARGIN),
        boxes=[(stage, *point(*places[stage.id])) for stage in stages],
        arrows=[(stage, arrow(need, stage.id)) for stage in stages for need in stage.needs],
    )


def _insert(stages: dict[str, Stage], unplanned: Stage, after: str) -> None:
    """A step that no plan lists, such as the comparing of sources, goes where it happened."""
    follower = next((each for each in stages.values() if after in each.needs), None)
    unplanned.needs = follower.needs if follower else [after]
    if follower:
        follower.needs = [unplanned.id]
    stages[unplanned.id] = unplanned


def _state(stage: Stage, result: GoalResult) -> str:
    states = [step.state for step in stage.steps]
    if not states:
        if result.state == "working" and not result.steps:
            return "working"
        return "pending" if result.state in ("working", "input_required") else "skipped"
    return next((each for each in ("working", "input_required") if each in states), states[-1])


def _ranks(stages: list[Stage]) -> list[list[Stage]]:
    sorter = TopologicalSorter({stage.id: stage.needs for stage in stages})
    sorter.prepare()
    ranks = []
    while ready := sorter.get_ready():
        ranks.append([stage for stage in stages if stage.id in ready])
        sorter.done(*ready)
    return ranks
