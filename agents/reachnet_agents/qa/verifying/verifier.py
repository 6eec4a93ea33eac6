"""Answers requests to verify: rows of claims, an attached document, or plain text."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace

from reachnet.a2a.agent import Assignment
from reachnet.a2a.content import Content, File
from reachnet.contracts.evidence import Skipped
from reachnet.contracts.searching import FoundPassage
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
from reachnet_agents.qa.verifying.document import Assertion, read_contents
from reachnet_agents.qa.verifying.searching import Search, Sourced, find_sources
from reachnet_agents.qa.verifying.sourcing import claim_on

_NO_SOURCES = "There were no sources to check against. Attach them as files."
_NO_CLAIMS = "Nothing in it was taken for a claim, so nothing was checked."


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
        # With no questions, the document's sentences are sent to no skill.
        material = await self._finder.gather([], assignment.context, collections, files)
        found = await find_sources(contents, Search(self._finder.library, material, assignment))
        judged = await self._judge(contents.assertions, found, assignment)
        sentences = [sentence for sentence, _ in judged]
        unread = [Skipped(source=document.name, reason=contents.problem)] * bool(contents.problem)
        notices = [notice for each in found for notice in each.result.notices]
        notices += [_NO_SOURCES] * (not collections and not files)
        notices += [_NO_CLAIMS] * (not sentences)
        return Verification(
            passed=not unread and all(_passes(each, request.strict) for each in sentences),
            sentences=sentences,
            not_claims=contents.not_claims,
            skipped=unread + (found[-1].result.skipped if found else []),
            notices=[*dict.fromkeys(notices), *_notices(support for _, support in judged)],
        )

    async def _judge(
        self, assertions: Sequence[Assertion], found: Sequence[Sourced], assignment: Assignment
    ) -> list[tuple[JudgedSentence, Support]]:
        claims = [
            claim_on(assertion.text, each.evidence)._replace(above=" ; ".join(assertion.headings))
            for assertion, each in zip(assertions, found, strict=True)
        ]
        supports = await self._checker.judge(claims, assignment.context)
        judged = []
        for assertion, each, support in zip(assertions, found, supports, strict=True):
            if each.cited and support.verdict != "supported":
                reason = f"It cites {', '.join(sorted(each.cited))}. {support.reason}"
                support = replace(support, reason=reason)
            judged.append((_sentence(assertion, support, each.evidence), support))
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
