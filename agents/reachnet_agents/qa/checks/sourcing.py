"""The checks on what a draft rests on: how sure, how many, how fresh and how trusted."""

import datetime
import re
from fnmatch import fnmatchcase
from typing import get_args

from reachnet.contracts.collection import Trust
from reachnet.contracts.evidence import Evidence
from reachnet.contracts.standards import Standard
from reachnet.text.patterns import lazy_regex
from reachnet_agents.qa.checks.review import Objection, Objections, Review
from reachnet_agents.qa.conflicts.origins import count_independent

_CONCLUDING = lazy_regex(
    r"\b(?:summary|conclusions?|recommendations?|answer|key (?:points|findings))\b"
    r"|结论|总结|摘要|建议|要点",
    re.IGNORECASE,
)


def conflicts_respected(review: Review, _: Standard) -> Objections:
    decided = (each for each in review.request.manuscript.conflicts if each.ground)
    losers = {loser.id for each in decided for loser in each.second}
    for position, cited in review.citations:
        if cited.id in losers:
            yield Objection(
                f"It rests on {cited.source}, which another source overrules.", position
            )


def conclusions_confident(review: Review, standard: Standard) -> Objections:
    for position in _conclusions(review):
        least = standard.min_confidence or 0
        if position in review.paraphrases:
            least = max(least, standard.min_paraphrase_confidence or 0)
        cited = review.cited(review.sentences[position])
        best = max((e.confidence for e in cited if e.id not in review.faults), default=None)
        if best is not None and best < least:
            reason = f"It is a conclusion, and its evidence has confidence {best:.2f}"
            yield Objection(f"{reason}, under {least:g}.", position)


def _conclusions(review: Review) -> list[int]:
    """The opening sentence, which is the answer, and every sentence under a concluding heading."""
    headings = review.headings_above
    return [place for place, name in enumerate(headings) if not place or _CONCLUDING.search(name)]


def independent_sources(review: Review, standard: Standard) -> Objections:
    sound = [each for _, each in review.citations if each.id not in review.faults]
    count, least = count_independent(sound), standard.min_sources or 1
    if count < least:
        yield Objection(f"It needs {least} independent sources, and cites {count}.")


def fresh_sources(review: Review, standard: Standard) -> Objections:
    for position, each in review.citations:
        if reason := _staleness(each, standard, review.today):
            yield Objection(reason, position, bars=[each.id])


def _staleness(evidence: Evidence, standard: Standard, today: datetime.date) -> str | None:
    source, date = evidence.source, evidence.date
    if date is None:
        return None if standard.allow_undated else f"{source} states no date."
    if standard.since and date < standard.since:
        return f"{source} is dated {date}, before {standard.since}."
    if standard.max_age_days and (today - date).days > standard.max_age_days:
        return f"{source} is dated {date}, over {standard.max_age_days} days ago."
    return None


def trusted_sources(review: Review, standard: Standard) -> Objections:
    levels, least = get_args(Trust), standard.min_trust or "low"
    for position, each in review.citations:
        trust = review.trust_of(each.collection)
        if levels.index(trust) < levels.index(least):
            reason = f"{each.source} has {trust} trust, under {least}."
        elif standard.sources and not any(fnmatchcase(each.source, p) for p in standard.sources):
            reason = f"{each.source} is not among the trusted sources."
        else:
            continue
        yield Objection(reason, position, bars=[each.id])
