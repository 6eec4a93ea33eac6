"""Keeps sources apart in a report when several have the same name."""

import asyncio
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from reachnet.a2a.content import File
from reachnet.contracts.collection import Collection
from reachnet.contracts.evidence import Evidence, Findings
from reachnet.documents.copies import copy_of
from reachnet.documents.reading import Document, list_documents
from reachnet.runtime import Runtime

_ATTACHED = "attached"


@dataclass(frozen=True)
class _Listing:
    label: str
    names: frozenset[str]


def numbered(documents: Iterable[Document]) -> list[Document]:
    """Each once. Those that differ under one name, as URLs do by a masked part, get numbers."""
    distinct = {(each.name, each.hash, each.problem): each for each in documents}.values()
    seen = Counter[str]()
    return [replace(each, name=_next_name(each.name, seen)) for each in distinct]


async def tell_apart(
    found: Sequence[Findings],
    runtime: Runtime,
    collections: Mapping[str, Collection],
    attached: Mapping[str, Sequence[File]],
) -> list[Findings]:
    """Puts its collection's name before a file name that another collection has too.

    All files count, and not just those quoted, so that a goal's subtasks agree.
    """
    if len(collections) + len(attached) < 2:
        return list(found)
    listings = await _listings(runtime, collections, attached)
    counts = Counter(name for listing in listings.values() for name in listing.names)
    stored: set[tuple[str, str, str]] = set()

    async def renamed(evidence: Evidence) -> Evidence:
        collection, name = evidence.collection, evidence.source
        if collection not in listings or counts[name] < 2:
            return evidence
        longer = f"{listings[collection].label}/{name}"
        # QA re-reads a source by the name that is cited.
        if (key := (collection, name, evidence.hash)) not in stored:
            stored.add(key)
            if content := await runtime.sources.get(*key):
                await runtime.sources.put(collection, {longer: content})
        return evidence.model_copy(update={"source": longer})

    return [
        findings.model_copy(
            update={
                "evidence": [await renamed(each) for each in findings.evidence],
                "related": [await renamed(each) for each in findings.related],
            }
        )
        for findings in found
    ]


async def _listings(
    runtime: Runtime, collections: Mapping[str, Collection], attached: Mapping[str, Sequence[File]]
) -> dict[str, _Listing]:
    seen = Counter[str]()
    listings = {}
    # Named collections go first, so that it is a folder's label that gives way.
    for key, collection in sorted(collections.items(), key=lambda item: not item[1].name):
        if copy := await copy_of(runtime, key, collection):
            names = frozenset(copy.entries)
        else:
            paths, _ = await asyncio.to_thread(list_documents, collection, runtime.home.root)
            names = frozenset(paths)
        listings[key] = _Listing(_next_name(collection.label, seen), names)
    for key, files in attached.items():
        listings[key] = _Listing(_next_name(_ATTACHED, seen), frozenset(f.name for f in files))
    return listings


def _next_name(name: str, seen: Counter[str]) -> str:
    seen[name] += 1
    return name if seen[name] == 1 else f"{name} ({seen[name]})"
