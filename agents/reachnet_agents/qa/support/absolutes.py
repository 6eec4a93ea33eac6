"""Whether a claim adds an "only", an "all" or an "at most". Entailment models let that pass."""

import tomllib
from collections.abc import Sequence

from reachnet_agents.qa.support.lexicon import data_file, whole_words
from reachnet_agents.qa.support.statements import Statement, are_foreign

_KINDS = [
    (whole_words(kind["stated"]), whole_words(f"{kind['stated']}|{kind['implied']}"))
    for kind in tomllib.loads(data_file("absolutes.toml")).values()
]


def added_absolute(claim: Statement, premise: Sequence[Statement]) -> str | None:
    """Why the claim says more than the sentences that it rests on, if it does."""
    for stated, borne in _KINDS:
        if word := stated.search(claim.text):
            rest = Statement(stated.sub(" ", claim.text))
            if not any(borne.search(each.in_context.text) for each in _drawn_on(rest, premise)):
                return f"It adds “{word[0]}”, which its evidence does not say."
    return None


def _drawn_on(claim: Statement, premise: Sequence[Statement]) -> list[Statement]:
    """A sentence that adds nothing to the closest has its "only" for something else."""

    def shared(source: Statement) -> frozenset[str]:
        return claim.terms & source.in_context.terms

    most = max(map(shared, premise), key=len)
    return [each for each in premise if are_foreign(claim, each) or not shared(each) < most]
