"""Whether two statements are plainly about different things, periods or cases."""

import re
from collections.abc import Sequence, Set
from dataclasses import replace

from reachnet.text.language import language_of
from reachnet.text.question import keywords_of
from reachnet.text.sentences import leans_back
from reachnet.text.terms import stem
from reachnet_agents.qa.conflicts.assertions import Assertion
from reachnet_agents.qa.conflicts.cues import all_words, cue, named_in, topic_words
from reachnet_agents.qa.conflicts.designations import name_other_things
from reachnet_agents.qa.conflicts.values import Value
from reachnet_agents.qa.support.dates import dates_in

_IDENTIFIER = re.compile(r"(?<![A-Za-z])[a-z][A-Za-z]{3,}")
_EDITION = re.compile(r"(?<![\d.])(?:(?:19|20)\d\d|\d+(?:\.\d+)+)(?!\d)")


def differ_in_scope(first: Assertion, second: Assertion, by_place: bool = True) -> bool:
    """By their own words, or by the headings that they stand under."""
    return (
        first.cases != second.cases
        or first.seasons != second.seasons
        or _unmatched(first.in_role("label"), second.in_role("label"))
        or name_other_things(first.designations, second.designations)
        or _differ_in_period(first, second)
        or _are_disjoint(first.bounds, second.bounds)
        or (by_place and _are_disjoint(first.places, second.places))
        or _differ_in_headings(first, second)
    )


def differ_in_names(first: Assertion, second: Assertion) -> bool:
    chinese, other = sorted((first, second), key=lambda each: each.language != "zh")
    # A lower-case word in Chinese prose is an identifier, which a translation keeps.
    identifiers = {stem(word.casefold()) for word in _IDENTIFIER.findall(chinese.frame)}
    if chinese.language != other.language and identifiers - other.latin_words:
        return True
    return bool(first.names - second.latin_words and second.names - first.latin_words)


def _differ_in_period(first: Assertion, second: Assertion) -> bool:
    mine, theirs = first.in_role("period"), second.in_role("period")
    if mine and theirs:
        return _unmatched(mine, theirs)
    if mine or theirs:
        dated, other = (first, second) if mine else (second, first)
        years = {str(dict(each.readings).get("year")) for each in mine or theirs}
        return bool(cue("past").search(dated.text)) and not years & _editions(other)
    # "Annual report 2023" and "2024" are of two periods. "Leave policy 2023" and "2024" are rivals.
    is_record = all(map(_is_record, (first, second)))
    editions = _editions(first), _editions(second)
    return is_record and all(editions) and editions[0] != editions[1]


def _is_record(assertion: Assertion) -> bool:
    headings = " ".join(assertion.headings)
    is_rule = cue("rulebook").search(headings) or cue("binding").search(assertion.text)
    return not is_rule and bool(
        cue("past").search(assertion.text) or cue("record").search(headings)
    )


def _editions(assertion: Assertion) -> frozenset[str]:
    headings = " ".join(assertion.headings)
    dates = {str(sorted(each.parts)) for each in dates_in(headings)}
    return named_in(headings, "seasons") | set(_EDITION.findall(headings)) | dates


def _differ_in_headings(first: Assertion, second: Assertion) -> bool:
    if first.lineage & second.lineage:
        first, second = (replace(each, headings=each.headings[1:]) for each in (first, second))
    mine, theirs = (topic_words(" ".join(each.headings)) for each in (first, second))
    only_mine = mine - theirs - second.topic - second.latin_words
    only_theirs = theirs - mine - first.topic - first.latin_words
    if not only_mine or not only_theirs:
        return False
    if _has_name(only_mine, first) and _has_name(only_theirs, second):
        return True
    if language_of(" ".join(first.headings)) != language_of(" ".join(second.headings)):
        return False
    if (
        _leans_on_headings(first)
        and _leans_on_headings(second)
        and not _share_heading(first, second)
    ):
        return True
    return _are_siblings(first, second) or any(
        _are_parallel(one, other, only_mine, only_theirs)
        for one in first.headings
        for other in second.headings
    )


def _has_name(words: Set[str], assertion: Assertion) -> bool:
    return any(word in assertion.source_names or re.search(r"\d", word) for word in words)


def _leans_on_headings(assertion: Assertion) -> bool:
    """As "The default is 30 seconds." does, which names no subject of its own."""
    return bool(cue("bare_subject").search(assertion.text)) or leans_back(assertion.text)


def _are_siblings(first: Assertion, second: Assertion) -> bool:
    """As "Laptops > Warranty" and "Monitors > Warranty" are: pages of one form, each on a thing."""
    titles = first.headings[0], second.headings[0]
    name_things = all(topic_words(title) == all_words(title) for title in titles)
    is_one_form = len(first.headings) > 1 and first.headings[1:] == second.headings[1:]
    return (
        name_things
        and is_one_form
        and all(
            len(each.topic) < 2 or cue("of_a_thing").search(each.headings[-1])
            for each in (first, second)
        )
    )


def _share_heading(first: Assertion, second: Assertion) -> bool:
    return bool(topic_words(first.headings[-1]) & topic_words(second.headings[-1]))


def _are_parallel(one: str, other: str, only_mine: Set[str], only_theirs: Set[str]) -> bool:
    """As "Berlin office" and "Shanghai office" are: one frame, filled in two ways."""
    mine, theirs = topic_words(one), topic_words(other)
    is_same_length = abs(len(keywords_of(one)) - len(keywords_of(other))) <= 1
    is_one_frame = bool(mine & theirs) and is_same_length and " and " not in f"{one} {other}"
    # "Support rota" and "Support runbook" are two documents on one thing.
    ends_alike = _last_word(one) == _last_word(other) or cue("labelled").search(one)
    return is_one_frame and bool(ends_alike and mine & only_mine and theirs & only_theirs)


def _last_word(heading: str) -> str:
    return max(
        topic_words(heading), key=lambda word: heading.casefold().rfind(word[:4]), default=""
    )


def _unmatched(mine: Sequence[Value], theirs: Sequence[Value]) -> bool:
    """Whether each side has one that the other lacks."""
    return all(
        any(not any(map(each.agrees_with, others)) for each in own)
        for own, others in ((mine, theirs), (theirs, mine))
    )


def _are_disjoint(first: Set[str], second: Set[str]) -> bool:
    return bool(first and second and not first & second)
