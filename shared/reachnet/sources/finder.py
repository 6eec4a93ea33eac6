"""Searches every kind of source as one: folders, attachments, URLs, skills and the web."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reachnet.a2a.content import File
from reachnet.contracts.collection import Collection, sender_of
from reachnet.contracts.evidence import Findings, Skipped
from reachnet.documents.copies import copy_of
from reachnet.documents.library import Library, require_access
from reachnet.documents.reading import Document
from reachnet.errors import ConfigurationError, RunError
from reachnet.nodes.context import CallContext
from reachnet.runtime import Runtime
from reachnet.sources.gathering import Gatherer, Searched
from reachnet.sources.naming import tell_apart

WEB_SEARCH = "web search"


@dataclass(frozen=True)
class Material:
    folders: dict[str, Collection]
    """The collections that have files on disk, by id."""
    files: list[File]
    """The attachments that came with their bytes."""
    fetched: dict[str, list[Document]]
    """Pages and skills' results, by collection id."""
    search: Searched | None


class Finder:
    def __init__(self, runtime: Runtime) -> None:
        """Refuses a configured skill that cannot be a source."""
        self.library = Library(runtime)
        self._runtime = runtime
        self._gatherer = Gatherer(runtime)
        for collection in runtime.settings.docs.named.values():
            for skill in collection.skills:
                self._gatherer.skills.load(skill)

    async def search(
        self,
        questions: Sequence[str],
        context: CallContext,
        collections: Sequence[str] = (),
        files: Sequence[File] = (),
        *,
        web: bool = False,
        progress: Callable[[str], None] | None = None,
    ) -> list[Findings]:
        """As `Library.search`. Skills, and with `web` a search engine, are sent the questions."""
        material = await self.gather(questions, context, collections, files, web=web)
        found = await self.library.search(
            questions, context, list(material.folders), material.files, material.fetched, progress
        )
        attached = {context.caller.attachments: material.files} if material.files else {}
        found = await tell_apart(found, self._runtime, material.folders, attached)
        return [_with_outcome(findings, material.search) for findings in found]

    async def gather(
        self,
        questions: Sequence[str],
        context: CallContext,
        collections: Sequence[str] = (),
        files: Sequence[File] = (),
        *,
        web: bool = False,
    ) -> Material:
        """What to hand to the library. With no questions, no skill or engine is asked."""
        resolved = await self._resolve(collections, context)
        fetched, search = await self._gatherer.gather(questions, context, resolved, files, web)
        folders = {key: each for key, each in resolved.items() if each.paths or sender_of(key)}
        attached = [file for file in files if not file.link]
        if search and not (search.answered or folders or attached or fetched):
            raise RunError(f"The web search failed. {' '.join(search.failures)}")
        return Material(folders, attached, fetched, search)

    async def _resolve(
        self, collections: Sequence[str], context: CallContext
    ) -> dict[str, Collection]:
        """The collections that these ids stand for, if the caller may read them."""
        resolved = {}
        for key in self._runtime.collections.expand(collections):
            require_access(context.caller, key)
            resolved[key] = await self._runtime.collections.resolve(key)
            if not await copy_of(self._runtime, key, resolved[key]):
                _require_paths(resolved[key])
        return resolved


def _require_paths(collection: Collection) -> None:
    missing = [path for path in collection.paths if not os.path.lexists(path)]
    if missing and collection.name:
        raise ConfigurationError(
            f"{missing[0].name} does not exist. "
            f"Correct collections.{collection.name}.paths in reach.toml."
        )


def _with_outcome(findings: Findings, search: Searched | None) -> Findings:
    if search is None:
        return findings
    causes = " ".join(search.failures)
    if not search.answered:
        skipped = Skipped(source=WEB_SEARCH, reason=causes.removesuffix("."))
        return findings.model_copy(update={"skipped": [*findings.skipped, skipped]})
    notices = [f"A search engine failed: {causes}"] if causes else []
    notices += [] if search.links else ["The web search found no pages."]
    return findings.model_copy(update={"notices": findings.notices + notices})
