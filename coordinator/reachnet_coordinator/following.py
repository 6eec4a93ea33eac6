"""Follow-ups: which worker "refund it" is for, and which of the user's scenes that worker gets."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

from reachnet.a2a.cards import is_worker
from reachnet.a2a.content import Content
from reachnet.contracts.action import ActionRequest, Scene
from reachnet.contracts.memory import Memory, Recall
from reachnet.memory.nodes import MemoryNodes
from reachnet.nodes.context import CallContext
from reachnet.routing.candidate import Candidate
from reachnet.routing.courtesy import is_small_talk
from reachnet.routing.naming import named_skill, speaks_of
from reachnet.routing.router import Router
from reachnet.routing.rules import matching_rules, triggered
from reachnet.routing.signs import names_value
from reachnet.runtime import Runtime
from reachnet.text.fragments import asks_to_repeat, is_terse
from reachnet.text.mood import asks_how_it_stands, mood_of
from reachnet.text.pointers import pointers_in
from reachnet.text.references import (
    are_alike,
    codes_in,
    may_follow_up,
    names_kind,
    noun_of,
    numbers_and_codes_in,
    only_looks_again,
    only_names_another,
    points_at,
    refers_back,
    spelled_out,
)
from reachnet_coordinator.journal import Goal
from reachnet_coordinator.loose_ends import LooseEnds
from reachnet_coordinator.offers import offer_of, skills_of
from reachnet_coordinator.registry import KnownAgent, Registry

_IN_VIEW = 20
_ANY_LENGTH = 10**6


class FollowUps:
    def __init__(self, runtime: Runtime, memory: MemoryNodes, registry: Registry) -> None:
        self._registry = registry
        self._memory = memory
        self._loose_ends = LooseEnds(runtime.database)
        self._grants = runtime.settings.memory.grants
        self._rules = runtime.settings.routing.rules
        self._router = Router(runtime)
        self._has_default_sources = bool(runtime.settings.docs)

    async def worker_for(
        self, goal: Goal, agents: Sequence[KnownAgent], context: CallContext
    ) -> str | None:
        """None when the goal is no follow-up, and is to be planned like any other."""
        workers = {agent.name: skills_of(agent) for agent in agents if _is_worker(agent)}
        has_documents = goal.has_documents or self._has_default_sources
        if not workers or not may_follow_up(goal.text):
            return None
        everyone = [Candidate(name=agent.name, description="") for agent in agents]
        if matching_rules(goal.text, self._rules, everyone):
            return None
        memories = await self._in_view(goal, context)
        scenes = [scene for scene in _scenes(memories) if scene.agent in workers]
        if not scenes:
            return None
        # "The order" is the last order, whatever else has been spoken of since.
        scenes.sort(
            key=lambda s: not any(names_kind(goal.text, noun_of(n)) for n, _ in _identifiers(s))
        )
        noun = next((noun_of(n) for s in scenes for t in s.subjects for n in t.identifiers), "")
        by_recency = list(dict.fromkeys([*(scene.agent for scene in scenes), *workers]))
        is_aimed = points_at(goal.text, noun) or bool(pointers_in(goal.text, noun))
        mood = mood_of(goal.text)
        # After a report, "make it shorter" and "can I cancel it?" are about that report.
        latest = next((m for m in memories if m.goal or any(_scenes([m]))), memories[0])
        # A request that a worker turned down leaves no scene either, and is no report.
        is_after_report = not any(_scenes([latest])) and workers.keys().isdisjoint(latest.agents)
        if mood == "inquiry" and not is_aimed:
            is_one_case = asks_how_it_stands(goal.text)
            if is_one_case and speaks_of(goal.text, workers[by_recency[0]], ""):
                return by_recency[0]
            if has_documents and not (is_one_case or only_looks_again(goal.text)):
                return None
        named = [name for name in by_recency if triggered(goal.text, workers[name])]
        named += [name for name in by_recency if named_skill(goal.text, workers[name], noun)]
        is_on_last = mood == "inquiry" and is_aimed
        is_on_last &= speaks_of(goal.text, workers[by_recency[0]], noun)
        is_on_last |= not is_after_report and _only_checks_up(goal.text, is_aimed, workers.values())
        if is_on_last:
            named.append(by_recency[0])
        if named or is_after_report:
            return next(iter(named), None)
        offers = [
            offer_of(agent).model_copy(update={"triggers": []}) for agent in agents if agent.acts
        ]
        # With documents to answer from, a goal that points at nothing may well be for them.
        text = spelled_out(goal.text, noun) if is_aimed or not has_documents else goal.text
        route = await self._router.route(text, offers, context, "route:follow-up")
        is_fragment = not has_documents and is_terse(goal.text) and not is_small_talk(goal.text)
        is_left_over = route.node is None and (is_aimed or is_fragment)
        if (by_recency[0] in route.rivals and route.node) or is_left_over:
            return by_recency[0]
        return route.node

    async def is_aimed(self, goal: Goal, context: CallContext) -> bool:
        """Whether the goal points at a worker's thing, with no report since that it may mean."""
        memories = [m for m in await self._in_view(goal, context) if m.goal or any(_scenes([m]))]
        names = (name for scene in _scenes(memories[:1]) for name, _ in _identifiers(scene))
        return any(points_at(goal.text, noun_of(name)) for name in names)

    async def with_scenes(
        self, content: Content, goal: Goal, name: str, context: CallContext
    ) -> Content:
        """Messages are stored, so one that names its own subject carries none."""
        agent = self._registry.known.get(name)
        text = content.text
        leans_on_last = refers_back(text) or only_names_another(text) or asks_to_repeat(text)
        names_subject = codes_in(text) and not leans_on_last
        if not (agent and _is_worker(agent)) or names_subject:
            return content
        owners = {name, *self._grants.get(name, ())}
        if not (scenes := shown(await self._in_view(goal, context), owners, text)):
            return content
        request = content.read(ActionRequest) or ActionRequest()
        request = request.model_copy(update={"recalled": scenes})
        return replace(content, data=request.model_dump(mode="json"))

    async def _in_view(self, goal: Goal, context: CallContext) -> list[Memory]:
        """Those of the goal's own conversation if it has any, or else the user's latest."""
        for conversation in dict.fromkeys([goal.conversation, ""]):
            recall = Recall(
                tiers=["scene"], conversation=conversation, limit=_IN_VIEW, characters=_ANY_LENGTH
            )
            kept, known = await self._memory.recall(recall, context), self._registry.known
            if memories := await self._loose_ends.among(kept, goal, conversation, known):
                return memories
        return []


