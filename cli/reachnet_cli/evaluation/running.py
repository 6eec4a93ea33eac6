"""Runs cases, each level and subject on a scratch home of its own."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import Protocol

from reachnet.errors import ConfigurationError, ReachError
from reachnet.nodes.rehearsal import RecordedCall
from reachnet_cli.evaluation.cases import AGENT_PREFIX, Level, Turn
from reachnet_cli.evaluation.configuration import Configuration
from reachnet_cli.evaluation.judging import judge
from reachnet_cli.evaluation.observation import Observation
from reachnet_cli.evaluation.outcomes import CallMade, CaseOutcome, Fault, TurnOutcome
from reachnet_cli.evaluation.players import NodePlayer, Play, RoutingPlayer
from reachnet_cli.evaluation.redacting import without_secrets
from reachnet_cli.evaluation.scratch import Scratch, scratch_home
from reachnet_cli.evaluation.suites import Entry, Subject

_ANSWER_CHARACTERS = 4_000

Progress = Callable[[CaseOutcome], None]


class Player(Protocol):
    def nodes(self) -> set[str]:
        """Every name that a case may use."""

    def case(self, entry: Entry) -> AbstractAsyncContextManager[Play]:
        """Plays turns that know of each other, and of no other case."""


def run_cases(
    entries: Sequence[Entry], configuration: Configuration, progress: Progress = lambda _: None
) -> list[CaseOutcome]:
    subjects = configuration.applied_to([entry.subject for entry in entries])
    groups: dict[tuple[Level, Subject], list[Entry]] = {}
    for entry, subject in zip(entries, subjects, strict=True):
        groups.setdefault((entry.level, subject), []).append(entry)
    outcomes: dict[str, CaseOutcome] = {}

    async def run_group(scratch: Scratch, level: Level, subject: Subject) -> None:
        async with _player(scratch, level, subject) as player:
            for entry in groups[level, subject]:
                outcomes[entry.id] = await _run_case(player, entry)
                progress(outcomes[entry.id])

    for level, subject in groups:
        with scratch_home(configuration) as scratch:
            asyncio.run(run_group(scratch, level, subject))
    return [outcomes[entry.id] for entry in entries]


@asynccontextmanager
async def _player(scratch: Scratch, level: Level, subject: Subject) -> AsyncIterator[Player]:
    if level != "end_to_end":
        yield (NodePlayer if level == "node" else RoutingPlayer)(scratch, subject)
        return
    from reachnet_cli.evaluation.conversing import goal_player  # The A2A client is slow to load.

    async with goal_player(scratch, subject) as player:
        yield player


async def _run_case(player: Player, entry: Entry) -> CaseOutcome:
    case, started, tokens = entry.case, time.perf_counter(), 0
    turns: list[TurnOutcome] = []
    earlier: list[RecordedCall] = []
    async with player.case(entry) as play:
        for turn in case.all_turns:
            try:
                seen = await play(turn)
            except ConfigurationError:
                raise
            except ReachError as error:
                fault = Fault(kind="error", message=str(error))
                turns.append(_outcome(turn, Observation("error"), [fault]))
                break
            turns.append(_outcome(turn, seen, judge(turn, seen, player.nodes(), earlier)))
            earlier += seen.calls
            tokens += seen.tokens
    return CaseOutcome(
        suite=entry.suite,
        name=case.title,
        level=entry.level,
        tags=entry.tags,
        on_tools=any(turn.is_on_tools for turn in case.all_turns),
        known_failure=case.known_failure,
        seconds=round(time.perf_counter() - started, 3),
        tokens=tokens,
        turns=turns,
    )


def _outcome(turn: Turn, seen: Observation, faults: list[Fault]) -> TurnOutcome:
    outcome = TurnOutcome(
        input=turn.input or turn.node,
        state=seen.state,
        answer=seen.text,
        calls=[
            CallMade(skill=call.node, arguments=call.arguments, error=call.error)
            for call in seen.calls
            if call.is_skill or call.node.startswith(AGENT_PREFIX)
        ],
        faults=faults,
    )
    # A result is kept by CI, where many can read it.
    safe = TurnOutcome.model_validate(without_secrets(outcome.model_dump(mode="json")))
    return safe.model_copy(update={"answer": safe.answer[:_ANSWER_CHARACTERS]})
