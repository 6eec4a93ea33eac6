"""Claims and evidence as sentences, and which of the evidence's bear on a claim."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from reachnet.text.language import HAN, Language, language_of
from reachnet.text.markup import CELL_SEPARATOR
from reachnet.text.sentences import sentence_spans
from reachnet_agents.qa.support.lexicon import normal
from reachnet_agents.qa.support.tokens import Token, tokens_of

PREMISE_TOKENS = 110
PREMISE_SENTENCES = 4

_LONGEST_SENTENCE = 1_000
# A line was only wrapped if it ends in a comma or a small word, or the next goes on in lower case.
_LINE_BREAK = re.compile(r"\n\s*\n|(?<![,，])(?<! [a-z]{2})(?<! the| and| not| for)\n(?! *[a-z])")


@dataclass(frozen=True)
class Statement:
    original: str
    evidence: int = 0
    """Which evidence text it is from."""
    subject: str = ""
    """The headings above it that name what a claim speaks of."""
    reading: str = ""
    """What it means, where its table's title makes that other than what it spells."""

    @cached_property
    def text(self) -> str:
        return normal(self.reading or self.original)

    @property
    def prose(self) -> str:
        """As a model reads it best."""
        return ": ".join(filter(None, [self.subject, self.text.replace(CELL_SEPARATOR, ": ")]))

    @cached_property
    def in_context(self) -> "Statement":
        """With its subject as part of its text."""
        text = f"{self.subject}: {self.reading or self.original}"
        return Statement(text, self.evidence) if self.subject else self

    @cached_property
    def language(self) -> Language:
        return language_of(self.text)

    @cached_property
    def tokens(self) -> list[Token]:
        return tokens_of(self.text)

    @cached_property
    def keys(self) -> list[str]:
        return [token.key for token in self.tokens]

    @cached_property
    def terms(self) -> frozenset[str]:
        """Content words. In Chinese, pairs of characters stand for words."""
        words = {t.key for t in self.tokens if t.is_content and not HAN.match(t.key)}
        characters = "".join(t.key if HAN.match(t.key) else " " for t in self.tokens)
        pairs = {first + second for first, second in pairwise(characters)}
        return frozenset(words | {pair for pair in pairs if " " not in pair})

    def words(self, tokens: Sequence[Token]) -> str:
        """A run of its tokens as it spells them, short enough for a reason."""
        return self.text[tokens[0].start : tokens[-1].end][:80] if tokens else ""


def statements_of(evidence: Sequence[str]) -> list[Statement]:
    return [
        Statement(block[cut : min(cut + _LONGEST_SENTENCE, end)], place)
        for place, text in enumerate(evidence)
        for block in _LINE_BREAK.split(text)
        for start, end in sentence_spans(block)
        for cut in range(start, end, _LONGEST_SENTENCE)
    ]


def runs_of(statements: Sequence[Statement], length: int) -> list[Statement]:
    starts = range(max(len(statements) - length, 0) + 1)
    return [joined(statements[start : start + length]) for start in starts]


def joined(statements: Sequence[Statement]) -> Statement:
    """A subject is said once, and again where it changes."""
    first = statements[0]
    rest = (
        each.in_context if each.subject != last.subject else each
        for last, each in pairwise(statements)
    )
    text = " ".join(each.reading or each.original for each in (first, *rest))
    return Statement(text, first.evidence, first.subject)


def are_foreign(first: Statement, second: Statement) -> bool:
    return any(
        one.language == "zh" and not HAN.search(other.text)
        for one, other in ((first, second), (second, first))
    )


def covering(claim: Statement, statements: Sequence[Statement]) -> list[Statement]:
    """A few sentences that together hold most of the claim's terms, in their own order."""
    chosen: list[int] = []
    open_terms, room = set(claim.terms), PREMISE_TOKENS

    def worth(place: int) -> float:
        terms = statements[place].terms
        opened = statements[place].in_context.terms & open_terms
        return len(opened) + 0.3 * len(terms & claim.terms) - 0.001 * len(terms)

    candidates = list(range(len(statements)))
    while candidates and len(chosen) < PREMISE_SENTENCES:
        best = max(candidates, key=worth)
        if chosen and worth(best) < 0.5:
            break
        chosen.append(best)
        open_terms -= statements[best].in_context.terms
        room -= len(statements[best].tokens)
        candidates = [p for p in candidates if p != best and len(statements[p].tokens) <= room]
    return [statements[place] for place in sorted(chosen)]
