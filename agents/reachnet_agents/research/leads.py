"""Follows up a text researcher's reply: what it quotes, and the pages that it names."""

import re
from collections.abc import Sequence

from reachnet.a2a.agent import Assignment
from reachnet.a2a.content import File
from reachnet.contracts.evidence import LeadFindings, LeadRequest
from reachnet.runtime import Runtime
from reachnet.sources.finder import Finder
from reachnet.sources.links import Link
from reachnet.sources.naming import tell_apart
from reachnet.text.markup import render
from reachnet.text.patterns import lazy_regex
from reachnet.text.sentences import leads_in, sentence_spans

MAX_QUOTES = 100
MAX_URLS = 10

_URL = lazy_regex(r"https?://(?:[^\s<>\"'`()\[\]“”\u3000-\u303f\uff00-\uffef]|\([^\s()]*\))+", re.I)
_QUOTATION = lazy_regex(r'"([^"]{5,})"|“([^“”]{5,})”|「([^「」]{5,})」|『([^『』]{5,})』')
_OMISSION = lazy_regex(r"\[?(?:\.\.\.|…+)\]?")
_LINE_OPENING = lazy_regex(r"^(?:[\s>*•-]|\d+[.)、]\s)+")
_ONLY_A_SOURCE = lazy_regex(r"\W*(?:#.*|(?:sources?|url|来源|出处|网址)\W*[:：].*)?", re.I)


async def follow_lead(
    finder: Finder,
    runtime: Runtime,
    request: LeadRequest,
    collections: Sequence[str],
    assignment: Assignment,
) -> LeadFindings:
    context, caller = assignment.context, assignment.context.caller
    material = await finder.gather(
        [request.question], context, collections, assignment.content.files
    )
    fetched = dict(material.fetched)
    if request.web and (urls := urls_in(request.lead)):
        # As links, which the outbound policy binds. They are trusted as any page of the web is.
        links = [File("", b"", link=Link.to(url)) for url in urls]
        pages = await finder.gather([], context, files=links)
        fetched[caller.web_pages] = pages.fetched[caller.linked_files]
    found = await finder.library.look_up(
        request.question,
        quotes_in(request.lead),
        context,
        list(material.folders),
        material.files,
        fetched,
    )
    attached = {caller.attachments: material.files} if material.files else {}
    [named] = await tell_apart([found], runtime, material.folders, attached)
    return found.model_copy(update={"evidence": named.evidence, "related": named.related})


def urls_in(lead: str) -> list[str]:
    return list(dict.fromkeys(url.rstrip(".,;:!?*") for url in _URL.findall(lead)))[:MAX_URLS]


def quotes_in(lead: str) -> list[str]:
    """What a line sets in quotation marks, or else each of its sentences."""
    quotes: list[str] = []
    for line in _URL.sub("", lead).splitlines():
        text = _LINE_OPENING.sub("", line).strip()
        marked = ["".join(groups) for groups in _QUOTATION.findall(text)]
        # Marks round a few words are the sentence's own, as in: Click "Save changes" to go on.
        if not marked or (4 * sum(map(len, marked)) < len(text) and max(map(len, marked)) < 20):
            is_apparatus = _ONLY_A_SOURCE.fullmatch(text) or leads_in(text)
            marked = [] if is_apparatus else [text]
        for piece in (piece for each in marked for piece in _OMISSION.split(render(each))):
            quotes += [piece[start:end] for start, end in sentence_spans(piece)]
    return list(dict.fromkeys(each for each in quotes if re.search(r"\w", each)))[:MAX_QUOTES]
