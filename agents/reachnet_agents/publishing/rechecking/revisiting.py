"""Reads a report's sources again, from where they were or from where they are said to be."""

import asyncio
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from posixpath import basename

from reachnet.a2a.content import File
from reachnet.contracts.base import Contract
from reachnet.contracts.collection import Collection, sender_of
from reachnet.contracts.rechecking import SourceNow, SourceState
from reachnet.documents.copies import copy_of, read_copy
from reachnet.documents.reading import Document, list_documents, read_file
from reachnet.errors import UsageError
from reachnet.identity.caller import origin_of
from reachnet.nodes.context import Call, CallContext
from reachnet.nodes.function import FunctionNode
from reachnet.reports.page import Source
from reachnet.runtime import Runtime
from reachnet.sources.gathering import MAX_AT_ONCE, Gatherer, Reading
from reachnet.sources.links import Link, is_url

_NOWHERE = "this network cannot read it again; pass --docs with the folder that holds it"
_REMOVED = re.compile(r"HTTP 4(?:04|10)\b")


@dataclass(frozen=True)
class Revisit:
    now: SourceNow
    document: Document | None = None


class Sought(Contract):
    sources: list[Source]
    collections: list[str]


class States(Contract):
    sources: list[SourceNow]


class Revisitor:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._gatherer = Gatherer(runtime)
        # By task, which keeps the documents out of the audit log.
        self._read: dict[str, list[Revisit]] = {}
        self._node = FunctionNode(
            "revisit_sources",
            self._revisit,
            Sought,
            States,
            description="Reads a published report's sources again.",
            idempotent=True,
            visibility="internal",
            timeout_seconds=runtime.settings.limits.agent_seconds,
        )
        runtime.executor.grant([self._node])

    async def revisit(
        self, sources: list[Source], collections: list[str], context: CallContext
    ) -> list[Revisit]:
        sought = Sought(sources=sources, collections=collections)
        await self._runtime.executor.invoke(self._node, sought, context)
        return self._read.pop(context.task)

    async def _revisit(self, sought: Sought, call: Call) -> States:
        context, slots = call.context, asyncio.Semaphore(MAX_AT_ONCE)
        keys = dict.fromkeys([*sought.collections, *(each.collection for each in sought.sources)])
        known = {key: await self._resolve(key, context) for key in keys}
        folders: dict[tuple[str, ...], _Folders] = {}

        async def read(source: Source) -> Revisit:
            if is_url(source.name):
                urls = (url for key in known for each in known[key].values() for url in each.urls)
                async with slots:
                    return await self._fetch(source, list(urls), context)
            places = tuple(sought.collections or [source.collection])
            # What a skill gave is kept beside its collection's files, and is none of them.
            if origin_of(source.collection) != source.collection:
                places = ()
            if places not in folders:
                among = {name: each for key in places for name, each in known[key].items()}
                folders[places] = _Folders(among, self._runtime)
            async with folders[places].turn:
                return await folders[places].revisit(source)

        self._read[context.task] = revisits = await asyncio.gather(*map(read, sought.sources))
        return States(sources=[each.now for each in revisits])

    async def _resolve(self, key: str, context: CallContext) -> dict[str, Collection]:
        """A manifest is anyone's file, so one that the caller may not read is just not known."""
        collections, resolved = self._runtime.collections, {}
        for each in filter(context.caller.may_read, collections.expand([origin_of(key)])):
            with suppress(UsageError):
                resolved[each] = await collections.resolve(each)
        return resolved

    async def _fetch(self, source: Source, named: Sequence[str], context: CallContext) -> Revisit:
        """Only an address that the operator named is exempt from the outbound policy."""
        urls = [url for url in named if Link.to(url).name == source.name][:1]
        linked = [] if urls else [File("", b"", link=Link.to(source.name))]
        collections = {origin_of(source.collection): Collection(urls=urls)}
        fetched, _ = await self._gatherer.gather([], context, collections, linked, web=False)
        [[page]] = fetched.values()
        if not page.content and _REMOVED.search(page.problem):
            return _revisit(source, "gone", page.problem)
        return _compared(source, page)


class _Folders:
    def __init__(self, collections: Mapping[str, Collection], runtime: Runtime) -> None:
        self.turn = asyncio.Lock()
        self._collections = {k: c for k, c in collections.items() if c.paths or sender_of(k)}
        self._runtime = runtime
        self._listings: list[tuple[Collection, Mapping[str, Reading]]] = []

    async def revisit(self, source: Source) -> Revisit:
        if not self._collections:
            return _revisit(source, "unreadable", _NOWHERE)
        self._listings = self._listings or [
            (each, await self._list(key, each)) for key, each in self._collections.items()
        ]
        namesakes = [
            (_is_named(source.name, name, collection), await read())
            for collection, listing in self._listings
            for name, read in listing.items()
            if basename(name) == basename(source.name)
        ]
        if in_place := [document for is_named, document in namesakes if is_named]:
            return _compared(source, max(in_place, key=lambda each: each.hash == source.hash))
        for _, document in namesakes:
            if document.hash == source.hash:
                return _revisit(source, "moved", f"it is now {document.name}")
        return _revisit(source, "gone")

    async def _list(self, key: str, collection: Collection) -> Mapping[str, Reading]:
        if copy := await copy_of(self._runtime, key, collection):
            entries = copy.entries.items()
            return {name: partial(read_copy, self._runtime, key, name, e) for name, e in entries}
        present = collection.model_copy(
            update={"paths": list(filter(Path.exists, collection.paths))}
        )
        paths, _ = await asyncio.to_thread(list_documents, present, self._runtime.home.root)
        return {name: partial(asyncio.to_thread, read_file, name, at) for name, at in paths.items()}


def _is_named(cited: str, name: str, collection: Collection) -> bool:
    """A name that two collections had was cited with its collection's name or folder in front."""
    label, _, rest = cited.partition("/")
    folders = (each.name for path in collection.paths for each in (path, path.parent))
    labels = {collection.name, *folders}
    return cited == name or (rest == name and re.sub(r" \(\d+\)$", "", label) in labels)


def _compared(source: Source, document: Document) -> Revisit:
    if not document.content:
        return _revisit(source, "unreadable", document.problem)
    state: SourceState = "unchanged" if document.hash == source.hash else "changed"
    return Revisit(SourceNow(source=source.name, state=state), document)


def _revisit(source: Source, state: SourceState, reason: str = "") -> Revisit:
    return Revisit(SourceNow(source=source.name, state=state, reason=reason))
