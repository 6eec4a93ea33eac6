"""What publishing is asked about a report that it published, and what it answers."""

import datetime
from typing import Literal

from reachnet.contracts.base import Contract
from reachnet.contracts.verification import Verification

SourceState = Literal["unchanged", "moved", "changed", "gone", "unreadable"]


class RecheckRequest(Contract):
    report: str
    """The name of the attached report. A second attached file is its manifest."""
    collections: list[str] = []
    """Where its source files are now. With none, they are sought where they were read."""


class SourceNow(Contract):
    source: str
    state: SourceState
    reason: str = ""


class ReportNow(Contract):
    edited: bool
    missing: list[str] = []
    """Its published sentences that it no longer holds."""
    unchecked: list[str] = []
    """Once it is edited, its sentences that are not the published ones."""
    published: datetime.datetime
    recorded: bool
    """Whether this network published it. If not, its manifest is taken on trust."""


class Recheck(Verification):
    """Its sentences are the published ones, each supported if all its quotes still stand."""

    report: ReportNow
    sources: list[SourceNow]

    @property
    def changes(self) -> list[str]:
        report = self.report
        state = "was edited or saved again after" if report.edited else "is unedited since"
        lines = [f"The report {state} its publication on {report.published:%Y-%m-%d %H:%M} UTC."]
        lines += [f"[removed or reworded] {each}" for each in report.missing]
        lines += [f"[never checked] {each}" for each in report.unchecked]
        differing = [each for each in self.sources if each.state != "unchanged"]
        lines += [f"[{s.state}] {s.source}{': ' * bool(s.reason)}{s.reason}" for s in differing]
        same, count = len(self.sources) - len(differing), len(self.sources)
        return [*lines, f"Sources unchanged: {same} of {count}."]

    @property
    def in_words(self) -> str:
        fallen = [
            each.describe(f"{each.place}: {each.text}", f"{each.source}, {each.locator}: ")
            for each in self.sentences
            if each.verdict != "supported"
        ]
        count = len(self.sentences)
        total = f"Quotes still stand for {count - len(fallen)} of {count} sentences."
        return "\n".join([*self.changes, *fallen, total, *self.notices])


class RecheckResult(Contract):
    recheck: Recheck | None
    """None when the report has no manifest."""
    markdown: str = ""
    """What the report says, whatever its format."""
