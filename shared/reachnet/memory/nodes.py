"""Memory as two nodes. They serve the calling user alone, and are audited by id."""

from reachnet.contracts.memory import Memory, Recall, Recalled
from reachnet.memory.recalling import Recaller
from reachnet.memory.scenes import compacted
from reachnet.memory.store import MemoryStore
from reachnet.nodes.context import Call, CallContext
from reachnet.nodes.function import FunctionNode
from reachnet.runtime import Runtime

# The first recall by meaning may have to download the encoder.
_RECALL_SECONDS = 300


class MemoryNodes:
    def __init__(self, runtime: Runtime, store: MemoryStore) -> None:
        self.recaller = Recaller(store)
        self._store = store
        self._executor = runtime.executor
        self._settings = runtime.settings.memory
        self._recall_node = FunctionNode(
            "memory_recall",
            self._recall,
            Recall,
            Recalled,
            description="Recalls what is known of the user, within a budget.",
            idempotent=True,
            private=True,
            visibility="internal",
            timeout_seconds=_RECALL_SECONDS,
        )
        self._remember_node = FunctionNode(
            "memory_remember",
            self._remember,
            Memory,
            Memory,
            description="Keeps a memory of the user.",
            idempotent=True,
            private=True,
            visibility="internal",
        )
        self._executor.grant([self._recall_node, self._remember_node])

    async def recall(self, recall: Recall, context: CallContext) -> list[Memory]:
        return (await self._executor.invoke(self._recall_node, recall, context)).memories

    async def remember(self, memory: Memory, context: CallContext) -> Memory:
        """The memory as it was kept. One of low confidence waits for review."""
        return await self._executor.invoke(self._remember_node, memory, context)

    async def _recall(self, recall: Recall, call: Call) -> Recalled:
        memories = await self.recaller.recall(call.context.caller.user, recall)
        call.disclose(ids=[memory.id for memory in memories])
        return Recalled(memories=memories)

    async def _remember(self, memory: Memory, call: Call) -> Memory:
        user = call.context.caller.user
        if memory.status == "active" and memory.confidence < self._settings.min_confidence:
            memory = memory.model_copy(update={"status": "pending"})
        if await self._store.keep(user, [memory]) > self._settings.scene_max_records:
            await self._compact(user)
        call.disclose(ids=[memory.id])
        return memory

    async def _compact(self, user: str) -> None:
        cap = self._settings.scene_max_records
        # A tenth at a time, so that a full memory is not compacted after every goal.
        old = await self._store.page(user, "scene", skip=cap - 1 - cap // 10)
        if len(old) > 1:
            await self._store.keep(user, [compacted(old)], replacing=[each.id for each in old])
