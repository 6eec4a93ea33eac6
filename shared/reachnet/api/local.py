"""Calls nodes inside the caller's own process, on the path that every call takes."""

import inspect
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self
from uuid import uuid4

from pydantic import JsonValue

from reachnet.audit.log import AuditLog
from reachnet.audit.reading import LOCAL_NODES
from reachnet.contracts.asking import Answers, ApprovalRequest, Decision
from reachnet.errors import ConfigurationError, InputRequired, NodeError
from reachnet.home import Home
from reachnet.identity.caller import Caller
from reachnet.identity.signing import Signer, Verifier
from reachnet.nodes.context import CallContext, Meter
from reachnet.nodes.definition import Node, NodeDefinition
from reachnet.nodes.executor import Executor
from reachnet.nodes.pockets import Pockets
from reachnet.nodes.rehearsal import Rehearsal
from reachnet.nodes.result import PlannedCall
from reachnet.settings import load_settings
from reachnet.skills.agentfile import AgentFile
from reachnet.skills.equipment import Equipment
from reachnet.store.database import Database

Approver = Callable[[ApprovalRequest], bool | Awaitable[bool]]


class LocalNodes:
    """These nodes, and those that a worker's `agent_file` grants. No network need run.

    A dangerous call runs only if `approve` returns `True` for it.
    """

    def __init__(
        self,
        nodes: Sequence[Node] = (),
        *,
        agent_file: str | Path | None = None,
        approve: Approver | None = None,
    ) -> None:
        home, settings = Home.locate(), load_settings()
        equipment = Equipment.read(Path(agent_file)) if agent_file else None
        granted = equipment.nodes(home, settings.profile) if equipment else []
        names = [node.definition.id for node in (*nodes, *granted)]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ConfigurationError(f"{repeated[0]!r} names more than one node. Rename one.")
        self._approve = approve
        self._home, self._budget = home, settings.limits.budget
        self._database = Database(home, LOCAL_NODES, busy_seconds=20)
        audit = AuditLog(self._database, LOCAL_NODES, home, settings.audit)
        pockets = Pockets(self._database)
        self._executor = Executor(LOCAL_NODES, audit, pockets, Verifier(home), Rehearsal.on(home))
        self._nodes = list(nodes)
        self._executor.grant(nodes)
        if equipment:
            self.grant(granted, equipment.file)

    def grant(self, nodes: Sequence[Node], file: AgentFile) -> None:
        """Add nodes that were loaded from an `agent.toml`, with its scopes and limits."""
        self._nodes += nodes
        self._executor.grant(nodes, file.scopes, file.security.max_args_depth)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        for node in self._nodes:
            await node.close()
        self._database.close()

    @property
    def definitions(self) -> dict[str, NodeDefinition]:
        """Each node's `description` and JSON Schemas, by id: what a framework needs of a tool."""
        return self._executor.definitions

    async def call(self, node: str, arguments: Mapping[str, JsonValue] | None = None) -> JsonValue:
        """The node's result. Raises `NodeError`, whose `code` says why there is none."""
        call = PlannedCall(id="call", node=node, arguments=dict(arguments or {}))
        context = CallContext(uuid4().hex, Caller(), Meter(self._budget))
        while True:
            try:
                return (await self._executor.call(call, context)).unwrap()
            except InputRequired as pause:
                if not pause.waiting.approvals:
                    # Nobody is there to answer, so a missing secret is a failure.
                    cause = pause.__context__ or pause
                    raise NodeError("denied", f"{node} cannot run: {cause}") from None
                request = pause.waiting.approvals[0]
            answers = Answers(receipts={request.hash: await self._receipt(request)})
            context = replace(context, answers=answers, meter=Meter(self._budget))

    async def _receipt(self, request: ApprovalRequest) -> str:
        if self._approve is None:
            message = f"{request.node} is dangerous, so it did not run. Pass approve= to decide."
            raise NodeError("rejected", message)
        answer = self._approve(request)
        approved = await answer if inspect.isawaitable(answer) else answer
        # Not any true value: the text "no" is one.
        decision: Decision = "approved" if approved is True else "rejected"
        return Signer(self._home).receipt(request, decision)
