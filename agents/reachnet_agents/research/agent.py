"""The research agent: a question in, exact quotes out."""

from reachnet.a2a.agent import Agent, Assignment
from reachnet.a2a.cards import built_in_card
from reachnet.a2a.content import Content
from reachnet.contracts.evidence import Findings, LeadFindings, LeadRequest, ResearchRequest
from reachnet.contracts.searching import IndexRequest, IndexState, SearchRequest, SearchResults
from reachnet.errors import UsageError
from reachnet.runtime import Runtime
from reachnet.sources.finder import Finder
from reachnet.text.language import Language, language_of
from reachnet.text.locators import reason_in_language
from reachnet.text.messages import message_for
from reachnet_agents.research.leads import follow_lead
from reachnet_agents.research.searching import index_documents, progress_of, rank_passages

_NO_EVIDENCE = {
    "en": "The documents do not cover this question.",
    "zh": "文档中没有与此问题相关的内容。",
}
_GAP = {"en": "No evidence for: ", "zh": "没有找到依据："}
_NOTICE = {"en": "Note: ", "zh": "注意："}
_SKIPPED = {"en": "Skipped", "zh": "已跳过"}


class Research(Agent):
    card = built_in_card("research")
    fetches_links = True
    accepts = (ResearchRequest, SearchRequest, IndexRequest, LeadRequest)
    returns = (Findings, SearchResults, IndexState, LeadFindings)

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime)
        self._finder = Finder(runtime)

    async def handle(self, assignment: Assignment) -> Content:
        content = assignment.content
        if "queries" in (content.data or {}) and (search := content.read(SearchRequest)):
            return await rank_passages(self._finder, search, assignment)
        if "index" in (content.data or {}) and (index := content.read(IndexRequest)):
            return await index_documents(self._finder, index, assignment)
        request = content.read(ResearchRequest) or ResearchRequest(question=content.text)
        question = request.question.strip()
        limit = self.runtime.settings.limits.goal_characters
        if not question and not content.files:
            raise UsageError("The question is empty. Say what to look for in the documents.")
        if len(question) > limit:
            raise UsageError(
                f"The question is over {limit:,} characters. Attach long text as a file."
            )
        caller = assignment.context.caller
        own = caller.default_collections
        has_documents = self.runtime.collections.catalog.defaults and caller.may_read(own[0])
        web_alone = request.web and not has_documents
        defaults = [] if content.files or web_alone else own
        if "lead" in (content.data or {}) and (lead := content.read(LeadRequest)):
            collections = request.collections or defaults
            found = await follow_lead(self._finder, self.runtime, lead, collections, assignment)
            return Content.of(found, text=_describe(found, language_of(question)))
        [findings] = await self._finder.search(
            [question],
            assignment.context,
            request.collections or defaults,
            content.files,
            web=request.web,
            progress=progress_of(assignment),
        )
        return Content.of(findings, text=_describe(findings, language_of(question)))


def _describe(findings: Findings, language: Language) -> str:
    quotes = [
        f"[{each.id}] {each.text} ({each.source}, {each.locator})" for each in findings.evidence
    ]
    skipped = [
        f"{_SKIPPED[language]} {each.source}: {reason_in_language(each.reason, language)}"
        for each in findings.skipped
    ]
    gaps = [_GAP[language] + gap for gap in findings.gaps]
    messages = (message_for(language, notice) for notice in findings.notices)
    notices = [_NOTICE[said.language] + said.text for said in messages]
    return "\n".join((quotes or [_NO_EVIDENCE[language]]) + gaps + skipped + notices)
