"""The order of a report's parts, and a template's own words between them."""

from dataclasses import dataclass
from typing import Literal

from reachnet.reports.page import Page
from reachnet.text.phrasebook import Phrasebook

WORDS = Phrasebook("reachnet.reports")


@dataclass(frozen=True)
class Slot:
    """A part that only the report fills."""

    name: Literal["summary", "alerts", "chapter", "conflicts", "notes", "references"]
    index: int = 0


@dataclass(frozen=True)
class Run:
    text: str
    strong: bool = False
    emphasis: bool = False


@dataclass(frozen=True)
class Prose:
    kind: Literal["title", "heading", "subheading", "paragraph", "item", "rule"]
    runs: tuple[Run, ...] = ()


Layout = list[Slot | Prose]


def default_layout(page: Page) -> Layout:
    chapters = (Slot("chapter", index) for index in range(len(page.chapters)))
    opening: Layout = [Prose("title", (Run(page.title),)), Slot("summary"), Slot("alerts")]
    return [*opening, *chapters, Slot("conflicts"), Slot("notes"), Slot("references")]


def title_of(page: Page, layout: Layout) -> str:
    """The layout's first title, which footers and a file's properties repeat."""
    titles = (part for part in layout if isinstance(part, Prose) and part.kind == "title")
    return next(("".join(run.text for run in each.runs) for each in titles), "") or page.title


def summary_of(page: Page) -> str:
    count = len({source.name for source in page.sources})
    facts = [
        WORDS.say(page.language, "date", date=page.date),
        WORDS.say(page.language, "source" if count == 1 else "sources", count=count),
    ]
    return " · ".join(facts)
