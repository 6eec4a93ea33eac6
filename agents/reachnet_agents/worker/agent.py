"""A worker: an agent made from an `agent.toml` and a folder of skills."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import partial
from pathlib import Path

from starlette.routing import BaseRoute

from reachnet.a2a.agent import Agent, Assignment, Failed, Service
from reachnet.a2a.client import AgentClient
from reachnet.a2a.content import Content
from reachnet.channels.node import channel_nodes
from reachnet.contracts.action import ActionRequest, ActionResult, Scene
from reachnet.errors import InputRequired, StoreError, UsageError
from reachnet.home import Home
from reachnet.models.chat import ChatModel
from reachnet.nodes.context import CallContext
from reachnet.routing.picker import ModelPicker
from reachnet.runtime import Runtime
from reachnet.settings import load_settings
from reachnet_agents.worker.announcing import announce
from reachnet_agents.worker.arguments.shapes import ASKED_ON
from reachnet_agents.worker.asking import Interview
from reachnet_agents.worker.attempt import Attempt
from reachnet_agents.worker.blueprint import Blueprint
from reachnet_agents.worker.conversations import Conversations
from reachnet_agents.worker.history import WorkingMeter, read_history
from reachnet_agents.worker.library import Library
from reachnet_agents.worker.overflow import whole_results
from reachnet_agents.worker.pointing import with_things_named
from reachnet_agents.worker.recollection import Recollection
from reachnet_agents.worker.repertoire import Repertoire
from reachnet_agents.worker.routing import ROUTE_NODE, PocketedRouter
from reachnet_agents.worker.subjects import Said, scene_of
from reachnet_agents.worker.summary import step_of, summarize
from reachnet_agents.worker.wording import Wording
from reachnet_agents.worker.working import TaskState, WorkingMemory


def load(path: Path) -> Service:
    """Raises `ConfigurationError` now for what is wrong with the file or its skills."""
    blueprint = Blueprint.read(path)
    blueprint.build(Home.locate(), load_settings(), AgentClient())
    return Service(blueprint.file.agent.name, partial(Worker, blueprint=blueprint))


class Worker(Agent):
    accepts = ActionRequest
    returns = ActionResult

    def __init__(self, runtime: Runtime, blueprint: Blueprint) -> None:
        super().__init__(runtime)
        self._file = file = blueprint.file
        self._client = AgentClient()
        self._nodes, self._repertoire = blueprint.build(
            runtime.home, runtime.settings, self._client
        )
        self._channels = channel_nodes(file.channels, runtime)
        self._nodes += self._channels.values()
        runtime.executor.grant(self._nodes, file.scopes, file.security.max_args_depth)
        self._chat = ChatModel.configured(runtime, file.agent.model)
        picker = ModelPicker(self._chat) if self._chat else None
        self._router = PocketedRouter(runtime, self._repertoire, picker)
        self._working = WorkingMemory(runtime)
        self._conversations = Conversations(runtime.database, file.memory.scene_max_records)
        self.library = Library(runtime, self._repertoire, self._offer)
        self.card = self._repertoire.card()
        self._announcing: asyncio.Task[None] | None = None

    def routes(self) -> Sequence[BaseRoute]:
        return self.library.routes()

    async def start(self) -> None:
        await self.library.current()
        name, table = self.runtime.name, self._file.coordination
        self._announcing = asyncio.create_task(
            announce(name, table, self.runtime.home, self._client)
        )

    async def refresh_card(self) -> None:
        with suppress(StoreError, TimeoutError):  # The last one will do during an outage.
            await asyncio.wait_for(self.library.current(), 1)

    async def stop(self) -> None:
        if self._announcing:
            self._announcing.cancel()
        await self._client.close()
        for node in self._nodes:
            await node.close()

    async def cancel(self, task: str, user: str) -> None:
        await self._working.release(task)

    async def handle(self, assignment: Assignment) -> Content | Failed:
        try:
            reply = await self._serve(assignment)
        except InputRequired:
            raise
        except Exception:
            await self._working.release(assignment.context.task)
            raise
        await self._working.release(assignment.context.task)
        return reply

    async def _serve(self, assignment: Assignment) -> Content | Failed:
        text = assignment.content.text.strip()
        request = assignment.content.read(ActionRequest) or ActionRequest()
        limits, wording = self.runtime.settings.limits, Wording(text)
        if len(text) > limits.goal_characters:
            raise UsageError(wording.say("too_long", limit=limits.goal_characters))
        state = await self._state(assignment, request)
        context = await self._own_context(assignment.context, wording)
        repertoire = self.library.repertoire(state.procedures)
        ASKED_ON.set(date.fromtimestamp(state.began))
        recollection = with_things_named(Recollection(text, state.scenes, state.began))
        interview = Interview(context, wording)
        attempt = Attempt(self.runtime, repertoire, request, recollection, interview, context)
        try:
            outcome = await attempt.make(self._router, self._chat, self._file.memory.working_window)
        except (UsageError, InputRequired):
            await self._remember(scene_of([], Said(recollection.request), repertoire), assignment)
            raise
        shown = [result for result in outcome.results if result.call.node != ROUTE_NODE]
        steps = [
            step_of(result, result.call.node not in repertoire.nodes, limits.digest_characters)
            for result in shown
        ]
        files = list(whole_results(shown, repertoire.nodes, limits.digest_characters))
        scene = scene_of(outcome.results, attempt.said(outcome), repertoire)
        result = summarize(outcome, steps, wording, repertoire.nodes, [f.name for f in files])
        deliveries = [
            await channel.receipt(each, context.task)
            for each in outcome.results
            if (channel := self._channels.get(each.call.node))
        ]
        remembered = await self._remember(scene, assignment)
        result = result.model_copy(update={"scene": remembered, "deliveries": deliveries})
        content = Content.of(result, result.summary, files)
        return Failed(outcome.failure, content) if outcome.failure else content

    async def _state(self, assignment: Assignment, request: ActionRequest) -> TaskState:
        context, scenes = assignment.context, request.recalled
        if not scenes and _is_in_conversation(assignment):
            user = context.caller.user
            scenes = await self._conversations.scenes(user, assignment.conversation, context.task)
        state = TaskState(
            began=time.time(),
            scenes=scenes[: self._file.memory.scene_max_records],
            procedures=await self.library.current(),
        )
        return await self._working.hold(state, context)

    async def _remember(self, scene: Scene, assignment: Assignment) -> Scene | None:
        if not (scene.subjects or scene.unsaid):
            return None
        context = assignment.context
        stamp = {"id": context.task, "agent": self.runtime.name, "at": time.time()}
        scene = scene.model_copy(update=stamp)
        if _is_in_conversation(assignment):
            await self._conversations.keep(context.caller.user, assignment.conversation, scene)
        return scene

    async def _own_context(self, context: CallContext, wording: Wording) -> CallContext:
        used = (await read_history(self.runtime.pockets, context.task)).seconds
        meter = WorkingMeter(context.meter, self._file.agent.timeout_seconds, used, wording)
        return replace(context, meter=meter, language=wording.language)

    def _offer(self, repertoire: Repertoire) -> None:
        self.card = repertoire.card()
        self.runtime.home.renew_claim(self.runtime.name)


def _is_in_conversation(assignment: Assignment) -> bool:
    """A goal's scenes are the coordinator's alone, so that forgetting them leaves no copy."""
    return bool(assignment.conversation) and assignment.context.caller.grant is None
