"""Reads a message as a goal, which builds on the earlier goal of its conversation if it has one."""

import time
from dataclasses import dataclass

from a2a.types import Task
from sqlalchemy import bindparam, select

from reachnet.a2a.agent import Assignment
from reachnet.a2a.content import Content, File
from reachnet.a2a.serving.store import TaskRow, TaskStore
from reachnet.a2a.serving.transitions import context_opened_by
from reachnet.a2a.tasks import has_ended
from reachnet.api.events import goal_result
from reachnet.contracts.goal import Basis, GoalRequest, GoalResult
from reachnet.errors import UsageError
from reachnet.runtime import Runtime
from reachnet.standards.catalog import standards_of
from reachnet.store.tables import table_of
from reachnet_coordinator.journal import Goal
from reachnet_coordinator.resending import resending
from reachnet_coordinator.sequels import Sequel, inherit, sequel_of

_LOOKED_BACK = 10
_TASKS = table_of(TaskRow)
_OTHERS = (
    select(_TASKS.c.id)
    .where(
        _TASKS.c.context == bindparam("context"),
        _TASKS.c.user == bindparam("user"),
        _TASKS.c.id != bindparam("id"),
    )
    .order_by(_TASKS.c.updated.desc())
    .limit(_LOOKED_BACK)
)


@dataclass(frozen=True)
class Turn:
    goal: Goal
    said: str
    basis: Basis | None
    follows: str | None

    def dress(self, result: GoalResult) -> GoalResult:
        """The result under the caller's own words, with what it rests on."""
        memories = result.intent.memories if result.intent else []
        changes = {"goal": self.said, "basis": self.basis, "follows": self.follows}
        return result.model_copy(update=changes | {"memories": memories})


class Conversations:
    def __init__(self, runtime: Runtime) -> None:
        self._database = runtime.database
        self._tasks = TaskStore(runtime.database)
        self._limits = runtime.settings.limits

    async def read(self, assignment: Assignment) -> Turn:
        content, context = assignment.content, assignment.context
        caller, request = context.caller, content.read(GoalRequest) or GoalRequest()
        if request.send_only:
            sent = await self._tasks.load(request.follows, caller.user)
            goal = resending(sent.task if sent else None, request.to, context, self._limits.budget)
            return Turn(goal, goal.text, None, request.follows)
        said = self._checked((request.goal or content.text).strip())
        files, attached_to = content.files, context.task if content.files else ""
        names_documents = bool(request.collections or files or request.web)
        sequel, conversation = Sequel(said), assignment.conversation
        earlier = await self._earlier(request.follows, assignment)
        if earlier and (before := goal_result(earlier)).basis:
            sequel, conversation = await sequel_of(said, before), earlier.context_id
            request = inherit(request, before.basis.request, sequel, names_documents)
            if not names_documents:
                attached_to = before.basis.attached_to
                files = await self._attached(attached_to, caller.user)
        if not all(map(caller.may_read, request.collections)):
            raise UsageError("No collection has that id. Name one that your token may read.")
        standards_of(request.standards)
        goal = Goal(
            # A request's options have the same names in a goal.
            **{name: value for name, value in request if name in Goal.model_fields},
            id=context.task,
            text=self._checked(sequel.text),
            user=caller.user,
            conversation=conversation,
            form=sequel.form,
            case=sequel.case,
            files=files,
            default_collections=[*filter(caller.may_read, caller.default_collections)],
            inherits_documents=not names_documents and not sequel.is_report,
            budget=self._limits.budget,
            by_admin=caller.may("admin"),
            answers=context.answers,
        )
        if sequel.is_report:
            goal = goal.model_copy(update={"report_only": True})
        basis = Basis(
            request=request, form=sequel.form, attached_to=attached_to, heard_at=time.time()
        )
        return Turn(goal, said, basis, earlier.id if earlier else None)

    def _checked(self, text: str) -> str:
        if not text:
            raise UsageError("The goal is empty. Say what you want in a text part.")
        if len(text) > self._limits.goal_characters:
            raise UsageError(
                f"The goal is over the limit of {self._limits.goal_characters:,} characters. "
                "Shorten it, and give long material as documents."
            )
        return text

    async def _earlier(self, follows: str, assignment: Assignment) -> Task | None:
        user = assignment.context.caller.user
        if follows:
            if not (stored := await self._tasks.load(follows, user)):
                raise UsageError("No goal has the id to follow. `reach goals list` shows yours.")
            if not _can_be_followed(stored.task):
                raise UsageError("That goal has no result to follow. Wait for it, or start afresh.")
            return stored.task
        if assignment.conversation == context_opened_by(assignment.context.task):
            return None
        key = {"context": assignment.conversation, "user": user, "id": assignment.context.task}
        for task in await self._database.run(lambda db: db.scalars(_OTHERS, key).all()):
            if (stored := await self._tasks.load(task, user)) and _can_be_followed(stored.task):
                return stored.task
        return None

    async def _attached(self, task: str, user: str) -> list[File]:
        stored = await self._tasks.load(task, user) if task else None
        return Content.from_parts(stored.task.history[0].parts).files if stored else []


def _can_be_followed(task: Task) -> bool:
    result = goal_result(task)
    is_abandoned = result.state == "canceled" and not result.report
    return has_ended(task) and not is_abandoned and bool(result.basis and result.intent)
