"""Puts a typed request to one of this home's agents, and reads its typed reply."""

from a2a.types import Role
from pydantic import BaseModel

from reachnet.a2a.content import Content, ModelT
from reachnet.a2a.peer import Peer
from reachnet.a2a.tasks import new_message, result_of, state_name, status_of
from reachnet.errors import RunError, UsageError
from reachnet_cli.calling import tell_progress
from reachnet_cli.connection import Connection


async def ask(
    connection: Connection, peer: Peer, request: BaseModel | Content, reply: type[ModelT]
) -> ModelT:
    content = Content.of(request) if isinstance(request, BaseModel) else request
    sent = await connection.client.send(peer, new_message(content, Role.ROLE_USER))
    task = await connection.client.follow(peer, sent, tell_progress)
    if (state := state_name(task)) != "completed":
        error = UsageError if state == "rejected" else RunError
        raise error(status_of(task).text or f"{peer.name} ended the task as {state}.")
    return reply.model_validate(result_of(task).data)
