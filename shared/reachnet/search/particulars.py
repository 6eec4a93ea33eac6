"""Whether a passage is about the very record, place or date that a question names."""

import re

from reachnet.documents.dates import date_near_top
from reachnet.search.candidate import Candidate, Ranking
from reachnet.search.excerpts import sentences_of
from reachnet.search.hit import Hit
from reachnet.search.shelf import Shelf
from reachnet.search.weighting import Weights, coverage
from reachnet.text.identifiers import is_code
from reachnet.text.question import Question
from reachnet.text.terms import terms_of

_YEAR = re.compile(r"(?<![\d.])(?:19|20)\d\d(?![\ds])")
_NAMED_THING = re.compile(r"(?<= )([A-Z][a-z]+) ([a-z]{3,})\b")
# As stems. The segmenter may leave a small word on, as in 日到.
_DATE_PART = re.compile(
    r"\d{1,4}|[年月日号][到至起的份]?|januari|februari|march|april|june|juli|august"
    r"|septemb|octob|novemb|decemb"
)
_TAKES_EFFECT = re.compile(r"effect|valid from|in force|生效|施行|实施|执行", re.IGNORECASE)
_MARKED = (
    re.compile(r"\b(?P<kind>[A-Za-z]{3,}) (?P<mark>[A-HJ-Z])\b(?![-+#&/]|\.\w)", re.ASCII),
    re.compile(r"(?<![A-Za-z\d月])(?P<mark>\d{1,3}(?=号)|[A-Z])号?(?P<kind>[\u3400-\u9fff]{2})"),
)
_OF_SEVERAL = re.compile(
    r"\b(?:[Aa]ll|[Ee]very|[Ee]ach|[Oo]thers?|elsewhere|(?:and|or) (?:above|below|higher|lower))\b"
    r"|\b[A-Z] ?(?:-|–|to|through) ?(?:\w+ )?[A-Z]\b|所有|其[他余它]|各|全[部体]|[\d号A-Z][至到]"
)
_MOSTLY = 0.5


def is_of_another(ranking: Ranking, candidate: Candidate, shelf: Shelf) -> bool:
    return (
        _lacks_code(ranking.question, candidate)
        or _has_a_sibling(ranking.question.text, candidate, shelf)
        or _has_another_mark(ranking.question.text, candidate.hit)
        or _matches_by_chance(ranking.weights, candidate)
    )


def _matches_by_chance(weights: Weights, candidate: Candidate) -> bool:
    """A goal that is mostly a date shares its numbers with passages on anything."""
    if candidate.exactness or candidate.signals.get("reranked", 0.0) >= 0:
        return False
    dating = {word.terms[0] for word in weights if _DATE_PART.fullmatch(word.terms[0])}
    if all(term.isdigit() and not _YEAR.match(term) for term in dating):
        return False
    if coverage(weights, dating) < _MOSTLY:
        return False
    hit = candidate.hit
    subjects = [word for word in weights if not word.incidental and word.terms[0] not in dating]
    if subjects:
        return all(word.share_in(hit.terms) < 0.5 for word in subjects)
    years = set(filter(_YEAR.match, dating))
    return bool(years) and years.isdisjoint(_YEAR.findall(f"{hit.source} {hit.text} {hit.date}"))


def _lacks_code(question: Question, candidate: Candidate) -> bool:
    """However the code is punctuated."""
    codes = [set(re.findall(r"\d+", name)) for name in question.identifiers if is_code(name)]
    if not codes or candidate.exactness:
        return False
    return not any(code <= set(re.findall(r"\d+", candidate.hit.text)) for code in codes)


def _has_another_mark(question: str, hit: Hit) -> bool:
    """As a passage on Plant B or 2号仓库 has, for a question on Plant C or 3号仓库."""
    asked = _marks_in(question)
    if not asked or _OF_SEVERAL.search(hit.text):
        return False
    opening = [each.text for each in sentences_of(hit.passage)][:1]
    own = _marks_in(" ; ".join([*hit.passage.headings, *opening]))
    marks = [mark for kind, mark in asked if any(kind == each for each, _ in own)]
    spelt = set(re.findall(r"\b[A-Z]\b|\d+", f"{hit.source} {hit.text}", re.ASCII))
    return bool(marks) and spelt.isdisjoint(marks)


def _marks_in(text: str) -> list[tuple[str, str]]:
    found = (each for form in _MARKED for each in form.finditer(text))
    return [(each["kind"].casefold(), each["mark"]) for each in found if terms_of(each["kind"])]


def _is_in_force(hit: Hit, year: int) -> bool:
    """Whether its only year is one in which it took effect, before the year that is asked of."""
    if hit.date is None or hit.date.year > year:
        return False
    dated = [each.text for each in sentences_of(hit.passage) if _YEAR.search(each.text)]
    return bool(dated) and all(
        _TAKES_EFFECT.search(each) and date_near_top([each]) for each in dated
    )


def _has_a_sibling(question: str, candidate: Candidate, shelf: Shelf) -> bool:
    """As "the Shanghai office" is of "the Beijing office", which no document mentions."""
    text = candidate.hit.text

    def is_unknown(word: str) -> bool:
        return not all(map(shelf.frequency, terms_of(word)))

    years = _YEAR.findall(question)
    is_unspelt = years and all(map(is_unknown, years)) and _YEAR.search(text)
    if is_unspelt and not _is_in_force(candidate.hit, int(min(years))):
        return True
    named = {thing for name, thing in _NAMED_THING.findall(f" {text}") if terms_of(name)}
    return any(
        thing in named and terms_of(thing) and is_unknown(name)
        for name, thing in _NAMED_THING.findall(question)
    )
