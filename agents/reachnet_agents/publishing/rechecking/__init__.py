"""Sets a published report and its sources against its manifest."""

import asyncio
from contextlib import suppress

from reachnet.a2a.content import Content, File
from reachnet.contracts.base import sha256
from reachnet.contracts.rechecking import Recheck, RecheckRequest, RecheckResult, ReportNow
from reachnet.errors import UsageError
from reachnet.nodes.context import CallContext
from reachnet.reports.manifest import Manifest, read_manifest
from reachnet.runtime import Runtime
from reachnet.stamp import any_mark_of, stamp_of, subject_if_untouched
from reachnet.text.decoding import decode
from reachnet_agents.publishing.archive import Archive
from reachnet_agents.publishing.rechecking.edits import as_edited, edits_in
from reachnet_agents.publishing.rechecking.revisiting import Revisit, Revisitor
from reachnet_agents.publishing.rechecking.standing import judge

_ON_TRUST = "This network has no record of the report, so its manifest was taken on trust."
_REPLACED = "The manifest beside the report is not this network's record of it, which was used."


class Rechecker:
    def __init__(self, runtime: Runtime, archive: Archive) -> None:
        self._archive = archive
        self._revisitor = Revisitor(runtime)

    async def recheck(
        self, request: RecheckRequest, files: list[File], context: CallContext
    ) -> Content:
        report = next((each for each in files if each.name == request.report), None)
        if report is None:
            raise UsageError(f"No attached file is named {request.report[:80]!r}. Attach it.")
        beside = [each for each in files if each is not report][:1]
        sent = [await asyncio.to_thread(read_manifest, e.content, e.name) for e in beside]
        marks = (any_mark_of(each.content) for each in (*beside, report))
        mark = next(filter(None, marks), None)
        stored = await self._archive.manifests(mark, context) if mark else []
        if not (candidates := [each for each in sent if each in stored] + stored or sent):
            return Content.of(RecheckResult(recheck=None), "The report has no manifest.")
        manifest = next((each for each in candidates if _is_of(each, report)), candidates[0])
        notices = [_REPLACED] * any(each not in stored for each in sent) if stored else [_ON_TRUST]
        revisits = await self._revisitor.revisit(
            manifest.page.sources, request.collections, context
        )
        recheck = await asyncio.to_thread(_recheck, manifest, report, revisits, bool(stored))
        recheck = recheck.model_copy(update={"notices": notices})
        edits = recheck.report.missing, recheck.report.unchecked
        markdown = await asyncio.to_thread(as_edited, manifest.page, *edits)
        return Content.of(RecheckResult(recheck=recheck, markdown=markdown), recheck.in_words)


def _recheck(manifest: Manifest, file: File, revisits: list[Revisit], recorded: bool) -> Recheck:
    edited, sentences = not _is_of(manifest, file), judge(manifest.page, revisits)
    missing, unchecked = edits_in(file, manifest.page) if edited else ([], [])
    return Recheck(
        passed=not edited and all(each.verdict == "supported" for each in sentences),
        sentences=sentences,
        report=ReportNow(
            edited=edited,
            missing=missing,
            unchecked=unchecked,
            published=manifest.published,
            recorded=recorded,
        ),
        sources=[each.now for each in revisits],
    )


def _is_of(manifest: Manifest, report: File) -> bool:
    """Other line ends or another encoding are no edit."""
    if sha256(report.content) in manifest.files.values():
        return True
    with suppress(UsageError):
        text = decode(report.content, report.name)
        is_printed = subject_if_untouched(text) and manifest.mark.startswith(str(stamp_of(text)))
        return bool(is_printed) or sha256(text) in manifest.files.values()
    return False
