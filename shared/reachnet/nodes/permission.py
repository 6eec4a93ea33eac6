"""Whether a call may run now: its scopes, and a person's yes where one is needed."""

import itertools
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from reachnet.contracts.asking import ApprovalRequest, Waiting
from reachnet.contracts.base import canonical_json
from reachnet.errors import InDoubt, InputRequired, NodeError, PermissionNeeded
from reachnet.identity.signing import Verifier
from reachnet.nodes.pockets import Pocket, Pockets
from reachnet.nodes.recording import Recording
from reachnet.nodes.runner import Runner
from reachnet.text.messages import message_for


class Permission:
    def __init__(self, agent: str, pockets: Pockets, verifier: Verifier) -> None:
        self.scopes: set[str] = set()
        self._agent = agent
        self._pockets = pockets
        self._verifier = verifier

    @asynccontextmanager
    async def to_run(
        self, runner: Runner, recording: Recording, pocket: Pocket
    ) -> AsyncIterator[None]:
        """Held while the call runs, since a node may find out only then that it must ask."""
        call, context = recording.call, recording.running.context
        try:
            if missing := sorted(set(runner.definition.auth_scopes) - self.scopes):
                raise PermissionNeeded(f"{self._agent} lacks the scope {', '.join(missing)}.")
            if runner.definition.dangerous:
                sealed = await runner.seal(call.arguments, recording.running)
                recording.call = call.model_copy(update={"arguments": sealed})
            if runner.definition.dangerous or pocket.attempts or pocket.doubt.attempts:
                self._require_approval(recording, pocket, pocket.attempts)
            yield
        except InputRequired:
            # The node paused of its own accord, so the attempt is not in doubt.
            await self._take_back(recording, pocket)
            raise
        except InDoubt:
            # The pocket stays as a crash would have left it.
            self._require_approval(recording, pocket, pocket.attempts + 1)
            raise
        except PermissionNeeded as needed:
            # Nothing ran, so the attempt is not in doubt and its approval still stands.
            await self._take_back(recording, pocket)
            # An answer grants nothing. It only has the call tried again.
            keys = (f"{call.id}:permission:{number}" for number in itertools.count())
            unanswered = next(key for key in keys if key not in context.answers.texts)
            cause = message_for(context.language, str(needed)).text
            context.ask(unanswered, context.say("permission", node=call.node, cause=cause))
            raise

    async def _take_back(self, recording: Recording, pocket: Pocket) -> None:
        """Only this run's own attempt, since another replica may have begun one meanwhile."""
        task, begun = recording.running.context.task, pocket.attempts + bool(recording.began)
        await self._pockets.recount(task, recording.call.id, begun, pocket.attempts)

    def _require_approval(self, recording: Recording, pocket: Pocket, attempt: int) -> None:
        call, context = recording.call, recording.running.context
        request = ApprovalRequest(
            agent=self._agent,
            task=context.task,
            call=call.id,
            node=call.node,
            arguments=canonical_json(call.arguments),
            attempt=attempt,
            language=context.language,
        )
        request = pocket.doubt.applied_to(request)
        receipt = context.answers.receipts.get(request.hash, "")
        decision = self._verifier.decision(receipt, request)
        recording.approval(request.id, decision or "asked")
        if decision is None:
            raise InputRequired(Waiting(approvals=[request]))
        if decision != "approved":
            key = f"{decision}_again" if request.attempt else decision
            raise NodeError("rejected", context.say(key, node=call.node))
