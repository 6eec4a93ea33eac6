"""What a document says of itself: its references, and the notices that our reports carry."""

import re
from collections.abc import Iterable
from functools import cache
from typing import get_args

from reachnet.text.labels import Labels, labels_in
from reachnet.text.language import Language
from reachnet.text.markup import render
from reachnet.text.patterns import lazy_regex

MARKER = lazy_regex(r"(?<![`\\])[\[【]\^?(\d{1,3}(?: ?[,，–-] ?\d{1,3})*)[\]】](?:\([^()\s]*\))?")
FILE_OR_ADDRESS = lazy_regex(
    r"https?://|\w\.(?:md|txt|rst|html?|pdf|docx|pptx|xlsx|csv|json)\b", re.I
)

_REFERENCES = lazy_regex(
    r"references?|sources?|bibliography|works cited|citations|footnotes"
    r"|参考(?:来源|资料|文献)?|(?:资料)?来源|引用",
    re.IGNORECASE,
)
_ENTRY = lazy_regex(r"\\?[\[【]\^?(\d{1,3})\\?[\]】]:? ?")
_FIELD = lazy_regex(r"\\\{\w*\\\}")
_YEAR_CITED = lazy_regex(r"[(,.，] ?[12]\d{3}[a-z]?[).,，。]")
_LONGEST_RANGE = 20


def numbers_of(marker: re.Match[str]) -> list[int]:
    numbers: list[int] = []
    for piece in re.split("[,，]", marker[1]):
        first, *rest = map(int, re.findall(r"\d+", piece))
        numbers += range(first, max([first, *rest]) + 1)[:_LONGEST_RANGE]
    return numbers


def heads_references(heading: str) -> bool:
    return bool(_REFERENCES.fullmatch(heading.strip(" :：")))


def reference_entries(text: str) -> dict[int, str]:
    """The entries of a block that opens as "[1] leave.md, line 4" does."""
    lines = (found for line in text.split("\n") if (found := _ENTRY.match(line.strip())))
    return {int(each[1]): each.string[each.end() :] for each in lines} if _ENTRY.match(text) else {}


def looks_like_a_reference(text: str) -> bool:
    return bool(FILE_OR_ADDRESS.search(text) or _YEAR_CITED.search(text))


def is_notice(text: str) -> bool:
    return bool(_notices().fullmatch(text))


def opens_own_list(text: str) -> bool:
    """Whether a report of ours follows it with items about the run, such as skipped files."""
    return any(
        text == each.notes["heading"] or _pattern([each.skipped]).fullmatch(text)
        for each in _all_labels()
    )


def disclosed_quote(text: str) -> str | None:
    """What a source said, from a line that shows one side of a conflict."""
    found = re.fullmatch(rf"(?:{_sides()})[:：] ?“(.+)” ?[(（].+[)）]", text)
    return found[1] if found else None


def _sides() -> str:
    roles = ("prevails", "overruled", "one", "other")
    return "|".join(each.conflicts[role] for each in _all_labels() for role in roles)


@cache
def _notices() -> re.Pattern[str]:
    templates: list[str] = []
    for each in _all_labels():
        rulings = [text for key, text in each.conflicts.items() if key != "statement"]
        templates += [each.quoted, each.paraphrased, each.skipped, each.unchecked]
        templates += [each.unchecked_title, each.source + each.colon]
        templates += [*each.alerts.values(), *each.notes.values(), *rulings]
        templates += [
            side + each.colon + each.conflicts["withheld"] for side in _sides().split("|")
        ]
    return _pattern(templates)


def _pattern(templates: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(_FIELD.sub(".+", re.escape(render(each))) for each in templates))


def _all_labels() -> list[Labels]:
    return [labels_in(language) for language in get_args(Language)]
