"""The task state machine, as pure functions from one stored task to the next.

working -> completed | failed | rejected | canceled | input_required | auth_required
input_required | auth_required -> working | canceled
"""

from dataclasses import replace

from a2a.types import Artifact, Message, Role, Task, TaskState
from google.protobuf.message import DecodeError

from reachnet.a2a.agent import Failed
from reachnet.a2a.content import TOO_DEEP, Content
from reachnet.a2a.serving.store import StoredTask
from reachnet.a2a.tasks import new_message, waiting_of
from reachnet.contracts.asking import Answers, Waiting
from reachnet.contracts.base import sha256
from reachnet.contracts.budget import Usage
from reachnet.errors import InputRequired, ReachError, UsageError
from reachnet.identity.caller import Caller
from reachnet.identity.signing import Verifier

MAX_ANSWERS = 100

Ending = Content | Failed | InputRequired | ReachError


def opened(task_id: str, message: Message, caller: Caller) -> StoredTask:
    task = Task(id=task_id, context_id=message.context_id or context_opened_by(task_id))
    if caller.grant:
        task.metadata["goal"] = caller.grant.goal
    _append(task, message)
    return moved(StoredTask(task, caller), TaskState.TASK_STATE_WORKING)


def context_opened_by(task_id: str) -> str:
    """For a message that names none. It shows that the conversation has no earlier task."""
    return sha256(f"context:{task_id}")[:32]


def answered(stored: StoredTask, message: Message, verifier: Verifier) -> StoredTask:
    if len(stored.task.history) > 2 * MAX_ANSWERS:
        raise UsageError(f"This task has had {MAX_ANSWERS} answers. Cancel it and start another.")
    answers = _answers_in(Content.from_parts(message.parts), stored.task, verifier)
    following = moved(stored, TaskState.TASK_STATE_WORKING)
    following.task.history.append(stored.task.status.message)
    following.task.ClearField("artifacts")
    _append(following.task, message)
    merged = Answers(
        texts=stored.answers.texts | answers.texts,
        receipts=stored.answers.receipts | answers.receipts,
    )
    return replace(following, answers=merged, restarts=0)


def restarted(stored: StoredTask) -> StoredTask:
    return replace(stored, restarts=stored.restarts + 1, version=stored.version + 1)


def ended(
    stored: StoredTask, ending: Ending, usage: Usage, progress: Content | None = None
) -> StoredTask:
    """A task that pauses keeps its last progress as its result so far."""
    result = None
    match ending:
        case Content():
            following, result = moved(stored, TaskState.TASK_STATE_COMPLETED), ending
        case Failed():
            state = TaskState.TASK_STATE_REJECTED if ending.refused else TaskState.TASK_STATE_FAILED
            state = TaskState.TASK_STATE_CANCELED if ending.canceled else state
            following, result = moved(stored, state, Content(ending.reason)), ending.content
        case InputRequired():
            asking = Content.of(ending.waiting, ending.waiting.prompt)
            following = moved(stored, _paused_state(ending.waiting), asking)
            result = Content(data=progress.data, files=progress.files) if progress else None
        case UsageError():
            following = moved(stored, TaskState.TASK_STATE_REJECTED, Content(str(ending)))
        case _:
            following = moved(stored, TaskState.TASK_STATE_FAILED, Content(str(ending)))
    _keep(following.task, result)
    if usage.tokens or usage.usd:
        following.task.metadata.update(usage.model_dump())
    return following


def canceled(stored: StoredTask, result: Content | None) -> StoredTask:
    following = moved(stored, TaskState.TASK_STATE_CANCELED)
    if result:
        following.task.ClearField("artifacts")
        _keep(following.task, result)
    return following


def _keep(task: Task, result: Content | None) -> None:
    if result and (parts := result.to_parts()):
        task.artifacts.append(Artifact(artifact_id="result", name="result", parts=parts))


def moved(stored: StoredTask, state: TaskState, status: Content | None = None) -> StoredTask:
    task = Task()
    task.CopyFrom(stored.task)
    task.status.Clear()
    task.status.state = state
    task.status.timestamp.GetCurrentTime()
    if status:
        task.status.message.CopyFrom(new_message(status, Role.ROLE_AGENT, task.id, task.context_id))
    return replace(stored, task=task, version=stored.version + 1, owner=None, progress=None)


def _paused_state(waiting: Waiting) -> TaskState:
    if waiting.needs_authorization:
        return TaskState.TASK_STATE_AUTH_REQUIRED
    return TaskState.TASK_STATE_INPUT_REQUIRED


def _append(task: Task, message: Message) -> None:
    try:
        task.history.append(message)
    except DecodeError:
        raise UsageError(f"The message's data {TOO_DEEP}") from None
    task.history[-1].task_id = task.id
    task.history[-1].context_id = task.context_id


def _answers_in(content: Content, task: Task, verifier: Verifier) -> Answers:
    waiting = waiting_of(task)
    offered = (content.read(Answers) or Answers()).receipts
    receipts = {
        request.hash: offered[request.hash]
        for request in waiting.approvals
        if verifier.decision(offered.get(request.hash, ""), request)
    }
    if receipts:
        return Answers(receipts=receipts)
    if not waiting.questions:
        raise UsageError(
            "This task waits for an approval, and message text never approves. "
            f"Run `reach approvals approve {waiting.approvals[0].id}`, or reject it."
        )
    if not content.text.strip():
        raise UsageError("The answer is empty. Send it as a text part.")
    return Answers(texts={waiting.questions[0].key: content.text.strip()})
