"""Whether a report's quotes still stand in their sources as those are now."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from reachnet.contracts.verification import JudgedSentence
from reachnet.reports.context import blocks_of
from reachnet.reports.page import Page, Quote
from reachnet.standards.catalog import standards_named
from reachnet.standards.screening import conceal
from reachnet.text.markup import join_lines
from reachnet.text.sentences import sentence_spans
from reachnet_agents.publishing.rechecking.revisiting import Revisit

_LEAST_LIKENESS = 0.6
_MAX_COMPARED = 500


@dataclass(frozen=True)
class _Standing:
    stands: bool
    reason: str
    source: str
    locator: str
    quote: str


@dataclass(frozen=True)
class _Unit:
    """A whole sentence, row or code block."""

    text: str
    locator: str
    heading: str


def judge(page: Page, revisits: Sequence[Revisit]) -> list[JudgedSentence]:
    sources = [_Source(each) for each in revisits]
    standings = [sources[quote.source].standing(quote) for quote in page.quotes]
    cited = [(f"sentence {n}", each.text, each.quotes) for n, each in enumerate(page.claims, 1)]
    sides = (side for dispute in page.conflicts for side in dispute.sides if side.quotes)
    cited += [("conflict", side.text.strip(), side.quotes) for side in sides]
    sentences = []
    for place, text, quotes in cited:
        worst = min((standings[each] for each in quotes), key=lambda each: each.stands)
        sentences.append(
            JudgedSentence(
                text=text,
                place=place,
                verdict="supported" if worst.stands else "unsupported",
                score=worst.stands,
                publishable=worst.stands,
                reason=worst.reason,
                source=worst.source,
                locator=worst.locator,
                quote=worst.quote,
            )
        )
    return sentences


class _Source:
    def __init__(self, revisit: Revisit) -> None:
        self._now = revisit.now
        self._document = revisit.document

    def standing(self, quote: Quote) -> _Standing:
        name, state = self._now.source, self._now.state
        if state in ("unchanged", "moved"):
            return _Standing(True, "Its source is as it was.", name, quote.locator, quote.text)
        if state != "changed":
            return _Standing(False, f"Its source {name} is {state}.", name, quote.locator, "")
        found = self._places(join_lines(quote.text))
        # A heading that was renamed changes nothing. One that now heads other words does.
        if any(unit.heading == quote.heading for unit in self._units):
            found, astray = [each for each in found if each.heading == quote.heading], found
            if astray and not found:
                reason = f"Its quote is no longer under “{quote.heading}” in {name}."
                return _Standing(False, reason, name, astray[0].locator, quote.text)
        if found:
            reason = "Its source has changed, and still holds the quote."
            return _Standing(True, reason, name, found[0].locator, quote.text)
        return self._fallen(quote)

    def _places(self, text: str) -> list[_Unit]:
        """Where whole sentences make it up: part of a longer one may mean something else."""
        wanted, found = _squeezed(text), []
        for first, said in enumerate(self._texts):
            last = first + 1
            while said != wanted and wanted.startswith(said) and last < len(self._texts):
                said, last = said + self._texts[last], last + 1
            if said == wanted:
                found.append(self._units[first])
        return found

    def _fallen(self, quote: Quote) -> _Standing:
        name, reason = self._now.source, f"{self._now.source} no longer holds its quote."
        near = [each for each in self._units if each.heading == quote.heading] or self._units
        by_text = {each.text[:_MAX_COMPARED]: each for each in near[: 4 * _MAX_COMPARED]}
        wanted = quote.text[:_MAX_COMPARED]
        for text in difflib.get_close_matches(wanted, by_text, 1, _LEAST_LIKENESS):
            closest = conceal(by_text[text].text, standards_named([]))
            return _Standing(False, f"{reason} It now says:", name, by_text[text].locator, closest)
        return _Standing(False, reason, name, quote.locator, "")

    @cached_property
    def _texts(self) -> list[str]:
        return [_squeezed(each.text) for each in self._units]

    @cached_property
    def _units(self) -> list[_Unit]:
        units = []
        for block, passage in blocks_of(self._document) if self._document else []:
            heading = passage.headings[-1] if passage.headings else ""
            has_sentences = block.kind in ("prose", "bullet", "step")
            spans = sentence_spans(block.quote) if has_sentences else [(0, len(block.quote))]
            for span in (block.slice(start, end) for start, end in spans):
                if text := join_lines(span.text):
                    units.append(_Unit(text, span.locator, heading))
        return units


def _squeezed(text: str) -> str:
    """Without spaces, or the stars of emphasis that runs over several sentences."""
    return "".join(text.replace("**", "").split())
