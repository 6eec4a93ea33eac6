"""Makes a goal's decisions again by today's rules. No agent, node or chat model is called."""

import asyncio
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from reachnet.audit.record import Record
from reachnet.audit.replaying import Comparison, Replay, replay_routes
from reachnet.contracts.base import canonical_json
from reachnet.contracts.ruling import Ruling
from reachnet.contracts.standards import Amendments, Standard
from reachnet.home import Home
from reachnet.settings import Settings
from reachnet_coordinator.auditing.past import Past, read_past
from reachnet_coordinator.auditing.reading import Reading
from reachnet_coordinator.auditing.rerun import Rerun, gist

_UNFINISHED = ("working", "canceled")


async def replay(
    home: Home, settings: Settings, records: Sequence[Record], standards: Amendments | None = None
) -> Replay:
    """`standards` stands in for the amendments that the goal came with."""
    result = await replay_routes(home, records, settings.routing.rules)
    if past := await asyncio.to_thread(read_past, home, records[0].goal):
        await _replay_goal(result, past, records, settings.limits.rework_rounds, standards)
    elif any(each.event == "goal" for each in records):
        result.notes.append("The goal's steps are no longer stored, so only routes are replayed.")
    return result


async def _replay_goal(
    result: Replay,
    past: Past,
    records: Sequence[Record],
    rework_rounds: int,
    standards: Amendments | None,
) -> None:
    goal = past.latest.goal
    then = past.first.reading or Reading.of(goal)
    now = Reading.of(goal.model_copy(update={"standards": standards or goal.standards}))
    result.decisions += _planning(then, now)
    names = {**then.standards, **now.standards}
    changes = {
        n: now.standards.get(n) for n in names if now.standards.get(n) != then.standards.get(n)
    }
    rulings = [gist(_ruling(each)) for each in records if each.event == "ruling"]
    precedence = now.precedence if now.precedence != then.precedence else None
    rerun = Rerun(past.deliveries, rulings, changes, precedence)
    ending = await rerun.run(goal, rework_rounds)
    today = list(map(gist, ending.rulings))
    # What was ruled after the stop has nothing to be compared with.
    pairs = zip_longest(rulings[: len(today)] if rerun.stop else rulings, today, fillvalue="none")
    result.decisions += (
        Comparison(kind="ruling", subject=str(number), then=was, now=would)
        for number, (was, would) in enumerate(pairs, start=1)
    )
    state = _last_state(records)
    if rerun.stop:
        result.notes.append(rerun.stop)
    if state not in _UNFINISHED and not (rerun.stop and result.differences):
        would = "goes another way" if rerun.stop else ending.state
        result.decisions.append(Comparison(kind="outcome", subject="state", then=state, now=would))


def _planning(then: Reading, now: Reading) -> Iterator[Comparison]:
    was, would = canonical_json(then.intent), canonical_json(now.intent)
    yield Comparison(kind="plan", subject="intent", then=was, now=would)
    was, would = (", ".join(each.precedence) or "none" for each in (then, now))
    yield Comparison(kind="plan", subject="precedence", then=was, now=would)
    for name in {**then.standards, **now.standards}:
        was, would = (_terms(each.standards.get(name)) for each in (then, now))
        yield Comparison(kind="standard", subject=name, then=was, now=would)


def _terms(standard: Standard | None) -> str:
    if standard is None:
        return "off"
    keys = standard.model_dump(mode="json", exclude_defaults=True, exclude={"id", "severity"})
    if keys.get("check") == standard.id:
        del keys["check"]
    return f"{standard.severity} {canonical_json(keys)}" if keys else standard.severity


def _ruling(record: Record) -> Ruling:
    return Ruling.model_validate({**record.extras, "agent": record.extras.get("author", "")})


def _last_state(records: Sequence[Record]) -> str:
    """A step after the last outcome means that the goal was answered, and is working again."""
    last = [each for each in records if each.event in ("goal", "dispatch", "outcome")][-1:]
    return str(last[0].result["state"]) if last and isinstance(last[0].result, dict) else "working"