def shown(memories: Sequence[Memory], owners: Collection[str], request: str) -> list[Scene]:
    """What these agents learned, newest first.

    If the user has since spoken to anyone else of another order, or of any other thing that "it"
    may be, the scene's own is marked as doubtful. The worker then asks, without learning what was
    said there.
    """
    scenes: list[Scene] = []
    mentioned: list[str] = []
    subjects: list[str] = []
    for memory in memories:
        own = [scene for scene in _scenes([memory]) if scene.agent in owners]
        scenes += [_doubted(scene, mentioned, subjects, request) for scene in own]
        if memory.scene and not own:
            subjects += [value for s in memory.scene.learned for _, value in _identifiers(s)]
            mentioned += numbers_and_codes_in(memory.scene.request)
    return scenes


def _only_checks_up(text: str, is_aimed: bool, workers: Iterable[Sequence[Candidate]]) -> bool:
    """As "where is it?" and 改好了吗 do, which are too short for the classifier."""
    is_asked = asks_how_it_stands(text) or (is_aimed and mood_of(text) == "inquiry")
    has_value = any(names_value(skill, text) for skills in workers for skill in skills)
    return only_looks_again(text) or (is_asked and is_terse(text) and not has_value)


def _doubted(scene: Scene, mentioned: list[str], subjects: list[str], request: str) -> Scene:
    def is_overtaken(name: str, value: str) -> bool:
        others = [code for code in mentioned + subjects if code.casefold() != value.casefold()]
        is_vague = not names_kind(request, noun_of(name))
        return any(are_alike(code, value) or (is_vague and code in subjects) for code in others)

    overtaken = [name for name, value in _identifiers(scene) if is_overtaken(name, value)]
    return scene.model_copy(update={"unsaid": [*scene.unsaid, *overtaken]})


def _identifiers(scene: Scene) -> Iterator[tuple[str, str]]:
    for subject in scene.subjects:
        yield from ((name, text.strip('"')) for name, text in subject.identifiers.items())


def _scenes(memories: Sequence[Memory]) -> Iterator[Scene]:
    for memory in memories:
        for scene in reversed(memory.scene.learned) if memory.scene else ():
            yield scene.model_copy(update={"id": memory.id})


def _is_worker(agent: KnownAgent) -> bool:
    """A third party is never one, whatever its card says."""
    return agent.local and is_worker(agent.card)
