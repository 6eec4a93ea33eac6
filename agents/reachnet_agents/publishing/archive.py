"""What each user has published, in the content-addressed store."""

from collections.abc import Sequence

from reachnet.a2a.content import File
from reachnet.contracts.base import Contract, sha256
from reachnet.nodes.context import Call, CallContext
from reachnet.nodes.function import FunctionNode
from reachnet.reports.formats import MANIFEST_SUFFIX
from reachnet.reports.manifest import Manifest, read_manifest
from reachnet.runtime import Runtime
from reachnet.stamp import Mark, mark_of


class PublishedFiles(Contract):
    hashes: dict[str, str]


class Archive:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        # By task. The node is told only the hashes, which keeps the text out of the audit log.
        self._outgoing: dict[str, dict[str, bytes]] = {}
        self._storing = FunctionNode(
            "store_report",
            self._store,
            PublishedFiles,
            PublishedFiles,
            description="Keeps published files in the content-addressed store.",
            idempotent=True,
            visibility="internal",
            timeout_seconds=30,
        )
        runtime.executor.grant([self._storing])

    async def keep(self, files: Sequence[File], context: CallContext) -> None:
        contents = {_stored_name(file): file.content for file in files}
        published = PublishedFiles(hashes={name: sha256(each) for name, each in contents.items()})
        self._outgoing[context.task] = contents
        try:
            await self._runtime.executor.invoke(self._storing, published, context)
        finally:
            del self._outgoing[context.task]

    async def manifests(self, mark: Mark, context: CallContext) -> list[Manifest]:
        """Newest first. The same words may have been published many times."""
        name = mark.content + MANIFEST_SUFFIX
        stored = await self._runtime.sources.versions(_collection(context), name)
        manifests = [read_manifest(each, name) for each in stored]
        return sorted(manifests, key=lambda each: each.published, reverse=True)

    async def _store(self, files: PublishedFiles, call: Call) -> PublishedFiles:
        contents = self._outgoing[call.context.task]
        await self._runtime.sources.put(_collection(call.context), contents)
        return files


def _stored_name(file: File) -> str:
    """A manifest is kept under its mark, by which a report that has lost it finds it again."""
    mark = mark_of(file.content) if file.name.endswith(MANIFEST_SUFFIX) else None
    return mark.content + MANIFEST_SUFFIX if mark else file.name


def _collection(context: CallContext) -> str:
    return f"published:{context.caller.user}"
