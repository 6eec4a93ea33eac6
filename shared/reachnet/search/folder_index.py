"""A collection's index on disk, kept in step with its files."""

import asyncio
import shutil
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

from pydantic import ValidationError

from reachnet.cluster.member import home_label
from reachnet.contracts.base import sha256
from reachnet.contracts.collection import Collection
from reachnet.contracts.evidence import Skipped
from reachnet.contracts.inventory import Entry, Inventory
from reachnet.documents.copies import copy_of, read_copy
from reachnet.documents.listing import list_documents, signatures_of
from reachnet.documents.reading import Document, read_file
from reachnet.files import Lock, write_atomically
from reachnet.identity.signing import public_key
from reachnet.runtime import Runtime
from reachnet.search.holding import hold_sources
from reachnet.search.index import Index

# Raise it when passages or terms change, so that old indexes are built again.
FORMAT = 11
BATCH_BYTES = 8 * 2**20


class FolderIndex:
    def __init__(self, runtime: Runtime, collection_id: str, collection: Collection) -> None:
        # An index vouches that its sources are stored, which holds for one database only.
        network = f":{public_key(runtime.home).hex()}" if runtime.home.database_url else ""
        key = sha256(f"{FORMAT}:{collection_id}:{collection.id}{network}")[:24]
        self._runtime = runtime
        self._id = collection_id
        self._collection = collection
        self._folder = runtime.home.folder("indexes") / key
        self._turn = asyncio.Lock()
        self._last: tuple[dict[str, str], Index, dict[str, Entry]] | None = None

    async def refresh(self) -> tuple[Index, list[Skipped]]:
        # A cancelled task must not release the lock while its thread still writes.
        return await asyncio.shield(self._refresh_alone())

    async def _refresh_alone(self) -> tuple[Index, list[Skipped]]:
        async with self._turn:
            with closing(Lock(self._folder.with_suffix(".lock"))) as lock:
                while not lock.own():  # noqa: ASYNC110 (another process holds it)
                    await asyncio.sleep(0.05)
                found = await self._refresh()
                while await self._has_lost_sources():
                    found = await self._refresh()
                return found

    async def _has_lost_sources(self) -> bool:
        """Those that retention or a restore has removed are marked to be read again."""
        entries = self._last[2] if self._last else {}
        hashes = {name: entry.hash for name, entry in entries.items() if entry.hash}
        holds, paths = self._runtime.holds, self._collection.paths
        if lost := await hold_sources(holds, self._folder, paths, self._id, hashes):
            await asyncio.to_thread(self._save, entries | dict.fromkeys(lost, Entry()))
        return bool(lost)

    async def _refresh(self) -> tuple[Index, list[Skipped]]:
        home = self._runtime.home.root
        if copy := await copy_of(self._runtime, self._id, self._collection):
            unlisted: dict[str, str] = {}
            signatures = {name: f"{e.signature}:{e.hash}" for name, e in copy.entries.items()}
        else:
            paths, unlisted = await asyncio.to_thread(list_documents, self._collection, home)
            signatures = await asyncio.to_thread(signatures_of, paths)
        index, entries = await asyncio.to_thread(self._open)
        removed = [name for name in entries if name not in signatures]
        stale = [
            name for name in signatures if entries.get(name, Entry()).signature != signatures[name]
        ]
        if stale or removed:
            # Recorded first, so that after a crash the manifest names all that the index may hold.
            entries |= dict.fromkeys(stale + removed, Entry())
            await asyncio.to_thread(self._save, entries)
        while stale or removed:
            if copy:
                documents = await self._read_copies(stale, copy)
                hashes = {d.name: copy.entries[d.name].hash for d in documents if d.passages}
            else:
                documents = await asyncio.to_thread(_read_batch, stale, paths)
                contents = {each.name: each.content for each in documents if each.passages}
                hashes = await self._runtime.sources.put(self._id, contents)
            await asyncio.to_thread(index.replace, documents, removed)
            entries = {name: entry for name, entry in entries.items() if name in signatures} | {
                each.name: Entry(
                    signature=signatures[each.name],
                    problem=each.problem,
                    hash=hashes.get(each.name, ""),
                )
                for each in documents
            }
            await asyncio.to_thread(self._save, entries)
            stale, removed = stale[len(documents) :], []
        self._last = self._stamp(), index, entries
        if not copy and self._runtime.home.database_url:
            await self._share(entries)
        problems = unlisted | {name: entry.problem for name, entry in entries.items()}
        return index, [
            Skipped(source=name, reason=why) for name, why in sorted(problems.items()) if why
        ]

    async def _read_copies(self, names: Sequence[str], copy: Inventory) -> list[Document]:
        documents, size = [], 0
        for name in names:
            documents.append(await read_copy(self._runtime, self._id, name, copy.entries[name]))
            if (size := size + len(documents[-1].content)) >= BATCH_BYTES:
                break
        return documents

    async def _share(self, entries: dict[str, Entry]) -> None:
        """For the agents on other machines. Signatures differ between replicas, so are left out."""
        plain = {name: Entry(problem=e.problem, hash=e.hash) for name, e in entries.items()}
        now = Inventory(entries=plain, read_by=home_label(self._runtime.home.root))
        await self._runtime.collections.inventories.change(
            self._id, lambda before: before if before.read_by and before.entries == plain else now
        )

    def _open(self) -> tuple[Index, dict[str, Entry]]:
        if self._last and self._last[0] == self._stamp():
            return self._last[1], dict(self._last[2])
        # The index is only a cache: one that is missing or damaged is built again.
        with suppress(OSError, ValidationError, ValueError):
            manifest = Inventory.model_validate_json((self._folder / "manifest.json").read_bytes())
            if (self._folder / "meta.json").exists():
                return Index(self._id, self._folder), dict(manifest.entries)
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir()
        return Index(self._id, self._folder), {}

    def _stamp(self) -> dict[str, str]:
        """Changes when another process writes to the index."""
        return signatures_of({name: self._folder / name for name in ("manifest.json", "meta.json")})

    def _save(self, entries: dict[str, Entry]) -> None:
        manifest = Inventory(entries=entries).model_dump_json()
        write_atomically(self._folder / "manifest.json", manifest.encode())


def _read_batch(names: Sequence[str], paths: Mapping[str, Path]) -> list[Document]:
    documents, size = [], 0
    for name in names:
        documents.append(read_file(name, paths[name]))
        size += len(documents[-1].content)
        if size >= BATCH_BYTES:
            break
    return documents
