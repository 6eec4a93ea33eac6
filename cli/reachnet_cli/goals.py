"""Submits goals and follows them to their results."""

import asyncio
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from uuid import uuid4

from a2a.types import Role, Task

from reachnet.a2a.content import Content
from reachnet.a2a.peer import Peer
from reachnet.a2a.tasks import new_message
from reachnet.api.events import Event, GoalEvents, approvals_before
from reachnet.contracts.asking import ApprovalRequest
from reachnet.contracts.goal import GoalRequest, GoalResult
from reachnet.errors import NodeError, ReachError
from reachnet_cli.attending import attend
from reachnet_cli.connection import Connection
from reachnet_cli.outputs import recall_folder
from reachnet_cli.results import (
    collect,
    collect_again,
    exit_code,
    present,
    tell_event,
    tell_if_unwritten,
)
from reachnet_cli.terminal import show_json, tell
from reachnet_cli.wording import wording_around

_BATCH_CONCURRENCY = 8


async def run_goal(
    connection: Connection, goal: str, request: GoalRequest, out: Path | None, as_json: bool
) -> int:
    coordinator = await connection.local()
    events = GoalEvents(partial(tell_event, goal), tell)
    task = await pursue(connection, coordinator, goal, request, events, out, ask=True)
    return _conclude(task, collect(connection.home, task, out), as_json, events)


async def stream_goal(connection: Connection, goal: str, request: GoalRequest, out: Path) -> int:
    def show_event(event: Event) -> None:
        show_json(event.model_dump(mode="json"))

    events = GoalEvents(show_event)
    task = await pursue(connection, await connection.local(), goal, request, events, out)
    result = collect(connection.home, task, out)
    events.conclude(result)
    return exit_code(task, result)


async def run_batch(
    connection: Connection, goals: Sequence[str], request: GoalRequest, out: Path, as_json: bool
) -> int:
    coordinator = await connection.local()
    slots = asyncio.Semaphore(_BATCH_CONCURRENCY)

    async def take_turn(goal: str) -> Task:
        async with slots:
            return await pursue(connection, coordinator, goal, request, None, out)

    running = [asyncio.create_task(take_turn(goal)) for goal in goals]
    try:
        for number, pursuit in enumerate(running, 1):
            result = collect(connection.home, await pursuit, out)
            tell(f"[{number}/{len(goals)}] {result.state}: {result.id}")
            present(result, as_json)
    finally:
        for pursuit in running:
            pursuit.cancel()
        await asyncio.gather(*running, return_exceptions=True)
    return 0


async def follow_goal(connection: Connection, task: Task, out: Path | None, as_json: bool) -> int:
    goal = Content.from_parts(task.history[0].parts).text if task.history else ""
    told = approvals_before(task)
    events = GoalEvents(partial(tell_event, goal), tell)
    if any(request.call == "deliver" for request in told):
        events = GoalEvents(lambda _: None, tell)  # Its steps were told, and receipts say the rest.
    with _saying_it_is_kept(goal, task, out or recall_folder(connection.home, task.id)):
        task = await attend(connection, await connection.local(), task, events.progress)
    result = collect_again(connection.home, task, out)
    code = _conclude(task, result, as_json, events, told)
    tell_if_unwritten(task, result)
    return code


async def pursue(
    connection: Connection,
    coordinator: Peer,
    goal: str,
    request: GoalRequest,
    events: GoalEvents | None,
    out: Path | None = None,
    ask: bool = False,
) -> Task:
    """Submit a goal and follow it. Cancelling this cancels the goal."""
    content = Content.of(request, goal)
    message = new_message(content, Role.ROLE_USER, key=uuid4().hex)
    client = connection.client
    try:
        task = await client.send(coordinator, message)
        with _saying_it_is_kept(goal, task, out):
            if events is None:
                return await client.follow(coordinator, task)
            events.accept(task)
            return await attend(connection, coordinator, task, events.progress, ask)
    except asyncio.CancelledError:
        # Ctrl-C. The key finds the goal again, even if its acknowledgement never arrived.
        with suppress(ReachError, TimeoutError):
            async with asyncio.timeout(5):
                await client.cancel(coordinator, (await client.send(coordinator, message)).id)
        raise


@contextmanager
def _saying_it_is_kept(goal: str, task: Task, out: Path | None) -> Iterator[None]:
    """Or the person would submit it again, and have it done twice."""
    try:
        yield
    except NodeError as error:
        if not error.transient:
            raise
        command = ["reach", "goals", "show", task.id, "--wait", *([f"--out={out}"] if out else [])]
        kept = wording_around(goal, str(error))("goal_kept", command=shlex.join(command))
        raise NodeError(error.code, kept) from error


def _conclude(
    task: Task,
    result: GoalResult,
    as_json: bool,
    events: GoalEvents,
    told: Sequence[ApprovalRequest] = (),
) -> int:
    events.conclude(result)
    present(result, as_json, told)
    return exit_code(task, result)
