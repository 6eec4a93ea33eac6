"""Reads and builds A2A tasks and messages, for both the serving and the calling side."""

from uuid import uuid4

from a2a.types import Message, Role, Task, TaskState
from a2a.utils.constants import INTERRUPTED_TASK_STATES, TERMINAL_TASK_STATES
from google.protobuf.struct_pb2 import Struct
from pydantic import ValidationError

from reachnet.a2a.content import Content
from reachnet.contracts.asking import Question, Waiting
from reachnet.contracts.budget import Usage

IDEMPOTENCY_KEY = "idempotencyKey"
"""In a message's metadata. The `Idempotency-Key` header means the same."""


def new_message(
    content: Content, role: Role, task: str = "", context: str = "", key: str = ""
) -> Message:
    message = Message(
        message_id=uuid4().hex,
        role=role,
        task_id=task,
        context_id=context,
        parts=content.to_parts(),
    )
    if key:
        message.metadata[IDEMPOTENCY_KEY] = key
    return message


def has_ended(task: Task) -> bool:
    return task.status.state in TERMINAL_TASK_STATES


def is_paused(task: Task) -> bool:
    return task.status.state in INTERRUPTED_TASK_STATES


def is_settled(task: Task) -> bool:
    return has_ended(task) or is_paused(task)


def state_name(task: Task) -> str:
    return TaskState.Name(task.status.state).removeprefix("TASK_STATE_").lower()


def status_of(task: Task) -> Content:
    return Content.from_parts(task.status.message.parts)


def result_of(task: Task) -> Content:
    """All artifacts as one content. The text parts of one artifact are chunks of one text."""
    artifacts = [Content.from_parts(artifact.parts, separator="") for artifact in task.artifacts]
    return Content(
        text="\n\n".join(artifact.text for artifact in artifacts if artifact.text),
        data=next((artifact.data for artifact in artifacts if artifact.data is not None), None),
        files=[file for artifact in artifacts for file in artifact.files],
    )


def waiting_of(task: Task) -> Waiting:
    """What a paused task wants. An agent that speaks only text is taken to ask one question."""
    if not is_paused(task):
        return Waiting()
    status = status_of(task)
    try:
        waiting = Waiting.model_validate(status.data or {})
    except ValidationError:
        waiting = Waiting()
    if waiting.questions or waiting.approvals:
        return waiting
    key = task.status.message.message_id or str(len(task.history))
    auth = task.status.state == TaskState.TASK_STATE_AUTH_REQUIRED
    text = status.text or ("Authorization is needed." if auth else "More input is needed.")
    return Waiting(questions=[Question(key=key, text=text, auth=auth)])


def usage_of(task: Task) -> Usage:
    tokens, usd = (max(_number(task.metadata, name), 0) for name in ("tokens", "usd"))
    return Usage(tokens=int(tokens), usd=usd)


def metadata_text(metadata: Struct, name: str) -> str:
    return metadata.fields[name].string_value if name in metadata.fields else ""


def _number(metadata: Struct, name: str) -> float:
    return metadata.fields[name].number_value if name in metadata.fields else 0
