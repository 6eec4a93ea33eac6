"""Which of the passages that a search found are a sentence's evidence."""

import re
from collections.abc import Collection, Sequence
from itertools import chain, repeat
from posixpath import basename
from urllib.parse import unquote

from reachnet.contracts.searching import FoundPassage
from reachnet.text.markup import render
from reachnet.text.numbers import numbers_in
from reachnet_agents.qa.support.findings import Claim
from reachnet_agents.qa.support.headings import statements_for
from reachnet_agents.qa.support.lead_ins import denials_over, under
from reachnet_agents.qa.support.quoting import quoted
from reachnet_agents.qa.support.scoring import new_terms
from reachnet_agents.qa.support.statements import Statement
from reachnet_agents.qa.verifying.labels import states_something

_LEAST_NEW_TERMS = 2


def claim_on(sentence: str, passages: Sequence[FoundPassage]) -> Claim:
    texts = [_text_of(each, sentence) for each in passages]
    return Claim(sentence, texts, [each.headings for each in passages])


def _text_of(passage: FoundPassage, sentence: str) -> str:
    """A heading is one of its sentences only if it states something, or is what is quoted."""
    opening = render(passage.quote.partition("\n")[0])
    stating = [
        each
        for each in passage.headings
        if (each in opening and states_something(each))
        or quoted(Statement(sentence), [Statement(each)])
    ]
    blocks = list(zip(passage.sentences, chain(passage.depths, repeat(0)), strict=False))
    denials = denials_over(blocks, "".join(passage.headings[-1:]))
    return "\n\n".join([*stating, *map(under, denials, passage.sentences)])


def evidence_for(sentence: str, passages: Sequence[FoundPassage]) -> list[FoundPassage]:
    """As few as will do: in a heap of passages, nearly every word and number turns up somewhere."""
    return evidence_by_terms(sentence, passages) or list(passages[:2])


def evidence_by_terms(sentence: str, passages: Sequence[FoundPassage]) -> list[FoundPassage]:
    """None where terms say little, as across languages, and only the search's order can tell."""
    claim, read = Statement(sentence), []
    for passage in passages:
        statements = statements_for(claim_on(sentence, [passage]))
        if quoted(claim, statements):
            return [passage]
        read.append((passage, statements))
    if not read:
        return []

    def lack(statements: Sequence[Statement]) -> tuple[int, int]:
        in_one = min((len(new_terms(claim, [each])) for each in statements), default=0)
        # Of equals, the one that has the terms in its own words, and not just in its headings.
        unsaid = claim.terms.difference(*(each.terms for each in statements))
        return len(new_terms(claim, statements)) + in_one, len(unsaid)

    best, held = min(read, key=lambda pair: lack(pair[1]))
    missing = len(new_terms(claim, held))
    if 2 * missing > len(claim.terms):
        return []
    other, more = min(read, key=lambda pair: len(new_terms(claim, [*held, *pair[1]])))
    adds_enough = missing - len(new_terms(claim, [*held, *more])) >= _LEAST_NEW_TERMS
    lends_a_number = other.source != best.source and _gives_another_number(claim, held)
    return [best, other] if adds_enough and not lends_a_number else [best]


def _gives_another_number(claim: Statement, statements: Sequence[Statement]) -> bool:
    """Then the claim's own must not be looked for elsewhere, since some document has any number."""
    closest = min(statements, key=lambda each: len(new_terms(claim, [each])), default=claim)
    stated, given = (set(numbers_in(each.text)) for each in (claim, closest))
    return bool(stated and given) and not stated & given


def sources_named(references: Sequence[str], sources: Collection[str]) -> set[str]:
    """By their path, or else by their file name. A reference to no known source is ignored."""
    named: set[str] = set()
    for reference in map(unquote, references):
        whole = [each for each in sources if _mentions(reference, each)]
        by_name = (each for each in sources if _mentions(reference, basename(each)))
        named.update([max(whole, key=len)] if whole else by_name)
    return named


def _mentions(reference: str, name: str) -> bool:
    return bool(name and re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", reference, re.ASCII))
