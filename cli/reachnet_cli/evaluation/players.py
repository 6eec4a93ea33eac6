"""Plays the turns of node and routing cases, in this process."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing
from functools import partial
from uuid import uuid4

from reachnet.api.local import LocalNodes
from reachnet.contracts.asking import ApprovalRequest
from reachnet.contracts.base import canonical_json
from reachnet.errors import NodeError
from reachnet.identity.caller import Caller
from reachnet.models.chat import ChatModel
from reachnet.nodes.context import CallContext, Meter
from reachnet.nodes.definition import NodeDefinition
from reachnet.nodes.rehearsal import RecordedCall
from reachnet.routing.candidate import Candidate
from reachnet.routing.picker import ModelPicker
from reachnet.routing.router import Router
from reachnet.runtime import Runtime
from reachnet.skills.equipment import Equipment
from reachnet.skills.loading import load_skills, read_definitions
from reachnet.skills.scanning import find_skills
from reachnet_cli.evaluation.cases import Turn
from reachnet_cli.evaluation.observation import Observation
from reachnet_cli.evaluation.scratch import Scratch
from reachnet_cli.evaluation.suites import Entry, Subject

Play = Callable[[Turn], Awaitable[Observation]]


class NodePlayer:
    def __init__(self, scratch: Scratch, subject: Subject) -> None:
        self._scratch = scratch
        self._skills = subject.skills
        self._equipment = Equipment.read(subject.agents[0]) if subject.agents else None

    def nodes(self) -> set[str]:
        return self._scratch.rehearsal.nodes()

    @asynccontextmanager
    async def case(self, entry: Entry) -> AsyncIterator[Play]:
        """The turns of one case share a cache, and no two cases do."""
        asked: list[str] = []
        refused: list[str] = []

        def approve(request: ApprovalRequest) -> bool:
            asked.append(request.node)
            return request.node not in refused

        async def play(turn: Turn) -> Observation:
            asked.clear()
            refused[:] = turn.reject
            self._scratch.prepare(turn)
            try:
                value = await local.call(turn.node, turn.arguments)
                state, text, reason = "completed", canonical_json(value), ""
            except NodeError as error:
                value = {"code": error.code, "message": str(error)}
                state, text, reason = "failed", str(error), str(error)
            return Observation(
                state, text, value, reason, self._scratch.rehearsal.calls(), asked[:]
            )

        async with self._granted(approve, {turn.node for turn in entry.case.all_turns}) as local:
            yield play

    def _granted(self, approve: Callable[[ApprovalRequest], bool], called: set[str]) -> LocalNodes:
        home, profile = self._scratch.home, self._scratch.settings.profile
        if self._equipment:
            nodes, local = self._equipment.nodes(home, profile), LocalNodes(approve=approve)
            local.grant(nodes, self._equipment.file)
            return local
        assert self._skills
        # With no agent there are no scopes, which is a fault only in a skill that is called.
        skills = find_skills(self._skills)
        usable = (s for s in skills if s.manifest.name in called or not s.manifest.security.scopes)
        load = partial(load_skills, scopes={}, base=self._skills, allowed_domains=(), home=home)
        nodes = [node for skill in usable for node in load(skill.file.parent, profile=profile)]
        return LocalNodes(nodes, approve=approve)


class RoutingPlayer:
    """Routes among skills as `reach route` does."""

    def __init__(self, scratch: Scratch, subject: Subject) -> None:
        self._scratch = scratch
        self._name, self._model = "route", None
        if subject.skills:
            self._definitions = read_definitions(subject.skills)
        else:
            equipment = Equipment.read(subject.agents[0])
            self._definitions = _definitions_of(equipment)
            self._name, self._model = equipment.file.agent.name, equipment.file.agent.model

    def nodes(self) -> set[str]:
        return {definition.id for definition in self._definitions}

    @asynccontextmanager
    async def case(self, _: Entry) -> AsyncIterator[Play]:
        settings = self._scratch.settings
        offers = [Candidate.of(each) for each in self._definitions if each.visibility == "public"]

        async def play(turn: Turn) -> Observation:
            context = CallContext(uuid4().hex, Caller(), Meter(settings.limits.budget))
            route = await router.route(turn.input, offers, context, "route")
            return Observation(
                "completed",
                text=f"{route.node or 'nothing'} ({route.confidence:.2f}, by {route.by})",
                value=route.model_dump(mode="json"),
                calls=[RecordedCall(node=route.node)] if route.node else [],
                tokens=context.meter.spent.tokens,
            )

        with closing(Runtime(self._name, self._scratch.home, settings)) as runtime:
            chat = ChatModel.configured(runtime, self._model)
            router = Router(runtime, settings.routing.rules, ModelPicker(chat) if chat else None)
            yield play


def _definitions_of(equipment: Equipment) -> list[NodeDefinition]:
    skills = read_definitions(equipment.folder) if equipment.folder.exists() else []
    skills += [skill.manifest.definition() for skill in equipment.built_in()]
    return [*skills, *(tool for tools in equipment.tools.values() for tool in tools)]
