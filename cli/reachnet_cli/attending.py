"""Stays with a task until it ends, putting its questions to the person at the terminal."""

import asyncio
import signal
import sys
from collections.abc import Sequence
from functools import partial
from typing import Literal
from urllib.parse import quote

from a2a.types import Role, Task

from reachnet.a2a.client import RECONNECT_SECONDS, Progress
from reachnet.a2a.content import Content
from reachnet.a2a.peer import Peer
from reachnet.a2a.tasks import is_paused, new_message, waiting_of
from reachnet.contracts.asking import ApprovalRequest, Waiting
from reachnet.contracts.operating import Approval, Choice
from reachnet.errors import RunError
from reachnet.text.phrasebook import spoken_language
from reachnet_cli.connection import Connection
from reachnet_cli.inputs import require_unicode
from reachnet_cli.terminal import can_ask, tell
from reachnet_cli.wording import PHRASES

_CHOICES: dict[str, Literal["approved", "rejected"]] = {
    **dict.fromkeys(("y", "yes", "是", "批准", "同意"), "approved"),
    **dict.fromkeys(("n", "no", "否", "拒绝"), "rejected"),
}


async def attend(
    connection: Connection, peer: Peer, task: Task, progress: Progress, ask: bool = True
) -> Task:
    """Returns a task that still waits when there is no terminal, or the person leaves it."""
    while is_paused(task := await connection.client.follow(peer, task, progress)):
        if not (ask and can_ask()):
            break
        waiting = waiting_of(task)
        say = partial(PHRASES.say, waiting.language)
        if waiting.questions:
            if not (text := _prompt(waiting.questions[0].text, say("answer"))):
                break
            task = await answer(connection, peer, task.id, text)
        elif not (await connection.caller()).may("approve"):
            break
        else:
            request = waiting.approvals[0]
            choice = _CHOICES.get(_prompt(request.prompt, say("approve")).lower())
            if choice is None:
                break
            task = await resumed(connection, peer, await decide(connection, request.id, choice))
    return task


async def answer(connection: Connection, peer: Peer, task_id: str, text: str) -> Task:
    return await connection.client.send(peer, new_message(Content(text), Role.ROLE_USER, task_id))


async def decide(
    connection: Connection, approval_id: str, decision: Literal["approved", "rejected"]
) -> Approval:
    path = f"/approvals/{quote(approval_id, safe='')}"
    return await connection.operate("POST", path, Approval, Choice(decision=decision))


async def resumed(connection: Connection, peer: Peer, approval: Approval) -> Task:
    """The approval's task, once its receipt has arrived."""
    for _ in range(int(RECONNECT_SECONDS / 0.1)):
        task = await connection.client.get(peer, approval.task, with_history=True)
        if all(request.id != approval.id for request in waiting_of(task).approvals):
            return task
        await asyncio.sleep(0.1)
    raise RunError(f"The decision is stored, and reaches {peer.name} when that answers again.")


def tell_what_waits(
    waiting: Waiting, answer_command: str, told: Sequence[ApprovalRequest] = ()
) -> None:
    """An approval that was `told` in full before gets one line."""
    new = [request for request in waiting.approvals if request not in told]
    if prompt := Waiting(questions=waiting.questions, approvals=new).prompt:
        tell(prompt)
    if waiting.questions:
        tell(PHRASES.say(waiting.language, "answer_with", command=answer_command))
    for request in waiting.approvals:
        key = "decide_with" if request in new else "still_waits"
        tell(PHRASES.say(request.language, key, id=request.id, node=request.node))


def tell_decision(approval: Approval, task: Task) -> None:
    request = Content.from_parts(task.history[0].parts).text if task.history else ""
    tell(PHRASES.say(spoken_language(request), approval.state, node=approval.node))


def _prompt(question: str, hint: str) -> str:
    tell(question)
    print(hint, end="", file=sys.stderr, flush=True)
    # asyncio's own handler would leave Ctrl-C pending until Enter is pressed.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        return require_unicode(sys.stdin.readline(), "answer").strip()
    except KeyboardInterrupt:
        tell("")
        raise asyncio.CancelledError from None
    finally:
        signal.signal(signal.SIGINT, previous)
