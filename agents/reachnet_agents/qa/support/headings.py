"""What the headings above evidence add to it: the subject that its sentences leave unsaid."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reachnet.text.patterns import lazy_regex
from reachnet_agents.qa.support.findings import Claim
from reachnet_agents.qa.support.lead_ins import with_denials
from reachnet_agents.qa.support.names import identifiers_in
from reachnet_agents.qa.support.scales import in_full
from reachnet_agents.qa.support.statements import Statement, are_foreign, statements_of

_YEAR_OR_VERSION = lazy_regex(r"[12]\d{3}|\d+(?:\.\d+){2,}")
_LISTING = lazy_regex(r"\b(?:and|or|vs|versus)\b|[,&/、和与及]", re.IGNORECASE)


def statements_for(claim: Claim) -> list[Statement]:
    """The sentences of its evidence, each with the headings that the claim draws on."""
    stated = Statement(claim.text)
    statements = in_full(claim, statements_of(list(map(with_denials, claim.evidence))))
    if not any(claim.headings):
        return statements
    held = {key for each in statements for key in each.keys}
    usable = [
        [each for each in _narrowed(trail) if not _lends_a_number(each, stated, held)]
        for trail in claim.headings
    ]
    return [
        replace(each, subject=_subject(stated, each, usable[each.evidence])) for each in statements
    ]


def evidence_with_subjects(claim: Claim) -> list[str]:
    """Its evidence texts, each after the headings that the claim draws on."""
    statements = statements_for(claim)
    subjects = [
        dict.fromkeys(s.subject for s in statements if s.evidence == place and s.subject)
        for place in range(len(claim.evidence))
    ]
    return [": ".join([*own, text]) for own, text in zip(subjects, claim.evidence, strict=True)]


def _narrowed(trail: Sequence[str]) -> list[Statement]:
    """Under "X100 and X200 › X100", nothing is said of the X200."""
    headings = list(map(Statement, trail))
    return [
        each
        for place, each in enumerate(headings)
        if not _LISTING.search(each.text)
        or not any(each.terms & inner.terms for inner in headings[place + 1 :])
    ]


def _subject(claim: Statement, statement: Statement, headings: Sequence[Statement]) -> str:
    wanted = claim.terms - statement.terms
    chosen: list[str] = []
    for heading in reversed(headings):
        # Across languages, no shared term shows which heading is meant.
        is_meant = heading.terms & wanted or (
            are_foreign(claim, heading) and are_foreign(claim, statement)
        )
        if is_meant and not _names_another(statement, heading):
            chosen.insert(0, heading.text)
            wanted -= heading.terms
    return ", ".join(chosen)


def _names_another(statement: Statement, heading: Statement) -> bool:
    """A sentence on the X100 is not about the X200, even on the X200's page."""
    own, above = ({found[0] for found in identifiers_in(e.text)} for e in (statement, heading))
    forms = [{re.sub(r"\d+", "0", name) for name in names} for names in (own, above)]
    return bool(forms[0] & forms[1]) and not own & above


def _lends_a_number(heading: Statement, claim: Statement, held: set[str]) -> bool:
    """The numbers of "3. Leave" and "X200" count nothing. Years and versions stand anywhere."""
    keys = ["<start>", *claim.keys, "<end>"]
    pairs = set(zip(heading.keys, heading.keys[1:], strict=False))
    return any(
        not pairs & {(keys[place], token.key), (token.key, keys[place + 2])}
        for place, token in enumerate(claim.tokens)
        if token.is_number and token.key in heading.keys
        if token.key not in held and not _YEAR_OR_VERSION.fullmatch(token.key)
    )
