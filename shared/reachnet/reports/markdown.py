"""A page as Markdown."""

import re
from collections.abc import Iterator, Sequence
from importlib.resources import files

from reachnet.reports.escaping import escape, fenced
from reachnet.reports.layout import Layout, Prose, Run, Slot
from reachnet.reports.page import Claim, Dispute, Notice, Page, Passage, Reference
from reachnet.stamp import stamp
from reachnet.text.labels import Labels, labels_in
from reachnet.text.language import language_of

_OPENINGS = {"title": "# ", "heading": "## ", "subheading": "### ", "item": "- ", "rule": "***"}


def report_markdown(page: Page, layout: Layout) -> str:
    labels, blocks = labels_in(page.language), list[str]()
    for part in layout:
        blocks += [_prose(part)] if isinstance(part, Prose) else _filling(part, page, labels)
    return stamp("\n\n".join(blocks), subject=page.title)


def unchecked_markdown(text: str) -> str:
    from jinja2 import Template

    source = (files(__package__) / "templates/unchecked.md.jinja").read_text("utf-8")
    paragraphs = [map(escape, each.splitlines()) for each in re.split(r"\n\s*\n", text.strip())]
    labels = labels_in(language_of(text))
    markdown = Template(source, trim_blocks=True).render(labels=labels, paragraphs=paragraphs)
    return stamp(markdown, subject=text)


def _prose(prose: Prose) -> str:
    return _OPENINGS.get(prose.kind, "") + "".join(map(_run, prose.runs))


def _run(run: Run) -> str:
    stars = "**" * run.strong + "*" * run.emphasis
    if not (text := escape(run.text)):
        return " " * bool(run.text)
    return f"{' ' * run.text[0].isspace()}{stars}{text}{stars}{' ' * run.text[-1].isspace()}"


def _filling(slot: Slot, page: Page, labels: Labels) -> Iterator[str]:
    match slot.name:
        case "alerts":
            yield from (f"> {_notice(alert)}" for alert in page.alerts)
        case "chapter":
            chapter = page.chapters[slot.index]
            if heading := escape(chapter.heading):
                yield f"## {heading}"
            for passage in chapter.passages:
                yield _passage(passage)
                if passage.reference:
                    yield f"{labels.source}{labels.colon}[{passage.reference}]"
        case "conflicts" if page.conflicts:
            yield f"## {labels.conflicts['heading']}"
            yield "\n".join(_dispute(each, labels) for each in page.conflicts)
        case "notes" if page.notes:
            yield f"## {labels.notes['heading']}"
            yield "\n".join(f"- {_notice(note)}" for note in page.notes)
        case "references":
            yield f"## {labels.references}"
            yield "\n".join(_reference(each, labels) for each in page.references)
            yield f"*{page.assurance}*"
            if page.skipped:
                listed = "".join(f"\n> - {escape(each)}" for each in page.skipped_files)
                yield f"> {_notice(page.skipped)}\n>{listed}"


def _passage(passage: Passage) -> str:
    claims = passage.claims
    match passage.kind:
        case "paragraph":
            return " ".join(_cited(escape(each.text), each.references) for each in claims)
        case "code":
            return "\n\n".join(f"{fenced(c.text)}\n\n{_markers(c.references)}" for c in claims)
        case "table":
            return _table(passage)
    return "\n".join(map(_item, claims))


def _item(claim: Claim) -> str:
    bullet = f"{claim.step}." if claim.step else "-"
    return _cited(f"{'    ' * claim.level}{bullet} {escape(claim.text)}", claim.references)


def _table(table: Passage) -> str:
    rows = []
    for claim, cells, last in table.rows:
        rows.append([escape(cell).replace("|", r"\|") for cell in cells])
        rows[-1][last] = _cited(rows[-1][last], claim.references)
    if not table.has_header:
        rows.insert(0, [""] * len(rows[0]))
    rows.insert(1, ["---"] * len(rows[0]))
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _dispute(dispute: Dispute, labels: Labels) -> str:
    lines = [f"- {dispute.ruling}"]
    for side in dispute.sides:
        said = escape(side.text) + " " * side.text.endswith(" ") + _markers(side.references)
        lines.append(f"    - {side.label}{labels.colon}{said}")
    return "\n".join(lines)


def _reference(each: Reference, labels: Labels) -> str:
    quote = f"{labels.colon}“{escape(each.wording)}”" if each.wording else ""
    return f"- [{each.number}] {escape(each.source)}{labels.comma}{escape(each.locator)}{quote}"


def _notice(notice: Notice) -> str:
    return _run(Run(notice.lead, strong=True)) + _run(Run(notice.text))


def _cited(text: str, references: Sequence[int]) -> str:
    return f"{text} {_markers(references)}" if references else text


def _markers(references: Sequence[int]) -> str:
    return "".join([f"[{number}]" for number in references])
