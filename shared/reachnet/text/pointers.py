"""Words that pick among the things already spoken of: "the second one", "both", 另一个."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from reachnet.text.patterns import kept_regex
from reachnet.text.phrases import END, QUOTED, START, blanked, half_width, phrase
from reachnet.text.references import kind_in_chinese

ThingT = TypeVar("ThingT")

_PLACES = {"first": 0, "former": 0, "second": 1, "third": 2, "last": -1, "latter": -1}
_IN_ENGLISH = {name: name for name in (*_PLACES, "other")}
_IN_ENGLISH |= {"first": "first|1st", "second": "second|2nd", "third": "third|3rd"}
_IN_ENGLISH |= {"other": "other|remaining", "earlier": "earlier|previous"}
_IN_CHINESE = {
    "first": "第[一1]|头一|最开始那",
    "second": "第[二2]",
    "third": "第[三3]",
    "last": "最后[那一]|后面那|后一",
    "other": "另外?[那一]|剩下的?[那一]",
    "earlier": "前面那|先前那|前一",
}
_COUNTER = "[个单笔张本条份项件]"
# What may follow a word that stands for a thing, and does not describe one as in "the first week".
_ALONE = (
    r"(?=\s*(?:$|[,.?!;:])| (?:to|is|are|was|were|has|have|too|please|for|as|and|but|should|needs?"
    rf"|instead|again|now|then){END})"
)
_NOT_A_DAY = "(?<! to )(?<! on )(?<!until )"


@dataclass(frozen=True)
class Pointer:
    start: int
    end: int
    kind: str

    def among(self, things: Sequence[ThingT], in_focus: Sequence[ThingT]) -> list[ThingT]:
        """Those that it picks, of things in the order they came up. Nothing, if that is unsure."""
        if self.kind in ("both", "all"):
            return list(things) if len(things) == 2 or (self.kind == "all" and things[1:]) else []
        if self.kind in ("other", "earlier"):
            others = [thing for thing in things if thing not in in_focus]
            is_meant = self.kind == "other" or others == list(things[:1])
            return others if len(others) == 1 and is_meant else []
        place = _PLACES[self.kind]
        return [things[place]] if len(things) > max(place, 1) else []


def pointers_in(text: str, noun: str) -> list[Pointer]:
    plain = half_width(text)
    plain = blanked(plain, (found.span() for found in QUOTED.finditer(plain)), "\0")
    found = kept_regex(_pattern(noun), re.IGNORECASE).finditer(plain)
    return [Pointer(*each.span(), str(each.lastgroup).removesuffix("_zh")) for each in found]


def _pattern(noun: str) -> str:
    one = rf" (?:one|{phrase(noun)}){END}"
    several = rf" (?:of (?:them|those|these)|(?:of )?(?:the )?{phrase(noun and noun + 's')}){END}"
    # In 第一个月 and 第二个问题, the word after it says what is counted.
    thing = rf"{_COUNTER}(?:{kind_in_chinese(noun) or '(?!)'})?(?![月周人小星问工])"
    forms = {
        kind: rf"{START}(?:th(?:e|at) (?:{words}){one}|{_NOT_A_DAY}the (?:{words}){_ALONE})"
        for kind, words in _IN_ENGLISH.items()
    }
    forms |= {f"{kind}_zh": rf"(?:{words})一?{thing}" for kind, words in _IN_CHINESE.items()}
    forms |= {
        "former_zh": "前者",
        "latter_zh": "后者",
        "both": rf"{START}(?:(?:them )?both|th(?:e|ese|ose) two)(?:{several}|{_ALONE})",
        "both_zh": rf"[这那](?:两{thing}|俩)都?|(?:两{thing}|俩)都",
        "all": rf"{START}(?:them all{END}|(?:all|each) of (?:them|those|these){END})",
        "all_zh": r"它们都?|[这那]几[个单笔张]都?|(?:^|(?<=[,那]))(?:全部?)?都(?![是不没好行可])",
    }
    return "|".join(f"(?P<{kind}>{form})" for kind, form in forms.items())
