"""Opens collections and documents in hand for searching, and stores what was read."""

import asyncio
from collections.abc import Mapping, Sequence

from cachetools import LRUCache

from reachnet.contracts.evidence import Skipped
from reachnet.documents.reading import Document
from reachnet.errors import UsageError
from reachnet.identity.caller import origin_of
from reachnet.runtime import Runtime
from reachnet.search.folder_index import FolderIndex
from reachnet.search.index import Index
from reachnet.search.shelf import Shelf, Volume
from reachnet.search.vectors import VectorFile, Vectors

_OPEN_COLLECTIONS = 16


class Volumes:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._file = VectorFile(runtime.home.folder("indexes"))
        self._open: LRUCache[tuple[str, str], tuple[FolderIndex, Vectors]] = LRUCache(
            _OPEN_COLLECTIONS
        )

    async def shelf(
        self, collections: Sequence[str], in_hand: Mapping[str, Sequence[Document]]
    ) -> Shelf:
        volumes = [await self._of_collection(each) for each in collections]
        volumes += [await self._of_documents(*each) for each in in_hand.items()]
        for volume in volumes:
            await asyncio.to_thread(volume.vectors.follow, volume.index)
        return Shelf(volumes)

    async def _of_collection(self, collection_id: str) -> Volume:
        collection = await self._runtime.collections.resolve(collection_id)
        key = (collection_id, collection.id)
        if key not in self._open:
            folder = FolderIndex(self._runtime, collection_id, collection)
            self._open[key] = folder, Vectors(self._file)
        folder, vectors = self._open[key]
        index, skipped = await folder.refresh()
        return Volume(index, vectors, skipped, collection.whole)

    async def _of_documents(self, collection: str, documents: Sequence[Document]) -> Volume:
        contents = {each.name: each.content for each in documents if each.passages}
        await self._runtime.sources.put(collection, contents)
        index = Index(collection)
        await asyncio.to_thread(index.replace, documents)
        skipped = [Skipped(source=d.name, reason=d.problem) for d in documents if d.problem]
        return Volume(index, Vectors(self._file), skipped, await self.is_whole(collection))

    async def is_whole(self, collection: str) -> bool:
        try:
            return (await self._runtime.collections.resolve(origin_of(collection))).whole
        except UsageError:
            return False  # Attachments and pages from the web belong to no collection.
