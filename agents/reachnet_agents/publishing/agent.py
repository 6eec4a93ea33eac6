"""The publishing agent: a manuscript that passed in, a report out."""

import asyncio
import datetime
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from reachnet.a2a.agent import Agent, Assignment, Failed
from reachnet.a2a.cards import built_in_card
from reachnet.a2a.content import Content, File
from reachnet.contracts.base import sha256
from reachnet.contracts.delivery import DeliveryRequest
from reachnet.contracts.manuscript import Manuscript
from reachnet.contracts.rechecking import RecheckRequest, RecheckResult
from reachnet.contracts.report import Citation, PublishRequest, Report, ReportSentence
from reachnet.contracts.verdict import DEFAULT_STANDARDS
from reachnet.errors import ReachError, UsageError
from reachnet.nodes.context import CallContext
from reachnet.reports.composing import compose
from reachnet.reports.formats import MANIFEST_SUFFIX, MEDIA_TYPES, require_formats
from reachnet.reports.manifest import Manifest
from reachnet.reports.markdown import unchecked_markdown
from reachnet.reports.page import Page
from reachnet.reports.rendering import Rendering
from reachnet.runtime import Runtime
from reachnet.standards.catalog import standards_named
from reachnet.standards.secrets import may_hold_secret
from reachnet.text.decoding import decode
from reachnet.text.labels import labels_in
from reachnet.text.markup import render
from reachnet_agents.publishing.archive import Archive

if TYPE_CHECKING:
    from reachnet_agents.publishing.delivering import Deliverer
    from reachnet_agents.publishing.rechecking import Rechecker

_FEW = 40
_WARM_UP_SECONDS = 0.3


class Publishing(Agent):
    card = built_in_card("publishing")
    accepts = (PublishRequest, RecheckRequest)
    returns = (Report, RecheckResult)

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self._archive = Archive(runtime)

    async def start(self) -> None:
        # Not at once, since the other processes of the network need the cores to get ready.
        self._warming = asyncio.get_running_loop().call_later(_WARM_UP_SECONDS, self._warm_up)

    async def stop(self) -> None:
        self._warming.cancel()

    async def handle(self, assignment: Assignment) -> Content | Failed:
        content, context = assignment.content, assignment.context
        if "channels" in (content.data or {}) and (wanted := content.read(DeliveryRequest)):
            return await self._deliverer.serve(wanted, content.files, context)
        if "report" in (content.data or {}) and (asked := content.read(RecheckRequest)):
            return await self._rechecker.recheck(asked, content.files, context)
        if request := content.read(PublishRequest):
            report, files = await self._publish(request, context)
        else:
            report, files = await asyncio.to_thread(_unchecked, content)
        await self._archive.keep(files, context)
        return Content.of(report, text=report.markdown, files=files)

    def _warm_up(self) -> None:
        """Or the first report would take several times as long as any other."""
        for model in (PublishRequest, Manuscript, Page, Manifest, Citation, ReportSentence, Report):
            model.model_rebuild()
        labels_in("en")
        # These compile their patterns.
        may_hold_secret(render("A *word*.") + render("| A | row |", "row"))
        with suppress(ReachError):  # The first report tries again, and its caller is told.
            _ = self.runtime.sources

    @cached_property
    def _deliverer(self) -> "Deliverer":
        from reachnet_agents.publishing.delivering import Deliverer

        return Deliverer(self.runtime)

    @cached_property
    def _rechecker(self) -> "Rechecker":
        from reachnet_agents.publishing.rechecking import Rechecker

        return Rechecker(self.runtime, self._archive)

    async def _publish(
        self, request: PublishRequest, context: CallContext
    ) -> tuple[Report, list[File]]:
        is_plain = request.formats == ["md"] and not request.template
        if is_plain and len(request.manuscript.evidence) <= _FEW:
            # Done sooner than a thread could be handed it.
            return _published(request, *_composed(request))
        if "html" not in request.formats:
            return await asyncio.to_thread(lambda: _published(request, *_composed(request)))
        from reachnet.reports.context import with_context

        sentences, page = await asyncio.to_thread(_composed, request)
        standards = request.standards or standards_named([])
        shown = await with_context(page, self.runtime.sources, context.caller, standards)
        return await asyncio.to_thread(_published, request, sentences, page, shown)


def _composed(request: PublishRequest) -> tuple[list[ReportSentence], Page]:
    require_formats(request.formats)
    return _passed_sentences(request), compose(request, datetime.date.today())


def _published(
    request: PublishRequest, sentences: list[ReportSentence], page: Page, shown: Page | None = None
) -> tuple[Report, list[File]]:
    """`shown` is the page with its quotes' context, which stays out of the manifest."""
    rendering = Rendering(shown or page, request.template)
    contents = rendering.files(request.formats or ["md"])
    manifest = Manifest(
        mark=rendering.mark.unsealed,
        version=1,
        published=datetime.datetime.now(datetime.UTC),
        files={name: sha256(content) for name, content in contents.items()},
        manuscript_hash=request.verdict.manuscript_hash,
        standards=request.verdict.standards,
        warnings=list(dict.fromkeys(each.standard for each in request.verdict.warnings)),
        page=page,
    )
    files = [File(f"report.{name}", each, MEDIA_TYPES[name]) for name, each in contents.items()]
    sealed = rendering.mark.seal(manifest.as_json())
    files.append(File(f"report{MANIFEST_SUFFIX}", sealed, "application/json"))
    return Report(markdown=rendering.markdown, sentences=sentences), files


def _unchecked(content: Content) -> tuple[Report, list[File]]:
    text = "\n\n".join([content.text, *(decode(file.content, file.name) for file in content.files)])
    if not text.strip():
        raise UsageError("There is nothing to publish. Send a checked manuscript, or text.")
    markdown = unchecked_markdown(text)
    file = File("report.md", markdown.encode(), MEDIA_TYPES["md"])
    return Report(markdown=markdown, sentences=[]), [file]


def _passed_sentences(request: PublishRequest) -> list[ReportSentence]:
    manuscript, verdict = request.manuscript, request.verdict
    if verdict.manuscript_hash != manuscript.hash:
        raise UsageError("The verdict is of another manuscript. Have this one checked first.")
    grades = [grade for grade in verdict.grades if grade]
    if not verdict.passed or not grades or len(grades) != len(manuscript.draft.sentences):
        raise UsageError("The manuscript did not pass its checks. Rework it and check it again.")
    if missing := [name for name in DEFAULT_STANDARDS if name not in verdict.standards]:
        raise UsageError(f"The manuscript was not checked by {missing[0]}. Have QA check it.")
    citations = {
        each.id: Citation(source=each.source, locator=each.locator, quote=each.quote)
        for each in manuscript.evidence
        if each.id not in verdict.rejected_evidence
    }
    sentences = []
    for sentence, grade in zip(manuscript.draft.sentences, grades, strict=True):
        if not sentence.evidence or not citations.keys() >= set(sentence.evidence):
            raise UsageError("A sentence has no sound citation. Check it against every standard.")
        cited = [citations[name] for name in dict.fromkeys(sentence.evidence)]
        sentences.append(ReportSentence(text=sentence.text, grade=grade, citations=cited))
    return sentences
