"""What a replay finds, and the replay of routing choices, which any agent may have made."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from pydantic import TypeAdapter

from reachnet.audit.cleaning import CUT
from reachnet.audit.reading import from_each
from reachnet.audit.record import Record
from reachnet.contracts.base import Contract, sha256
from reachnet.home import Home
from reachnet.redaction import MASK
from reachnet.routing.candidate import Candidate, Route
from reachnet.routing.router import choose
from reachnet.settings import Rule
from reachnet.store.audit import read_exhibit

_NOTHING = "nothing fits"


class Comparison(Contract):
    kind: Literal["route", "plan", "standard", "ruling", "outcome"]
    subject: str
    then: str
    now: str


@dataclass
class Replay:
    decisions: list[Comparison] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What could not be replayed, and why."""

    @property
    def differences(self) -> list[Comparison]:
        return [each for each in self.decisions if each.then != each.now]


async def replay_routes(home: Home, records: Sequence[Record], rules: Sequence[Rule]) -> Replay:
    replay = Replay()
    routes = [each for each in records if each.event == "route"]
    exhibits = await _exhibits(home, {str(each.extras.get("exhibit")) for each in routes})
    for record in routes:
        request = record.arguments.get("request") if isinstance(record.arguments, dict) else None
        candidates = _candidates(record, exhibits)
        if not isinstance(request, str) or candidates is None:
            replay.notes.append(f"{record.agent}'s choice {record.call} was not recorded whole.")
            continue
        route = await _choice(record, request, candidates, rules)
        then, now = record.node or _NOTHING, route.node or _NOTHING
        subject = f'of {record.agent}, for "{request[:80]}"'
        # A mask changes what the classifier reads, and seldom whether a rule matches.
        is_masked = any(mark in request for mark in (MASK, CUT, "[memory "))
        if is_masked and then != now and "rule" not in (route.by, record.extras.get("by")):
            replay.notes.append(f"The route {subject} is not compared: the log masks its request.")
        else:
            replay.decisions.append(Comparison(kind="route", subject=subject, then=then, now=now))
    return replay


async def _choice(
    record: Record, request: str, candidates: Sequence[Candidate], rules: Sequence[Rule]
) -> Route:
    async def recorded_pick(_: Sequence[Candidate]) -> str | None:
        return record.node

    was_picked = record.extras.get("by") == "model"
    return await choose(request, candidates, rules, recorded_pick if was_picked else None)


async def _exhibits(home: Home, names: Collection[str]) -> dict[str, str]:
    """By their own hashes, so that one which was altered is not found."""
    if not names:
        return {}
    found = await from_each(home, lambda db: [read_exhibit(db, name) for name in names])
    return {sha256(copy): copy for copies in found for copy in copies if copy}


def _candidates(record: Record, exhibits: Mapping[str, str]) -> list[Candidate] | None:
    content, failing = exhibits.get(str(record.extras.get("exhibit"))), record.extras.get("failing")
    if content is None or not isinstance(failing, list):
        return None
    return [
        each.model_copy(update={"success_rate": 0.0}) if each.name in failing else each
        for each in TypeAdapter(list[Candidate]).validate_json(content)
    ]
