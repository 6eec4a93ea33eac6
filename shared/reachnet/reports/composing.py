"""A checked manuscript as a page."""

import datetime
from collections.abc import Sequence

from reachnet.contracts.conflict import Disclosure, wording_of
from reachnet.contracts.draft import Block, Section, Sentence
from reachnet.contracts.evidence import Evidence
from reachnet.contracts.report import PublishRequest
from reachnet.reports.page import (
    Chapter,
    Claim,
    Dispute,
    Page,
    Passage,
    Quote,
    Reference,
    Side,
    Source,
)
from reachnet.reports.places import joint_locator
from reachnet.reports.remarks import alerts_of, notes_of, notice, skipped_files
from reachnet.text.labels import labels_in
from reachnet.text.locators import in_language


def compose(request: PublishRequest, date: datetime.date) -> Page:
    """The request's verdict must have passed, with a grade for each sentence."""
    draft, composer = request.manuscript.draft, _Composer(request)
    labels = labels_in(draft.language)
    chapters = [composer.chapter(section) for section in draft.sections]
    conflicts = [composer.dispute(each) for each in request.manuscript.conflicts]
    assurance = labels.paraphrased if "checked" in request.verdict.grades else labels.quoted
    count = len(request.skipped)
    return Page(
        title=draft.title,
        language=draft.language,
        date=date,
        alerts=alerts_of(request, labels),
        chapters=chapters,
        conflicts=conflicts,
        notes=notes_of(request, labels),
        references=list(composer.references.values()),
        assurance=assurance.strip("*"),
        skipped=notice("skipped", labels.skipped.format(count=count)) if count else None,
        skipped_files=skipped_files(request, labels),
        sources=[Source(name=n, collection=c, hash=h) for n, c, h in composer.sources],
        quotes=composer.quotes,
    )


def _with_bullets_joined(blocks: Sequence[Block]) -> list[Block]:
    """Neighbouring lists read as one, which a line that names a source would cut in two."""
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined and joined[-1].kind == block.kind == "bullets" else None
        if last and last.sentences[0].depth == block.sentences[0].depth:
            joined[-1] = last.model_copy(update={"sentences": [*last.sentences, *block.sentences]})
        else:
            joined.append(block)
    return joined


class _Composer:
    """Numbers references in the order in which they are first cited."""

    def __init__(self, request: PublishRequest) -> None:
        self.references: dict[tuple[str, str, str], Reference] = {}
        self.sources: dict[tuple[str, str, str], int] = {}
        self.quotes: list[Quote] = []
        self._positions: dict[tuple[tuple[str, str, str], int, int], int] = {}
        self._evidence = {each.id: each for each in request.manuscript.evidence}
        self._grades = filter(None, request.verdict.grades)
        self._language = request.manuscript.draft.language
        self._labels = labels_in(self._language)
        self._steps = 0

    def chapter(self, section: Section) -> Chapter:
        if section.heading:
            self._steps = 0
        blocks = [block for block in section.blocks if block.sentences]
        passages = list(map(self._passage, _with_bullets_joined(blocks)))
        return Chapter(heading=section.heading, passages=passages)

    def _passage(self, block: Block) -> Passage:
        first, *rest = block.sentences
        # Steps that code or a sub-list interrupts go on counting.
        if block.kind in ("paragraph", "table") or (block.kind == "bullets" and not first.depth):
            self._steps = 0
        if block.kind == "paragraph" or block.kind == "code":
            return Passage(kind=block.kind, claims=[self._claim(s) for s in block.sentences])
        if block.kind != "table":
            return self._list(block)
        has_header = bool(rest) and all(self._evidence[n].kind != "row" for n in first.evidence)
        header = [self._claim(first, cites=False)] if has_header else []
        body = rest if has_header else block.sentences
        joint = self._joint_reference(body)
        claims = header + [self._claim(row, cites=not joint) for row in body]
        return Passage(kind="table", claims=claims, has_header=has_header, reference=joint)

    def dispute(self, conflict: Disclosure) -> Dispute:
        words, sides = self._labels.conflicts, []
        roles = ("prevails", "overruled") if conflict.ground else ("one", "other")
        both = conflict.first, conflict.second
        for role, side, date in zip(roles, both, conflict.dates, strict=True):
            text = self._statement(side[0], date, conflict) if side else words["withheld"]
            numbers = (self._number(e.source, e.locator, [self._quote(e)]) for e in side)
            cited, quotes = list(dict.fromkeys(numbers)), list(map(self._quote, side))
            sides.append(
                Side(role=role, label=words[role], text=text, quotes=quotes, references=cited)
            )
        ruling = words[conflict.ground or "unresolved"]
        return Dispute(ruling=ruling, is_resolved=bool(conflict.ground), sides=sides)

    def _statement(self, voice: Evidence, date: str, conflict: Disclosure) -> str:
        origin = self._labels.comma.join(filter(None, (voice.source, date)))
        quote = wording_of(voice, conflict.headers)
        return self._labels.conflicts["statement"].format(quote=quote, source=origin, markers="")

    def _list(self, block: Block) -> Passage:
        joint, claims, level = self._joint_reference(block.sentences), [], -1
        for sentence in block.sentences:
            level = min(level + 1, max(0, sentence.depth - block.sentences[0].depth))
            is_step = block.kind == "steps" and not level
            self._steps += is_step
            claims.append(self._claim(sentence, not joint, level, self._steps * is_step))
        return Passage(kind="list", claims=claims, reference=joint)

    def _claim(self, said: Sentence, cites: bool = True, level: int = 0, step: int = 0) -> Claim:
        quotes = [self._quote(self._evidence[name]) for name in said.evidence]
        numbers = []
        for name, position in zip(said.evidence, quotes, strict=True) if cites else ():
            each, text = self._evidence[name], self.quotes[position].text
            wording = "" if text == said.text else text
            numbers.append(self._number(each.source, each.locator, [position], wording))
        return Claim(
            text=said.text,
            grade=next(self._grades),
            quotes=quotes,
            references=list(dict.fromkeys(numbers)),
            level=level,
            step=step,
        )

    def _joint_reference(self, items: Sequence[Sentence]) -> int | None:
        cited = [(item, self._evidence[name]) for item in items for name in item.evidence]
        places = {(each.source, each.hash, *each.headings) for _, each in cited}
        if len(items) < 2 or len(places) > 1:
            return None
        quotes = [self._quote(each) for _, each in cited]
        if [item.text for item, _ in cited] != [self.quotes[each].text for each in quotes]:
            return None
        locator = joint_locator([each.locator for _, each in cited])
        return self._number(cited[0][1].source, locator, quotes) if locator else None

    def _quote(self, each: Evidence) -> int:
        key = each.source, each.collection, each.hash
        position = self._positions.setdefault((key, each.start, each.end), len(self.quotes))
        if position == len(self.quotes):
            quote = Quote(
                source=self.sources.setdefault(key, len(self.sources)),
                start=each.start,
                locator=each.locator,
                text=each.text,
                heading=each.headings[-1] if each.headings else "",
            )
            self.quotes.append(quote)
        return position

    def _number(self, source: str, locator: str, quotes: list[int], wording: str = "") -> int:
        if known := self.references.get((source, locator, wording)):
            known.quotes.extend(each for each in quotes if each not in known.quotes)
            return known.number
        self.references[source, locator, wording] = Reference(
            number=len(self.references) + 1,
            source=source,
            locator=in_language(locator, self._language),
            wording=wording,
            quotes=list(dict.fromkeys(quotes)),
        )
        return len(self.references)
