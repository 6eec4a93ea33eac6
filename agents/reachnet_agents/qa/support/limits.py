"""Whether a claim drops to whom or what its evidence is limited. Entailment models let that pass.

Listed limits are found anywhere in a clause. Any other is known by its place, as the subject or
after "for", and counts only if the claim has no word of its own that could stand for it.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence

from reachnet.text.markup import CELL_SEPARATOR
from reachnet.text.patterns import lazy_regex
from reachnet_agents.qa.support.lexicon import data_file, whole_words
from reachnet_agents.qa.support.quantities import Quantity, quantities_in
from reachnet_agents.qa.support.statements import Statement, are_foreign
from reachnet_agents.qa.support.tokens import positions

_ON_ITS_POINT = 0.6
_LONGEST_SUBJECT = 6
# Grammar by themselves, but half of such names as 成都, 上海 and 中国.
_IN_NAMES = frozenset("都上中")

_DATA = tomllib.loads(data_file("limits.toml"))
_KINDS = [list(map(whole_words, limits)) for limits in _DATA["kinds"].values()]
_EMPTY = whole_words(f"{_DATA['everyone']}|{_DATA['linking']}")
_VERB = whole_words(_DATA["verbs"])
_SCOPING = whole_words(_DATA["scoping"])
# A limit that trails, as in "30 euros, for students only", stays with its clause.
_CLAUSE_END = lazy_regex(
    r";|,(?!\d{3}| (?:but )?(?:only )?for \D*$|仅?限|仅?适用)| (?:while|whereas) "
    r"| and (?=[^\d,;]*[a-z] [^\d,;]*\d)|(?<=\d\w)、(?=[^\d,;、]{2,}\d)"
)
_OPENING = lazy_regex(r"\s*(?:for|in|on|at|during|with|from)\b|\s*[在对自从]|.*[内间时]$", re.I)
_PHRASE = lazy_regex(
    r"\b(?:[Ff]or(?! (?:example|instance|free|up to|an? |\d))|[Dd]uring|[Oo]utside"
    r"|(?:[Ii]n|[Oo]n)(?= (?:the )?(?:[A-Z]|[12]\d{3}\b))) (?:the )?[\w-]+"
    r"|(?:对于|针对|仅限|^在)\w{2,8}"
)
_REPORTING = lazy_regex(r"^.*\b(?:show|f[io]u?nd|report|note|say|said|state)(?:s|e?d)? that\b")
_YEAR = lazy_regex(r"\b[12]\d{3}\b")
_ABBREVIATION = lazy_regex(r"\b([A-Z]{2,})s?\b")
_PRONOUN = lazy_regex(r"(?i)(?:it|this|that|these)\b|[它该其这]")
_THEY = lazy_regex(r"(?i)(?:they|their|he|she)\b|[他她]")


def lost_limit(claim: Statement, statements: Sequence[Statement]) -> str | None:
    """Why the claim says more than its evidence, if it does."""
    held = set().union(*(subject_keys(each.in_context.text) for each in statements))
    own = subject_keys(claim.text)
    figures: list[Quantity | None] = [*figures_in(claim.text)]
    for figure in figures or [None]:
        clauses = [
            (len(own & subject_keys(clause)), clause, source)
            for source in statements
            for clause in _clauses(source.text)
            if not figure or any(are_equal(figure, each) for each in figures_in(clause))
        ]
        best = max((shared for shared, *_ in clauses), default=0)
        lost = [
            _lost(claim, clause, source, has_stand_in=bool(own - held))
            for shared, clause, source in clauses
            if shared == best and (figure or shared >= _ON_ITS_POINT * len(own) > 0)
        ]
        if lost and all(lost):
            return _leaves_out(lost[0])
    return None


def subject_keys(text: str) -> set[str]:
    """The words that say what a text is about, without its amounts. The 200 of X200 stays."""
    for figure in reversed([each for each in quantities_in(text) if each.units]):
        text = f"{text[: figure.start]} {text[figure.end :]}"
    tokens = Statement(_EMPTY.sub(" ", text)).tokens
    return {token.key for token in tokens if token.is_content or token.key in _IN_NAMES}


def names_a_limit(text: str) -> bool:
    return any(limit.search(text) for limits in _KINDS for limit in limits)


def lost_scope(claim: str, source: str, scopes: Sequence[str]) -> str | None:
    """Why the claim says more than a figure or a rule under these headings or sentences, if so."""
    if not _sets_something(source) or _THEY.match(claim):
        return None
    for limits in _KINDS:
        # The nearest text that names a limit of some kind overrules those further off.
        if not any(each.search(claim) or each.search(source) for each in limits):
            found = (each.search(scope) for scope in reversed(scopes) for each in limits)
            if lost := next(filter(None, found), None):
                return _leaves_out(lost[0])
    return None


def limits_what_follows(sentence: str) -> bool:
    """As "These rates are for students only." does."""
    return bool(_SCOPING.search(sentence)) and not figures_in(sentence)


def figures_in(text: str) -> list[Quantity]:
    return [each for each in quantities_in(text) if not each.is_idiom]


def are_equal(one: Quantity, other: Quantity) -> bool:
    return one.value == other.value or bool(one.amounts & other.amounts)


def _leaves_out(limit: str) -> str:
    return f"It leaves out “{limit}”, to which its evidence is limited."


def _sets_something(text: str) -> bool:
    """A figure or a rule. A description may be retold of a part."""
    return bool(figures_in(text) or positions(Statement(text).tokens, "modality"))


def _clauses(text: str) -> Iterator[str]:
    """An opening such as "In London," belongs to every clause after it."""
    first, *rest = _CLAUSE_END.split(text)
    if rest and _OPENING.match(first) and not _VERB.search(first):
        yield from (f"{first},{clause}" for clause in rest)
    else:
        yield from (first, *rest)


def _lost(claim: Statement, clause: str, source: Statement, has_stand_in: bool) -> str:
    if _THEY.match(claim.text):
        return ""
    for limits in _KINDS:
        stated = [each.pattern for each in limits if each.search(claim.text)]
        found = [match for each in limits if (match := each.search(clause))]
        # One of "students and seniors" may be kept alone, and the model judges an exchange.
        if found and not stated:
            return found[0][0]
        if kept := [match for match in found if match.re.pattern in stated]:
            beside = (each for each in found if each not in kept and _are_adjacent(each, kept[0]))
            if narrower := next(beside, None):
                return narrower[0]
    if has_stand_in or are_foreign(claim, source) or _PRONOUN.match(claim.text):
        return ""
    keys, least = set(claim.keys), 2 if source.language == "zh" else 1
    for place in _places(clause):
        words = subject_keys(place) | set(_YEAR.findall(place))
        if len(words - keys - _spelled_out(place, claim)) >= least:
            return place.strip()[:80]
    return ""


def _spelled_out(place: str, claim: Statement) -> set[str]:
    """The keys of abbreviations that the claim gives in full, as "ICUs" is intensive care units."""
    initials = "".join(token.word[0] for token in claim.tokens if token.is_content).upper()
    given = (each[0] for each in _ABBREVIATION.finditer(place) if each[1] in initials)
    return subject_keys(" ".join(given))


def _are_adjacent(one: re.Match[str], other: re.Match[str]) -> bool:
    """As in "part-time students" and "children under 16"."""
    return min(abs(one.start() - other.end()), abs(other.start() - one.end())) <= one[0].isascii()


def _places(clause: str) -> Iterator[str]:
    """The stretches of a clause in which a limit stands."""
    yield from (phrase[0] for phrase in _PHRASE.finditer(clause))
    if CELL_SEPARATOR in clause:
        yield clause.partition(CELL_SEPARATOR)[0]
        return
    if not _sets_something(clause):
        return
    clause = _REPORTING.sub("", clause.rpartition(",")[2])
    ends = [each.start for each in figures_in(clause) if each.units]
    ends += [verb.start() for verb in _VERB.finditer(clause)]
    subject = clause[: min(filter(None, ends), default=0)]
    is_listed = re.search(r"\b(?:and|or)\b|[、和或及]", subject)
    if not is_listed and len(subject_keys(subject)) <= _LONGEST_SUBJECT * (2 - subject.isascii()):
        yield subject
