"""A page as a flat run of styled paragraphs and tables, which DOCX and PDF both set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

from reachnet.reports.escaping import spaced, visible
from reachnet.reports.layout import Layout, Prose, Slot, summary_of
from reachnet.reports.page import Chapter, Claim, Notice, Page, Passage
from reachnet.text.labels import labels_in

_WIDEST = 40


@dataclass(frozen=True)
class Piece:
    text: str
    style: str = ""
    """`strong`, `emphasis`, `muted`, or for a citation `link` or its sentence's grade."""
    reference: int = 0


@dataclass(frozen=True)
class Paragraph:
    style: str
    pieces: Sequence[Piece] = ()
    level: int = 0
    number: int = 0
    """Of a step or a reference."""


@dataclass(frozen=True)
class Table:
    rows: list[list[list[Piece]]]
    has_header: bool
    shares: list[float]
    """Of the text's width, by column."""
    style: str = "table"


def flow_of(page: Page, layout: Layout) -> Iterator[Paragraph | Table]:
    for part in layout:
        if isinstance(part, Prose):
            styles = ("strong" if r.strong else "emphasis" * r.emphasis for r in part.runs)
            yield Paragraph(part.kind, list(map(_text, (r.text for r in part.runs), styles)))
        else:
            yield from _filling(part, page)


def _filling(slot: Slot, page: Page) -> Iterator[Paragraph | Table]:
    labels = labels_in(page.language)
    match slot.name:
        case "summary":
            yield Paragraph("summary", [_text(summary_of(page))])
        case "alerts":
            yield from (Paragraph("alert", _notice(alert)) for alert in page.alerts)
        case "chapter":
            yield from _chapter(page.chapters[slot.index], page)
        case "conflicts" if page.conflicts:
            yield Paragraph("heading", [_text(labels.conflicts["heading"])])
            for dispute in page.conflicts:
                yield Paragraph("ruling", [_text(dispute.ruling)])
                for side in dispute.sides:
                    said = _text(side.text.rstrip(), "muted" * (side.role == "overruled"))
                    label = _text(side.label + labels.colon, "strong")
                    yield Paragraph("side", [label, said, *_citations(side.references)])
        case "notes" if page.notes:
            yield Paragraph("heading", [_text(labels.notes["heading"])])
            yield from (Paragraph("item", _notice(note)) for note in page.notes)
        case "references":
            yield from _references(page)


def _references(page: Page) -> Iterator[Paragraph]:
    labels = labels_in(page.language)
    yield Paragraph("heading", [_text(labels.references)])
    for each in page.references:
        quote = f"{labels.colon}“{each.wording}”" if each.wording else ""
        pieces = [_text(each.source), _text(labels.comma + each.locator + quote, "muted")]
        yield Paragraph("reference", pieces, number=each.number)
    yield Paragraph("remark", [_text(page.assurance)])
    if page.skipped:
        yield Paragraph("remark", _notice(page.skipped))
        yield from (Paragraph("skipped", [_text(each)]) for each in page.skipped_files)


def _chapter(chapter: Chapter, page: Page) -> Iterator[Paragraph | Table]:
    labels = labels_in(page.language)
    if chapter.heading:
        yield Paragraph("heading", [_text(chapter.heading)])
    for passage in chapter.passages:
        claims, origin = passage.claims, _text(labels.source + labels.colon)
        match passage.kind:
            case "paragraph":
                yield Paragraph("paragraph", [p for c in claims for p in (*_said(c), _SPACE)][:-1])
            case "list":
                for each in claims:
                    style = "step" if each.step else "item"
                    yield Paragraph(style, _said(each), each.level, each.step)
            case "code":
                for each in claims:
                    yield Paragraph("code", [Piece(visible(each.text))])
                    yield Paragraph("origin", [origin, *_citations(each.references, "link")])
            case "table":
                yield _table(passage)
        if passage.reference:
            yield Paragraph("origin", [origin, *_citations([passage.reference], "link")])


def _table(table: Passage) -> Table:
    rows = []
    for claim, cells, last in table.rows:
        rows.append([[_text(cell)] for cell in cells])
        rows[-1][last] += _citations(claim.references, claim.grade)
    widths = [max(_width(cell) for cell in column) for column in zip(*rows, strict=True)]
    return Table(rows, table.has_header, [width / sum(widths) for width in widths])


def _width(cell: list[Piece]) -> int:
    text = "".join(piece.text for piece in cell)[:_WIDEST]
    width = len(text) + sum(east_asian_width(character) in "WF" for character in text)
    return min(width + 6, _WIDEST)


def _said(claim: Claim) -> list[Piece]:
    return [_text(claim.text), *_citations(claim.references, claim.grade)]


def _citations(references: Sequence[int], grade: str = "quoted") -> list[Piece]:
    return [Piece(f"[{number}]", grade, number) for number in references]


def _notice(notice: Notice) -> list[Piece]:
    return [_text(notice.lead, "strong"), _text(notice.text)]


def _text(text: str, style: str = "") -> Piece:
    return Piece(spaced(text), style)


_SPACE = Piece(" ")
