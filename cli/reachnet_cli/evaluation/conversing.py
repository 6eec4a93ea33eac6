"""Plays end-to-end cases: each is a new user's conversation with a real network."""

import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from uuid import uuid4

from a2a.types import Role, Task

from reachnet.a2a.content import Content
from reachnet.a2a.peer import Peer
from reachnet.a2a.tasks import is_paused, new_message, result_of, waiting_of
from reachnet.api.events import goal_result
from reachnet.contracts.collection import DEFAULT_COLLECTION
from reachnet.contracts.goal import GoalRequest, spent_on
from reachnet.contracts.memory import Feedback
from reachnet.identity.terms import IssuedToken, TokenRequest
from reachnet.nodes.rehearsal import RecordedCall
from reachnet.sources.choosing import collections_at
from reachnet.stamp import without_stamp
from reachnet_cli.attending import answer, decide, resumed
from reachnet_cli.connection import Connection
from reachnet_cli.evaluation.cases import AGENT_PREFIX, Turn
from reachnet_cli.evaluation.observation import Observation, fingerprint_of
from reachnet_cli.evaluation.players import Play
from reachnet_cli.evaluation.scratch import Scratch
from reachnet_cli.evaluation.suites import Entry, Subject
from reachnet_cli.launcher.leasing import leased

_STAGE = [sys.executable, "-P", "-m", "reachnet_cli.evaluation.stage"]


@asynccontextmanager
async def goal_player(scratch: Scratch, subject: Subject) -> AsyncIterator["GoalPlayer"]:
    program = [*_STAGE, str(scratch.settings_file), *map(str, subject.agents)]
    with leased(scratch.home, program) as lease:
        lease.wait_until_ready()
        operator, user = Connection(scratch.home), Connection(scratch.home)
        try:
            yield GoalPlayer(scratch, operator, user)
        finally:
            await operator.client.close()
            await user.client.close()


class GoalPlayer:
    def __init__(self, scratch: Scratch, operator: Connection, user: Connection) -> None:
        self._scratch = scratch
        self._operator = operator
        self._user = user

    def nodes(self) -> set[str]:
        agents = (AGENT_PREFIX + name for name in self._scratch.home.addresses())
        return self._scratch.rehearsal.nodes().union(agents)

    @asynccontextmanager
    async def case(self, entry: Entry) -> AsyncIterator[Play]:
        collections = [
            (await self._operator.operate("POST", "/collections", dict[str, str], each))["id"]
            for each in collections_at(entry.docs, self._scratch.settings.docs.named)
        ]
        # Memory and caches are kept by user, so no case learns from another.
        terms = TokenRequest(
            user=f"case-{uuid4().hex[:12]}",
            scopes=["submit", "approve"],
            collections=collections or [DEFAULT_COLLECTION],
        )
        issued = await self._operator.operate("POST", "/tokens", IssuedToken, terms)
        self._user.present(issued.token)
        yield _Conversation(self._scratch, self._user, await self._user.local(), collections).play


class _Conversation:
    def __init__(
        self, scratch: Scratch, user: Connection, coordinator: Peer, collections: list[str]
    ) -> None:
        self._scratch = scratch
        self._user = user
        self._coordinator = coordinator
        self._collections = collections
        self._last: Task | None = None

    async def play(self, turn: Turn) -> Observation:
        self._scratch.prepare(turn)
        task, approvals = await self._say(turn), []
        while pending := waiting_of(task := await self._follow(task)).approvals:
            approvals.append(node := pending[0].node)
            decision = await decide(
                self._user, pending[0].id, "rejected" if node in turn.reject else "approved"
            )
            task = await resumed(self._user, self._coordinator, decision)
        seen = _observed(task, self._scratch.rehearsal.calls(), approvals, self._tokens_so_far())
        self._last = task
        if turn.feedback:
            path = f"/goals/{task.id}/feedback"
            await self._user.operate("POST", path, object, Feedback(text=turn.feedback))
        return seen

    async def _say(self, turn: Turn) -> Task:
        if self._last and is_paused(self._last):
            return await answer(self._user, self._coordinator, self._last.id, turn.input)
        request = GoalRequest(collections=self._collections, formats=turn.formats)
        context = self._last.context_id if self._last else ""
        message = new_message(Content.of(request, turn.input), Role.ROLE_USER, context=context)
        return await self._user.client.send(self._coordinator, message)

    async def _follow(self, task: Task) -> Task:
        return await self._user.client.follow(self._coordinator, task)

    def _tokens_so_far(self) -> int:
        """Those that an earlier turn has already counted for the goal that this one continues."""
        last = self._last
        return spent_on(goal_result(last).steps).tokens if last and is_paused(last) else 0


def _observed(
    task: Task, calls: list[RecordedCall], approvals: list[str], counted: int
) -> Observation:
    result, now = goal_result(task), time.monotonic()
    report, files = result.report, [file.name for file in result_of(task).files]
    # A dispatch that waits for an answer has not ended, so the call path has not noted it.
    waiting = [
        RecordedCall(node=AGENT_PREFIX + step.agent, is_skill=False, began=now, ended=now)
        for step in result.steps
        if step.state == "input_required"
    ]
    reason = waiting_of(task).prompt or result.reason
    said = [without_stamp(report.markdown).strip() if report else "", reason]
    sentences = report.sentences if report else []
    return Observation(
        state=result.state,
        text="\n\n".join(filter(None, said)),
        value=result.model_dump(mode="json"),
        reason=reason,
        calls=calls + waiting,
        approvals=approvals,
        sources=[citation.source for sentence in sentences for citation in sentence.citations],
        files=files,
        fingerprint=fingerprint_of(result, files),
        tokens=spent_on(result.steps).tokens - counted,
    )
