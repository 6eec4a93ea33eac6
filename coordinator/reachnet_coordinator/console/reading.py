"""A goal's report as the console shows it: the text, and beside it each quote in its context."""

from dataclasses import dataclass

from cachetools import TTLCache
from markupsafe import Markup

from reachnet.a2a.content import File
from reachnet.contracts.goal import GoalResult
from reachnet.contracts.standards import Amendments
from reachnet.identity.caller import Caller
from reachnet.reports.context import with_context
from reachnet.reports.formats import MANIFEST_SUFFIX
from reachnet.reports.html import fragment
from reachnet.reports.layout import Slot, default_layout
from reachnet.reports.manifest import read_manifest
from reachnet.runtime import Runtime
from reachnet_coordinator.criteria import hold_to_standards

_SOURCES = Slot("references")


@dataclass(frozen=True)
class Spread:
    title: str
    text: Markup
    sources: Markup
    standards: list[str]
    """Those that it was checked by."""


class Reports:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        # Context means parsing each cited source again, which is slow for a long PDF.
        self._made: TTLCache[tuple[str, str, str], Spread] = TTLCache(32, ttl=600)

    async def spread(self, result: GoalResult, files: list[File], caller: Caller) -> Spread | None:
        key = result.id, caller.user, caller.token_id
        if made := self._made.get(key):
            return made
        file = next((each for each in files if each.name.endswith(MANIFEST_SUFFIX)), None)
        # A goal that only sends another's report holds neither its standards nor its warnings.
        if not (result.intent and file and result.plan and result.plan.of_kind("publish")):
            return None
        manifest = read_manifest(file.content, file.name)
        amendments = result.basis.request.standards if result.basis else Amendments()
        _, standards = hold_to_standards(result.intent, amendments)
        page = await with_context(manifest.page, self._runtime.sources, caller, standards)
        slots = (part for part in default_layout(page) if isinstance(part, Slot))
        text = fragment(page, [slot for slot in slots if slot != _SOURCES])
        sources = fragment(page, [_SOURCES])
        made = self._made[key] = Spread(page.title, text, sources, manifest.standards)
        return made
