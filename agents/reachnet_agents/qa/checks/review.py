"""All that a check may look at, and what it may say."""

import datetime
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from reachnet.contracts.collection import Trust
from reachnet.contracts.draft import Draft, Sentence
from reachnet.contracts.evidence import Evidence
from reachnet.contracts.manuscript import CheckRequest
from reachnet.contracts.standards import Standard
from reachnet.contracts.verdict import Grade
from reachnet_agents.qa.support import Claim, Support
from reachnet_agents.qa.support.lead_ins import under


@dataclass(frozen=True)
class Objection:
    """To a sentence, to a heading, or with neither to the whole draft."""

    reason: str
    sentence: int | None = None
    heading: int | None = None
    bars: Sequence[str] = ()
    """Evidence that no later draft may cite."""
    is_minor: bool = False
    """Only a warning, whatever the standard's severity."""


Objections = Iterator[Objection]


@dataclass(frozen=True)
class Review:
    request: CheckRequest
    standards: Sequence[Standard]
    faults: Mapping[str, str]
    """From re-reading the sources, by evidence id."""
    trust_of: Callable[[str], Trust]
    today: datetime.date
    supports: Sequence[Support] = ()
    """What the support checker made of `claims`."""
    before: Mapping[str, str] = field(default_factory=dict)
    """What the sources say just before the evidence that is paraphrased, by its id."""
    denials: Mapping[str, str] = field(default_factory=dict)
    """The lead-in that denies a list's item, by the item's id."""

    @property
    def draft(self) -> Draft:
        return self.request.manuscript.draft

    @cached_property
    def sentences(self) -> list[Sentence]:
        return self.draft.sentences

    @cached_property
    def evidence(self) -> dict[str, Evidence]:
        return {each.id: each for each in self.request.manuscript.evidence}

    @cached_property
    def citations(self) -> list[tuple[int, Evidence]]:
        """Each piece of cited evidence, with the position of the sentence that cites it."""
        numbered = enumerate(self.sentences)
        return [(place, each) for place, sentence in numbered for each in self.cited(sentence)]

    @cached_property
    def paraphrases(self) -> dict[int, Sentence]:
        """The sentences that cite evidence without being one of its quotes, by position."""
        return {
            position: sentence
            for position, sentence in enumerate(self.sentences)
            if (quotes := self.quotes(sentence)) and sentence.text not in quotes
        }

    @property
    def claims(self) -> list[Claim]:
        return list(map(self.claim, self.paraphrases))

    @property
    def headings(self) -> list[str]:
        """The title, then each section's heading, as `Failure.heading` counts them."""
        return [self.draft.title, *(section.heading for section in self.draft.sections)]

    @cached_property
    def headings_above(self) -> list[str]:
        """For each sentence, the heading of its section."""
        return [
            section.heading
            for section in self.draft.sections
            for block in section.blocks
            for _ in block.sentences
        ]

    def cited(self, sentence: Sentence) -> list[Evidence]:
        return [self.evidence[name] for name in sentence.evidence if name in self.evidence]

    def quotes(self, sentence: Sentence) -> list[str]:
        return [each.text for each in self.cited(sentence)]

    def claim(self, position: int) -> Claim:
        sentence = self.sentences[position]
        cited = self.cited(sentence)
        return Claim(
            sentence.text,
            [under(self.denials.get(each.id, ""), each.text) for each in cited],
            headings=[each.headings for each in cited],
            before=[self.before.get(each.id, "") for each in cited],
            above=f"{self.draft.title} ; {self.headings_above[position]}",
        )

    def grade(self, sentence: Sentence) -> Grade:
        sound = (each for each in self.cited(sentence) if each.id not in self.faults)
        return "quoted" if any(sentence.text == each.text for each in sound) else "checked"
