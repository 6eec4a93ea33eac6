"""Requests to publish, made straight from documents: every block of each becomes a sentence."""

import datetime
import io
from collections.abc import Mapping
from itertools import groupby

import docx
import pypdfium2
from lxml import html
from markdown_it import MarkdownIt

from reachnet.contracts.draft import Block, Draft, Section, Sentence
from reachnet.contracts.evidence import Evidence
from reachnet.contracts.manuscript import Manuscript
from reachnet.contracts.report import PublishRequest
from reachnet.contracts.verdict import DEFAULT_STANDARDS, Verdict
from reachnet.documents.reading import read_document
from reachnet.reports.composing import compose
from reachnet.reports.context import blocks_of
from reachnet.reports.page import Page
from reachnet.text.language import language_of

FORMATS = ("md", "html", "docx", "pdf")
_KINDS = {"prose": "paragraph", "bullet": "bullets", "step": "steps", "code": "code"}

GUIDE = """# Guide

## Rates

Meals cost 150 yuan a day.

| City | Limit |
| --- | --- |
| Shanghai | 600 |
| Chengdu | 400 |

## Claiming

1. Keep the receipts.
   - Paper ones count.
2. Send the form.

```sh
claim --all
  --now
```
"""


def evidence_in(documents: Mapping[str, str], collection: str = "default") -> list[Evidence]:
    read = [read_document(name, text.encode()) for name, text in documents.items()]
    return [
        Evidence(
            id=f"e{number}-{span.start}",
            collection=collection,
            source=document.name,
            hash=content_hash,
            confidence=1,
            headings=list(passage.headings),
            **{
                name: getattr(span, name)
                for name in ("locator", "start", "end", "quote", "kind", "markup", "depth")
            },
        )
        for number, document in enumerate(read)
        for content_hash in [document.hash]
        for span, passage in blocks_of(document)
    ]


def request_of(evidence: list[Evidence], title: str = "Guide", conflicts=(), **more):
    sections = []
    for headings, under in groupby(evidence, lambda each: each.headings):
        blocks = [
            Block(kind=kind, sentences=[_sentence(each) for each in alike])
            for kind, alike in groupby(under, _kind)
        ]
        sections.append(Section(heading=headings[-1] if headings else "", blocks=blocks))
    draft = Draft(title=title, language=language_of(title), sections=sections)
    return passed(Manuscript(draft=draft, evidence=evidence, conflicts=list(conflicts)), **more)


def passed(manuscript: Manuscript, **more) -> PublishRequest:
    quotes = {each.id: each.text for each in manuscript.evidence}
    sentences = manuscript.draft.sentences
    grades = ["quoted" if s.text == quotes[s.evidence[0]] else "checked" for s in sentences]
    standards = list(DEFAULT_STANDARDS)
    verdict = Verdict(manuscript_hash=manuscript.hash, standards=standards, grades=grades)
    return PublishRequest(manuscript=manuscript, verdict=verdict, **more)


def page_of(text: str = GUIDE, title: str = "Guide", **more) -> Page:
    return composed(request_of(evidence_in({"guide.md": text}), title, **more))


def composed(request: PublishRequest) -> Page:
    return compose(request, datetime.date(2026, 3, 9))


def text_in(file: bytes, kind: str) -> str:
    """What a reader sees, on one line."""
    if kind == "docx":
        paragraphs = docx.Document(io.BytesIO(file)).element.body.xpath(".//w:p")
        text = " ".join(each.text for each in paragraphs)
    elif kind == "pdf":
        with pypdfium2.PdfDocument(file) as document:
            text = " ".join(page.get_textpage().get_text_bounded() for page in document)
    else:
        markup = MarkdownIt().render(file.decode()) if kind == "md" else file.decode()
        text = html.document_fromstring(markup).body.text_content()
    return " ".join(text.replace("\u2060", "").replace("\u200b", "").split())


def _kind(each: Evidence) -> str:
    return "steps" if each.depth else _KINDS.get(each.kind, "table")


def _sentence(each: Evidence) -> Sentence:
    return Sentence(text=each.text, evidence=[each.id], depth=each.depth)
