"""Answers requests to verify: rows of claims, an attached document, or plain text."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

from reachnet.a2a.agent import Assignment
from reachnet.a2a.content import Content, File
from reachnet.contracts.evidence import Skipped
from reachnet.contracts.searching import MAX_QUERY_CHARACTERS, FoundPassage, SearchResult
from reachnet.contracts.verification import (
    MAX_SENTENCES,
    ClaimResults,
    ClaimsRequest,
    DocumentRequest,
    Judged,
    JudgedClaim,
    JudgedSentence,
    Verification,
)
from reachnet.errors import UsageError
from reachnet.runtime import Runtime
from reachnet.sources.finder import Finder
from reachnet_agents.qa.support import Checker, Claim, Support
from reachnet_agents.qa.verifying.document import Assertion, Contents, read_contents
from reachnet_agents.qa.verifying.sourcing import claim_on, evidence_for, sources_named
from reachnet_agents.qa.verifying.subjects import telling, without_rivals

_NO_SOURCES = "There were no sources to check against. Attach them as files."
_NO_CLAIMS = "Nothing in it was taken for a claim, so nothing was checked."
_PASSAGES = 20
_SENTENCES_AT_ONCE = 25


class Verifier:
    def __init__(self, runtime: Runtime, checker: Checker) -> None:
        self._runtime = runtime
        self._finder = Finder(runtime)
        self._checker = checker

    async def handle(self, assignment: Assignment) -> Content:
        content = assignment.content
        if "claims" in (content.data or {}) and (rows := content.read(ClaimsRequest)):
            claims = [Claim(row.claim, row.texts) for row in rows.claims]
            supports = await self._checker.judge(claims, assignment.context)
            results = [
                JudgedClaim(id=row.id, **dict(_judged(support)))
                for row, support in zip(rows.claims, supports, strict=True)
            ]
            reply = ClaimResults(results=results, notices=_notices(supports))
            return Content.of(reply, text=reply.in_words)
        verification = await self._verify(assignment)
        return Content.of(verification, text=verification.in_words)

    async def _verify(self, assignment: Assignment) -> Verification:
        content, caller = assignment.content, assignment.context.caller
        request = content.read(DocumentRequest) or DocumentRequest()
        document, files = _checked_and_sources(content, request.document)
        contents = await asyncio.to_thread(read_contents, document)
        if len(contents.assertions) > MAX_SENTENCES:
            raise UsageError(f"{document.name} has over {MAX_SENTENCES:,} sentences. Split it.")
        own = caller.default_collections
        has_default = self._runtime.settings.docs.defaults and caller.may_read(own[0])
        collections = request.collections or own * bool(has_default and not files)
        if request.document and not collections and not files:
            raise UsageError("There are no sources to check against. Pass --docs, or attach them.")
        found = await self._search(contents.assertions, collections, files, assignment)
        judged = await self._judge(contents, found, assignment)
        sentences = [sentence for sentence, _ in judged]
        unread = [Skipped(source=document.name, reason=contents.problem)] * bool(contents.problem)
        notices = [notice for result in found for notice in result.notices]
        notices += [_NO_SOURCES] * (not collections and not files)
        notices += [_NO_CLAIMS] * (not sentences)
        return Verification(
            passed=not unread and all(_passes(each, request.strict) for each in sentences),
            sentences=sentences,
            not_claims=contents.not_claims,
            skipped=unread + (found[-1].skipped if found else []),
            notices=[*dict.fromkeys(notices), *_notices(support for _, support in judged)],
        )

    async def _search(
        self,
        assertions: Sequence[Assertion],
        collections: Sequence[str],
        files: Sequence[File],
        assignment: Assignment,
    ) -> list[SearchResult]:
        # With no questions, the document's sentences are sent to no skill.
        material = await self._finder.gather([], assignment.context, collections, files)
        results: list[SearchResult] = []
        for start in range(0, len(assertions), _SENTENCES_AT_ONCE):
            if start:
                assignment.progress(Content(f"Searched for {start} of {len(assertions)} sentences"))
            asked = list(map(_queries, assertions[start : start + _SENTENCES_AT_ONCE]))
            distinct = list(dict.fromkeys(query for queries in asked for query in queries))
            found = await self._finder.library.passages(
                distinct,
                assignment.context,
                list(material.folders),
                material.files,
                _PASSAGES,
                material.fetched,
                lambda text: assignment.progress(Content(text)),
            )
            by_query = dict(zip(distinct, found, strict=True))
            results += [_merged([by_query[query] for query in queries]) for queries in asked]
        return results

    async def _judge(
        self, contents: Contents, found: Sequence[SearchResult], assignment: Assignment
    ) -> list[tuple[JudgedSentence, Support]]:
        cited, evidence = await asyncio.to_thread(_cited_and_evidence, contents, found)
        claims = [
            claim_on(assertion.text, passages)._replace(above=" ; ".join(assertion.headings))
            for assertion, passages in zip(contents.assertions, evidence, strict=True)
        ]
        supports = await self._checker.judge(claims, assignment.context)
        judged = []
        for assertion, sources, passages, support in zip(
            contents.assertions, cited, evidence, supports, strict=True
        ):
            if sources and support.verdict != "supported":
                reason = f"It cites {', '.join(sorted(sources))}. {support.reason}"
                support = replace(support, reason=reason)
            judged.append((_sentence(assertion, support, passages), support))
        return judged


def _checked_and_sources(content: Content, name: str) -> tuple[File, list[File]]:
    if not name and content.text.strip():
        return File("message.md", content.text.encode()), content.files
    named = [file for file in content.files if not file.link and name in ("", file.name)]
    if not named and name:
        raise UsageError(f"No file named {name[:80]!r} is attached with its content.")
    if not named:
        raise UsageError("There is nothing to check. Send the sentences as text, or attach a file.")
    return named[0], [file for file in content.files if file is not named[0]]


def _queries(assertion: Assertion) -> list[str]:
    """Under its headings, and also alone, since a heading can lead the search astray."""
    headed = " ".join([*telling(assertion.headings), assertion.text])
    return [each[:MAX_QUERY_CHARACTERS] for each in (assertion.text, headed)]


def _merged(results: Sequence[SearchResult]) -> SearchResult:
    ranks = zip_longest(*(each.passages for each in results))
    passages = {(p.source, p.locator, p.quote): p for rank in ranks for p in rank if p}
    return results[0].model_copy(update={"passages": list(passages.values())})


def _cited_and_evidence(
    contents: Contents, found: Sequence[SearchResult]
) -> tuple[list[set[str]], list[list[FoundPassage]]]:
    """A sentence that cites one of the sources is held to that source."""
    known = {passage.source for result in found for passage in result.passages}
    cited = [sources_named(contents.cited_by(each), known) for each in contents.assertions]
    evidence = []
    for each, result, sources in zip(contents.assertions, found, cited, strict=True):
        fitting = without_rivals(each.text, each.headings, result.passages)
        allowed = [passage for passage in fitting if not sources or passage.source in sources]
        evidence.append(evidence_for(each.text, allowed))
    return cited, evidence


def _sentence(
    assertion: Assertion, support: Support, passages: Sequence[FoundPassage]
) -> JudgedSentence:
    passage = passages[support.closest.evidence] if support.closest else None
    return JudgedSentence(
        text=assertion.text,
        place=assertion.place,
        source=passage.source if passage else "",
        locator=passage.locator if passage else "",
        **dict(_judged(support)),
    )


def _judged(support: Support) -> Judged:
    return Judged(
        verdict=support.verdict,
        score=support.score,
        publishable=support.publishable,
        reason=support.reason,
        quote=support.closest.text if support.closest else "",
    )


def _passes(sentence: JudgedSentence, strict: bool) -> bool:
    return sentence.publishable if strict else sentence.verdict == "supported"


def _notices(supports: Iterable[Support]) -> list[str]:
    return list(dict.fromkeys(each.notice for each in supports if each.notice))
