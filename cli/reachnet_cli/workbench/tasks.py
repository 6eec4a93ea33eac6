"""The tasks that one workbench has started, which are all that it can see or answer."""

from a2a.types import Task
from pydantic import Field

from reachnet.a2a.peer import Peer
from reachnet.a2a.tasks import is_paused, result_of, state_name, status_of, waiting_of
from reachnet.api.events import goal_result
from reachnet.contracts.base import JsonObject
from reachnet.errors import UsageError
from reachnet.home import COORDINATOR
from reachnet_cli.attending import answer
from reachnet_cli.connection import Connection
from reachnet_cli.workbench.server import Arguments, Report, Tool, typed_tool


class Reference(Arguments):
    id: str = Field(description="The id in an earlier result.")


class Answer(Reference):
    text: str = Field(min_length=1)


class Tasks:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._holders: dict[str, str] = {}

    def tools(self) -> list[Tool]:
        return [
            typed_tool(self.get_result, Reference, read_only=True),
            typed_tool(self.answer_question, Answer, read_only=False),
        ]

    def keep(self, peer: Peer, task: Task) -> JsonObject:
        """Remember a settled task, and give its result."""
        self._holders[task.id] = peer.name
        result: JsonObject
        if peer.name == COORDINATOR:
            result = goal_result(task).model_dump(
                mode="json", exclude={"intent", "plan", "outputs"}
            )
        else:
            state = "failed" if state_name(task) == "rejected" else state_name(task)
            result = {"id": task.id, "state": state, "reason": status_of(task).text}
            result |= result_of(task).data or {}
        return result | {"next": _next_step(task)} if is_paused(task) else result

    async def get_result(self, reference: Reference, _: Report) -> JsonObject:
        """Get the present result of a goal or a skill call that was waiting for a person."""
        client, peer = self._connection.client, await self._holder(reference.id)
        return self.keep(peer, await client.follow(peer, await client.get(peer, reference.id)))

    async def answer_question(self, reply: Answer, _: Report) -> JsonObject:
        """Answer the question that a goal or a skill call asked. No answer approves anything."""
        peer = await self._holder(reply.id)
        task = await answer(self._connection, peer, reply.id, reply.text)
        return self.keep(peer, await self._connection.client.follow(peer, task))

    async def _holder(self, task_id: str) -> Peer:
        if task_id not in self._holders:
            raise UsageError("Nothing with that id was started here. Check the id.")
        return await self._connection.local(self._holders[task_id])


def _next_step(task: Task) -> str:
    waiting = waiting_of(task)
    if waiting.questions:
        return "Call answer_question with this id."
    ids = ", ".join(request.id for request in waiting.approvals)
    return (
        f"Nothing here can approve. Tell the user that approval {ids} waits for their decision. "
        "Once they have decided, call get_result with this id. Do not repeat the call."
    )
