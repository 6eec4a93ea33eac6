"""What `--docs` means to a network on other machines. No path of this one is named to it."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Protocol, TypeVar

from pydantic import BaseModel

from reachnet.contracts.base import sha256
from reachnet.contracts.collection import Collection
from reachnet.contracts.inventory import MAX_SENT_FILES, SENT_PATH, Received, Sending, SentFile
from reachnet.documents.listing import list_documents, signatures_of
from reachnet.errors import UsageError
from reachnet.identity.caller import Caller
from reachnet.identity.naming import collections_named
from reachnet.sources.choosing import NAME_PREFIX, Catalog, Location, collections_at

# In Base64, either still fits the default limit on a request.
MAX_FILE_BYTES = 11 * 2**20
_BATCH_BYTES = 2 * 2**20

T = TypeVar("T")


class Operate(Protocol):
    def __call__(
        self, method: str, path: str, reply: type[T], body: BaseModel | None = None
    ) -> Awaitable[T]: ...


@dataclass(frozen=True)
class Sender:
    operate: Operate
    caller: Caller
    home: Path
    tell: Callable[[str], None] = lambda _: None

    async def collections(
        self,
        docs: Sequence[Location],
        here: Mapping[str, Collection],
        excluded: Callable[[Sequence[Path]], list[Path]] = lambda _: [],
    ) -> list[str]:
        """A name means the network's collection if it has one, and else that of `here`."""
        if not docs:
            return []
        theirs: Mapping[str, object] = dict.fromkeys(self.caller.collections)
        if self.caller.may("admin"):
            theirs = (await self.operate("GET", "/collections", Catalog)).named
        names = {each: str(each).removeprefix(NAME_PREFIX) for each in docs if _is_name(each)}
        ids = [name for name in names.values() if name in theirs]
        rest = [each for each in docs if names.get(each) not in ids]
        if not self.caller.may("admin"):
            collections_named([e for e in rest if e in names and names[e] not in here], self.caller)
        for collection in collections_at(rest, here):
            ids += await self._record(collection, excluded(collection.paths))
        return ids

    async def _record(self, collection: Collection, excluded: list[Path]) -> list[str]:
        if collection.skills:
            raise UsageError(
                f"The collection {collection.name} has skills, which cannot be sent to another "
                "machine. Define it in the network's reach.toml."
            )
        ids = []
        if collection.urls:
            if not self.caller.may("admin"):
                collections_named(collection.urls, self.caller)
            pages = collection.model_copy(update={"paths": []})
            ids.append((await self.operate("POST", "/collections", dict[str, str], pages))["id"])
        if collection.paths:
            ids.append(await self._send(collection.model_copy(update={"excluded": excluded})))
        return ids

    async def _send(self, collection: Collection) -> str:
        paths, unlisted = await asyncio.to_thread(list_documents, collection, self.home)
        if len(paths) + len(unlisted) > MAX_SENT_FILES:
            raise UsageError(
                f"There are over {MAX_SENT_FILES:,} documents to send. Narrow --docs, or make them "
                "a collection in the network's reach.toml."
            )
        release = version("reachnet")  # Another may read the same file differently.
        found = await asyncio.to_thread(signatures_of, paths) | dict.fromkeys(unlisted, "")
        signatures = {name: f"{release}:{signature}" for name, signature in found.items()}
        about = Sending(
            origin=sha256(f"{socket.gethostname()}:{collection.id}")[:16],
            label=collection.label or "sent",
            trust=collection.trust,
        )
        offer = about.model_copy(update={"signatures": signatures})
        received = await self.operate("POST", SENT_PATH, Received, offer)
        # Only what was offered, whatever the other side asks for.
        wanted = {name: signatures[name] for name in received.wanted if name in signatures}
        if wanted:
            self.tell(
                f"Sending {about.label} to the network. New or changed files: {len(wanted):,}."
            )
        batches = _batches(wanted, paths, unlisted)
        while batch := await asyncio.to_thread(next, batches, None):
            await self.operate(
                "POST", SENT_PATH, Received, about.model_copy(update={"files": batch})
            )
        return received.id


def _is_name(location: Location) -> bool:
    return isinstance(location, str) and location.startswith(NAME_PREFIX)


def _batches(
    wanted: Mapping[str, str], paths: Mapping[str, Path], unlisted: Mapping[str, str]
) -> Iterator[list[SentFile]]:
    from reachnet.documents.reading import Document, read_file

    batch: list[SentFile] = []
    size = 0
    for name, signature in wanted.items():
        read = (
            read_file(name, paths[name])
            if name in paths
            else Document(name, problem=unlisted[name])
        )
        content, problem = read.content if read.passages else b"", read.problem[:1000]
        if len(content) > MAX_FILE_BYTES:
            content, problem = b"", f"over {MAX_FILE_BYTES // 2**20} MB of text, too much to send"
        if batch and size + len(content) > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
        batch.append(SentFile(name=name, signature=signature, content=content, problem=problem))
        size += len(content) + len(name)
    if batch:
        yield batch
