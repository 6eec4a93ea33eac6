"""Whether one source's stored text says that it replaces another, in either language."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from reachnet.documents.reading import Document
from reachnet.text.language import language_of
from reachnet.text.patterns import lazy_regex
from reachnet.text.terms import terms_of
from reachnet_agents.qa.conflicts.assertions import names_in
from reachnet_agents.qa.conflicts.cues import cue, topic_words
from reachnet_agents.qa.conflicts.entries import subject_of
from reachnet_agents.qa.support.dates import dates_in
from reachnet_agents.qa.support.lexicon import normal

_SENTENCE_END = lazy_regex(
    r"(?<=[.!?])\s+(?=[A-Z*_])|[。！？；;]|\n\s*\n|\n(?=\s*[#*>|-]|[\w -]+:)"
)
_MARK = lazy_regex(
    r"(?<![\d.])(?:(?:19|20)\d\d(?!\d)|\d+\.\d+)|(?<![a-z])v\d+\b"
    r"|\b[a-z]+-\d+\b|\brevision [a-z\d]\b",
    re.A,
)
_FILE = lazy_regex(r"[\w-]+\.(?:md|txt|pdf|docx|html?|rst|xlsx|pptx|csv)\b")
_OPENING = 400
_NAMES_READ = 20_000
_NOTICES_WITHIN = 20_000
"""Characters from either end of a source."""


@dataclass(frozen=True)
class Source:
    name: str
    title: str
    text: str
    year: int | None = None
    subject: frozenset[str] = frozenset()
    """The terms of the one named thing that it is about, if there is one."""

    @classmethod
    def of(cls, document: Document) -> "Source":
        title = next((heading for each in document.passages for heading in each.headings), "")
        year = document.date.year if document.date else None
        opening = "".join(each.spans[0].text for each in document.passages[:1])
        return cls(document.name, title, document.text, year, subject_of(title, opening))

    @cached_property
    def names(self) -> frozenset[str]:
        """The words that it spells as proper names. A heading's capitals mark none."""
        lines = self.text[:_NAMES_READ].splitlines()
        return names_in("\n".join(line for line in lines if not line.startswith("#")))

    @cached_property
    def notices(self) -> list[str]:
        """Its sentences that speak of replacing, and do not deny it or merely propose it."""
        cues = [cue(name) for name in ("replaces", "replaced_by", "withdrawn", "prevails")]
        ends = self.text
        if len(ends) > 2 * _NOTICES_WITHIN:
            ends = f"{ends[:_NOTICES_WITHIN]}\n\n{ends[-_NOTICES_WITHIN:]}"
        pieces = (p for p in _SENTENCE_END.split(ends) if any(c.search(p) for c in cues))
        return [
            sentence
            for sentence in (normal(piece).casefold() for piece in pieces)
            if not cue("unsettled").search(re.sub(r"\bmay \d|\d may\b", "", sentence))
        ]

    @cached_property
    def marks(self) -> set[str]:
        """The years, versions and codes that it goes by."""
        opening = normal(self.text[:_OPENING]).casefold()
        for notice in self.notices:
            opening = opening.replace(notice, "")
        own = _marks_in(f"{self.name} {self.title} {self.year or ''}".casefold())
        # A year in the opening may be one that it merely speaks of.
        return own | {mark for mark in _marks_in(opening) if not (own and mark.isdigit())}

    @cached_property
    def is_withdrawn(self) -> bool:
        """By a banner or a status at its top."""
        lines = (self.title, *self.text[:_OPENING].splitlines())
        return any(cue("banner").search(normal(line)) for line in lines)


def _marks_in(words: str) -> set[str]:
    days = (each.parts for each in dates_in(words.title()) if len(each.parts) > 2)
    return {*_MARK.findall(words), *(str(sorted(parts)) for parts in days)}


def supersedes(newer: Source, older: Source) -> bool:
    return (
        older.is_withdrawn
        or any(_replaces(notice, newer, older) for notice in newer.notices)
        or any(_is_replaced(notice, older, newer) for notice in older.notices)
    )


def is_replaced_outright(newer: Source, older: Source) -> bool:
    """And not merely outranked where the two differ."""
    outright = (notice for notice in newer.notices if not cue("prevails").search(notice))
    return any(_replaces(notice, newer, older) for notice in outright)


def _replaces(notice: str, own: Source, other: Source) -> bool:
    if cue("replaced_by").search(notice):
        return False
    if cue("prevails").search(notice):
        is_general = cue("earlier").search(notice) and not _is_later(other, own)
        if is_general or _names(notice, other, own):
            return True
    if verb := cue("replaces").search(notice):
        subject, target = notice[: verb.start()], notice[verb.end() :]
        is_own = cue("itself").search(subject.strip("*_>#- ") or notice) or _names(
            subject, own, other
        )
        return bool(is_own) and (_names(target, other, own) or _means_earlier(target, own, other))
    # "The 2023 policy is withdrawn.", which is also how Chinese notices put it.
    target = _withdrawn_subject(notice) or ""
    return bool(target) and (_names(target, other, own) or _means_earlier(target, own, other))


def _is_replaced(notice: str, own: Source, other: Source) -> bool:
    if passive := cue("replaced_by").search(notice):
        is_own = cue("itself").search(notice) or _names(notice[: passive.start()], own, other)
        replaced, successor = notice[: passive.start()], notice[passive.end() :]
        # What has been replaced is no longer in force, whichever source stands against it.
        is_void = cue("document").search(replaced) and not _is_later(own, other)
        return bool(is_own and (is_void or _names(successor, other, own)))
    subject = _withdrawn_subject(notice)
    if subject is None or cue("earlier").search(subject):
        return False
    is_about_itself = cue("itself").search(subject or notice) and cue("document").search(subject)
    return bool(is_about_itself or not re.sub(r"\W|状态|已", "", subject))


def _withdrawn_subject(notice: str) -> str | None:
    verb = cue("withdrawn").search(notice)
    # In "本办法自发布之日起施行,原办法同时废止", only the last clause is withdrawn.
    return re.split(r",(?! )", notice[: verb.start()])[-1] if verb else None


def _names(words: str, source: Source, rival: Source) -> bool:
    """Whether the words pick out this source, as against its rival."""
    if files := _FILE.findall(words):
        return PurePosixPath(source.name).name.casefold() in files
    if marks := _marks_in(words):
        if marks & source.marks - rival.marks:
            return True
        if source.marks or marks <= rival.marks:
            return False
    held = set(terms_of(words))
    stem = PurePosixPath(source.name).stem
    return any(
        (terms := set(terms_of(name))) and terms <= held and (marks or name != rival.title)
        for name in (source.title, stem)
        if cue("document").search(f"{words} {name}")
    )


def _means_earlier(words: str, own: Source, other: Source) -> bool:
    """As "all previous leave policies" does, of a source that is not known to be later."""
    is_particular = _FILE.search(words) or (_MARK.search(words) and other.marks)
    if _is_later(other, own) or is_particular or not cue("document").search(words):
        return False
    topic = topic_words(cue("earlier").sub(" ", cue("document").sub(" ", words)))
    opening = f"{other.title} {other.text[:_OPENING]}"
    is_translated = language_of(words) != language_of(opening)
    is_on_topic = not topic or is_translated or bool(topic & topic_words(opening))
    return is_on_topic and bool(cue("earlier").search(words) or _MARK.search(words))


def _is_later(one: Source, other: Source) -> bool:
    return bool(one.year and other.year and one.year > other.year)
