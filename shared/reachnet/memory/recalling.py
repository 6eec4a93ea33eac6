"""Finds a user's memories within a budget: the newest, or those that bear on a query."""

import asyncio
import logging
from collections.abc import Sequence
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from reachnet.contracts.memory import Memory, Recall
from reachnet.memory.store import MemoryStore

if TYPE_CHECKING:
    from reachnet.memory.index import MemoryIndex, Vector

_INDEXED_USERS = 64
_EMBEDDED_AT_ONCE = 64

_log = logging.getLogger(__name__)


class Recaller:
    def __init__(self, store: MemoryStore) -> None:
        self._store = store
        self._indexes: dict[str, MemoryIndex] = {}
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def recall(self, user: str, recall: Recall) -> list[Memory]:
        if recall.query.strip():
            found = await self._store.get(user, await self._search(user, recall))
        else:
            found = await self._store.newest(user, recall)
        return _within(found, recall.characters)

    def drop(self, user: str) -> None:
        """Let go of the user's index, so that nothing forgotten stays in this process."""
        self._indexes.pop(user, None)

    async def _search(self, user: str, recall: Recall) -> list[str]:
        async with self._locks.setdefault(user, asyncio.Lock()):
            index = await self._index(user)
            if not index.eligible(recall).any():
                return []
            if not recall.by_meaning:
                return index.search(recall, None)
            # Vectors are made when first wanted, so that ending a goal never loads an encoder.
            new = await self._store.get(user, index.unembedded(recall, _EMBEDDED_AT_ONCE))
            vectors = await vectors_of([recall.query, *(memory.text for memory in new)])
            if new and vectors:
                made = {m.id: v.tobytes() for m, v in zip(new, vectors[1:], strict=True)}
                await self._store.keep_vectors(user, made)
                index = await self._index(user)
            return index.search(recall, vectors[0] if vectors else None)

    async def _index(self, user: str) -> "MemoryIndex":
        from reachnet.memory.index import MemoryIndex

        index = self._indexes.pop(user, None) or MemoryIndex()
        changes = await self._store.changes(user, index.version)
        if changes.deletions != index.version.deletions:
            index = MemoryIndex()
        await asyncio.to_thread(index.take, changes)
        self._indexes[user] = index
        if len(self._indexes) > _INDEXED_USERS:
            self.drop(next(iter(self._indexes)))
        return index


async def vectors_of(texts: Sequence[str]) -> list["Vector"]:
    """One for each text, or none at all if the encoder cannot be had."""
    from reachnet.models.encoders.embedder import embed
    from reachnet.models.encoders.weights import EncoderUnavailable

    try:
        return list(await asyncio.to_thread(embed, texts))
    except EncoderUnavailable as error:
        _log.warning("Memories are matched by their terms alone. %s", error)
        return []


def _within(memories: Sequence[Memory], characters: int) -> list[Memory]:
    kept = []
    for memory in memories:
        if len(memory.text) <= characters:
            kept.append(memory)
            characters -= len(memory.text)
    return kept
