"""Calls one agent directly, and presents its task."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from a2a.types import AgentCard, Role, Task
from google.protobuf.json_format import ParseDict

from reachnet.a2a.content import Content, File
from reachnet.a2a.peer import Peer
from reachnet.a2a.tasks import (
    is_paused,
    new_message,
    result_of,
    state_name,
    status_of,
    waiting_of,
)
from reachnet.contracts.evidence import ResearchRequest
from reachnet.contracts.goal import GoalRequest
from reachnet.contracts.operating import AgentDetails
from reachnet.errors import RunError, UsageError
from reachnet.home import COORDINATOR
from reachnet.sources.choosing import Location
from reachnet_cli.attending import attend, tell_what_waits
from reachnet_cli.collections import record_collection
from reachnet_cli.connection import Connection
from reachnet_cli.outputs import recall_folder, remember_folder, write_outputs
from reachnet_cli.registering import path_of
from reachnet_cli.results import EXIT_CODES, NO_EVIDENCE_EXIT_CODE
from reachnet_cli.terminal import show, show_json, tell
from reachnet_cli.wording import wording_around


async def find_peer(connection: Connection, agent: str) -> Peer:
    if "://" in agent:
        return await connection.at(agent)
    if agent == COORDINATOR:
        return await connection.local()
    entry = await connection.operate("GET", path_of(agent), AgentDetails)
    if entry.local:
        return await connection.local(entry.name)
    if entry.barred:
        raise RunError(entry.problem)
    # The registry's card, since the one that the agent serves now may be waiting for review.
    card = ParseDict(entry.card, AgentCard())
    return Peer(entry.name, entry.url, card, credential=entry.credential)


async def send_request(
    connection: Connection,
    peer: Peer,
    text: str,
    files: list[File],
    docs: Sequence[Location],
    task_id: str,
    web: bool = False,
) -> Task:
    content = Content(text, files=files)
    if docs or web:
        skills = {skill.id for skill in peer.card.skills}
        if peer.token is None or not skills & {"research", "goal"}:
            raise UsageError(
                f"{peer.name} does not read folders or the web. Attach files with --file."
            )
        ids = await record_collection(connection, docs)
        asked = ResearchRequest(question=text, collections=ids, web=web)
        content = Content.of(
            GoalRequest(collections=ids, web=web) if "goal" in skills else asked, text, files
        )
    return await connection.client.send(peer, new_message(content, Role.ROLE_USER, task_id))


async def follow_call(
    connection: Connection, peer: Peer, task: Task, out: Path | None, as_json: bool
) -> int:
    task = await attend(connection, peer, task, tell_progress)
    state, content, status = state_name(task), result_of(task), status_of(task)
    content, status = content.with_links_as_text(), status.with_links_as_text()
    text = content.text or (status.text if state == "completed" else "")
    out = out or recall_folder(connection.home, task.id) or Path("out")
    if is_paused(task):
        remember_folder(connection.home, task.id, out)
    outputs = [str(path) for path in write_outputs(content.files, out, text.split("\n")[0])]
    waiting = waiting_of(task) if is_paused(task) else None
    if as_json:
        show_json(
            {
                "id": task.id,
                "agent": peer.name,
                "state": state,
                "reason": "" if state == "completed" else status.text,
                "text": text,
                "data": content.data,
                "outputs": outputs,
                "waiting": waiting and waiting.model_dump(),
            }
        )
    elif text:
        show(text.rstrip())
    if waiting:
        target = peer.known_as or peer.name
        tell_what_waits(waiting, shlex.join(["reach", "call", target, "TEXT", "--task", task.id]))
    elif state != "completed":
        reason = status.text or f"{peer.name} ended the task as {state}."
        tell(wording_around("", reason)("error"))
    for path in outputs:
        tell(f"Wrote {path}")
    data = content.data or {}
    found_nothing = data.get("evidence") == [] or data.get("state") == "no_evidence"
    return NO_EVIDENCE_EXIT_CODE if found_nothing else EXIT_CODES.get(state, 1)


def tell_progress(status: Content) -> None:
    if status.text:
        tell(f"  {status.text}")
