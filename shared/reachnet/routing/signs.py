"""Values as evidence: an identifier that fits a candidate's pattern, or one of its choices."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reachnet.routing.candidate import Candidate
from reachnet.routing.decision import Score
from reachnet.text.mood import asks_how_it_stands, is_inquiry, only_looks
from reachnet.text.patterns import kept_regex
from reachnet.text.phrases import END, QUOTED, START, any_phrase, half_width
from reachnet.text.references import is_for_documents, only_names_another

# In log-odds. A value says what a request is about, and not what is to be done with it. So it
# counts for much towards a lookup, and for little towards an action.
_FOR_ANY = 1.0
_FOR_A_LOOKUP = 4.0
_JUST_FITS = 0.5


def identifiers_for(candidate: Candidate, text: str) -> list[tuple[str, str]]:
    """Each with its parameter. Digits alone or letters alone may be anything, and do not count."""
    plain = half_width(text)
    return [
        (name, found[0].upper() if re.fullmatch(pattern, found[0].upper()) else found[0])
        for name, pattern in candidate.patterns.items()
        for found in kept_regex(
            rf"{START}(?<!\w-)(?:{pattern}){END}(?!-\w)", re.ASCII | re.IGNORECASE
        ).finditer(plain)
        if re.search(r"\d", found[0]) and re.search("[A-Za-z]", found[0])
    ]


def names_value(candidate: Candidate, text: str) -> bool:
    values = candidate.values
    return bool(values and kept_regex(any_phrase(values), re.IGNORECASE).search(half_width(text)))


def with_signs(request: str, scores: Sequence[Score]) -> list[Score]:
    text = QUOTED.sub(" ", request)
    identified = [score for score in scores if identifiers_for(score.candidate, text)]
    valued = [score for score in scores if names_value(score.candidate, text)]
    if not (identified or valued) or is_for_documents(text):
        return list(scores)
    gains = {score.name: _FOR_ANY for score in identified + valued}
    looks = only_looks(text) or only_names_another(text)
    # "Is the VPN down?" is about the VPN's state, and "Who invented the VPN?" is not.
    if asks_how_it_stands(text) or (looks and not is_inquiry(text)):
        gains |= {score.name: _FOR_A_LOOKUP for score in valued if score.candidate.answers}
    if looks and (lookups := [score for score in identified if score.candidate.answers]):
        gain = max(_FOR_A_LOOKUP, _JUST_FITS - max(score.log_odds for score in lookups))
        # "Check BK-1" is much like another's example "Check TCK-7", and that one cannot look it up.
        others = (s for s in scores if s.candidate.patterns and s.name not in gains)
        gains |= {score.name: -_FOR_A_LOOKUP for score in others}
        gains |= {score.name: gain for score in lookups}
    return [replace(s, log_odds=s.log_odds + gains.get(s.name, 0)) for s in scores]
