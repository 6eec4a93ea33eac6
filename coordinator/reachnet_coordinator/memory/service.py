"""What a user may do with their own memory, for the routes and any other front end."""

import logging

from reachnet.a2a.serving.guarded import Missing
from reachnet.a2a.serving.store import TaskStore
from reachnet.a2a.tasks import has_ended, result_of
from reachnet.api.events import goal_result
from reachnet.contracts.goal import GoalResult
from reachnet.contracts.memory import Lesson, Memory, Recall, Status, Tier
from reachnet.errors import ReachError, UsageError
from reachnet.identity.caller import Caller
from reachnet.memory.footprints import PHRASES, footprint_of, with_rules
from reachnet.memory.nodes import MemoryNodes
from reachnet.memory.preferring import Rules, rules_in, with_replacements
from reachnet.memory.scenes import scene_of
from reachnet.memory.store import MemoryStore
from reachnet.memory.wishes import read_remark
from reachnet.nodes.context import CallContext, Meter
from reachnet.reports.formats import MANIFEST_SUFFIX
from reachnet.runtime import Runtime
from reachnet.text.phrasebook import spoken_language
from reachnet_coordinator.memory.traces import Traces

LONGEST_FEEDBACK = 2_000

_RULES = Recall(rules_only=True, limit=500, characters=500_000)
_log = logging.getLogger(__name__)


class Memories:
    def __init__(self, runtime: Runtime) -> None:
        self.store = MemoryStore(runtime.home)
        self.nodes = MemoryNodes(runtime, self.store)
        self.traces = Traces(runtime)
        self._runtime = runtime
        self._tasks = TaskStore(runtime.database)
        self._min_confidence = runtime.settings.memory.min_confidence

    async def rules(self, context: CallContext) -> Rules:
        return rules_in(await self.nodes.recall(_RULES, context), self._min_confidence)

    async def keep_scene(self, result: GoalResult, conversation: str, context: CallContext) -> None:
        # After an action that failed, "it" must not fall back to an older goal's order.
        has_acted = bool(result.plan and result.plan.of_kind("act"))
        if result.state == "completed" or has_acted:
            try:
                fresh = self._context(context.task, context.caller)
                await self.nodes.remember(scene_of(result, conversation), fresh)
            except ReachError as error:  # The work is done, and must not be lost for this.
                _log.warning("Goal %s left no scene. %s", result.id, error)

    async def feedback(self, user: str, goal: str, text: str) -> Lesson:
        text = text.strip()
        if not 0 < len(text) <= LONGEST_FEEDBACK:
            raise UsageError(f"Feedback takes from 1 to {LONGEST_FEEDBACK:,} characters.")
        if not (stored := await self._tasks.load(goal, user)):
            raise Missing("No goal has that id. `reach goals list` shows yours.")
        if not has_ended(stored.task):
            raise UsageError("That goal has not ended. Give feedback once it has.")
        published = (file.name for file in result_of(stored.task).files)
        files = [name for name in published if not name.endswith(MANIFEST_SUFFIX)]
        memory = footprint_of(goal_result(stored.task), files, text)
        if memory is None:
            return Lesson(message=PHRASES.say(spoken_language(text), "small_talk"))
        memory = await self.nodes.remember(memory, self._context(goal, Caller(user=user)))
        return Lesson(memory=memory, message=self._account_of(memory, text))

    async def listed(
        self, user: str, tier: Tier | None = None, goal: str = "", limit: int | None = None
    ) -> list[Memory]:
        return await self._marked(user, await self.store.page(user, tier, goal, limit))

    async def search(self, user: str, recall: Recall) -> list[Memory]:
        return await self._marked(user, await self.nodes.recaller.recall(user, recall))

    async def show(self, user: str, memory_id: str) -> Memory:
        return (await self._marked(user, [await self._require(user, memory_id)]))[0]

    async def review(self, user: str, memory_id: str, status: Status) -> Memory:
        memory = await self._require(user, memory_id)
        await self.store.review(user, memory_id, status)
        await self._audit(user, status, memory.goal, [memory_id])
        return await self.show(user, memory_id)

    async def derive(self, user: str, memory_id: str) -> Memory:
        """Read a footprint's facts again, as this release understands them."""
        memory = await self._require(user, memory_id)
        if not memory.footprint:
            raise UsageError("That memory is a scene. Only feedback has rules to derive.")
        derived = with_rules(memory, memory.footprint)
        await self.nodes.remember(derived, self._context(memory.goal, Caller(user=user)))
        return await self.show(user, memory_id)

    async def forget(self, user: str, memory_id: str | None = None) -> list[str]:
        """One memory, or with no id all of the user's."""
        doomed = [await self.show(user, memory_id)] if memory_id else await self.store.page(user)
        ids = [memory.id for memory in doomed]
        await self._audit(user, "forget", doomed[0].goal if memory_id else "", ids)
        # First, so that if it fails the memory is still there to be forgotten again.
        await self.traces.erase(user, doomed, is_everything=not memory_id)
        try:
            await self.store.forget(user, ids)
        finally:
            self.nodes.recaller.drop(user)
        return ids

    async def _require(self, user: str, memory_id: str) -> Memory:
        if not (found := await self.store.get(user, [memory_id])):
            raise Missing("No memory has that id. `reach memory list` shows yours.")
        return found[0]

    async def _marked(self, user: str, memories: list[Memory]) -> list[Memory]:
        rules = rules_in(await self.store.newest(user, _RULES), self._min_confidence)
        return list(with_replacements(memories, rules))

    def _account_of(self, memory: Memory, text: str) -> str:
        language, said = spoken_language(text), []
        rules = memory.footprint.rules if memory.footprint else []
        for key, is_sure in (("learned", True), ("doubtful", False)):
            if texts := [
                r.text for r in rules if (r.confidence >= self._min_confidence) == is_sure
            ]:
                said.append(PHRASES.say(language, key, id=memory.id, rules="; ".join(texts)))
        remark = read_remark(text)
        said += [PHRASES.say(language, key) for key in remark.unmet]
        if any(wish.scope == "one_off" for wish in remark.wishes):
            said.append(PHRASES.say(language, "one_off", goal=memory.goal))
        return "\n".join(said) or PHRASES.say(language, "no_rule", id=memory.id)

    def _context(self, goal: str, caller: Caller) -> CallContext:
        return CallContext(goal, caller, Meter(self._runtime.settings.limits.budget))

    async def _audit(self, user: str, action: str, goal: str, ids: list[str]) -> None:
        await self._runtime.audit.record("memory", goal, user=user, node=action, result=[*ids])
