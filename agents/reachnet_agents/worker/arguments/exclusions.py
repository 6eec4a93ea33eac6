"""Finds the values that a request names only to leave them out: "except X", X以外."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from pydantic import JsonValue

from reachnet.skills.placeholders import as_text
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, START, blanked, half_width
from reachnet_agents.worker.arguments.mentions import Mention, labels, mentions
from reachnet_agents.worker.arguments.parameters import Parameter

EXCEPT = (
    rf"{START}(?:except(?:ing)?|other than|exclud(?:e|ing)|excl\.|apart from|aside from"
    rf"|with the exception of|not (?:including|counting)|leav(?:e|ing) out"
    rf"|(?:do not|don['’]?t) (?:include|count)|without including){END}"
    r"|除了|除去|除开|不要?包?含|不要?包括|排除|剔除"
)
"""Whatever follows these is left out, known or not."""
ASIDE = r"以外|之外|除外"

_LEAD = lazy_regex(
    rf"(?P<plain>{EXCEPT})|{START}(?:outside|not|(?:(?<=all )|(?<=thing )|(?<=where ))but){END}"
    r"|不要|不是|不在|(?<![删移清解消废免扣拆去切])除(?!非)"
    # "Order no ORD-1" and "remove urgent" leave nothing out.
    rf"|(?P<weak>{START}(?:no|non|without|neither|minus|omit(?:ting)?|skip|ignore|but){END}"
    r"|去掉|不算|[不非])",
    re.IGNORECASE,
)
_TAIL = lazy_regex(rf"{ASIDE}|{START}(?:excluded|excepted){END}|(?P<weak>不要|不算|外(?=[,的]))")
_SMALL = r"for|in|of|from|to|on|at|as|the|an?|any|those|ones|that|are|is|regions?"
# As in "except refunds from A" and "except Shanghai and A".
_OTHER_WORDS = r"(?: \w+){1,2} (?:in|from|of|for|and|or)|[\u3400-\u9fff]{2,4}[、和与及或]"
_UNIT = r"(?:地区|区域|大区|区)?"
_AND = lazy_regex(
    rf"{_UNIT}\s*(?:,? ?(?:and|n?or|&)(?: (?:{_SMALL}))*|[、/和与及或跟]|以及|或者)\s*",
    re.IGNORECASE,
)
_EVERYTHING = lazy_regex(
    r"(?:all|every|any)(?![a-z])|everything|\*$|全[部国体]|所有", re.IGNORECASE
)
_BESIDES = lazy_regex(r"除[^都。;]*?[也还]")
_INSTEAD = lazy_regex(rf"{START}(?:but|only|just){END}|而?是|只", re.IGNORECASE)
_VERB = lazy_regex(r"exclude|leave out|omit|skip|ignore|[排剔]除|去掉", re.IGNORECASE)
_MAX_MARKERS = 20


@dataclass(frozen=True)
class Exclusion:
    parameter: Parameter
    marker: tuple[int, int]
    """The word that excludes."""
    mentions: list[Mention]

    @property
    def span(self) -> tuple[int, int]:
        return min(self.marker[0], self.mentions[0].start), max(self.marker[1], self.listed[1])

    @property
    def listed(self) -> tuple[int, int]:
        return self.mentions[0].start, self.mentions[-1].end


def exclusions(
    parameters: Sequence[Parameter], text: str, taken: Sequence[Mention] = ()
) -> list[Exclusion]:
    """A "not" inside what is `taken`, such as a message or the choice "not started", is none."""
    plain = half_width(text)
    free = blanked(plain, [(mention.start, mention.end) for mention in taken], "\0")
    markers = [m for form in (_LEAD, _TAIL) for m in islice(form.finditer(free), _MAX_MARKERS)]
    if not markers:
        return []
    # The readers of choices and periods pass over a value that follows a denial.
    bare = blanked(text, [marker.span() for marker in markers], "\0")
    found = sorted(mentions(parameters, bare), key=lambda m: (m.start, -m.end))
    return [
        Exclusion(parameter, marker.span(), run)
        for parameter in parameters
        if parameter.kind != "boolean" and not parameter.name.startswith(("exclu", "except"))
        for run in _runs([m for m in found if m.parameter == parameter.name], plain)
        for marker in markers
        if _governs(marker, run, parameter, plain, found)
    ]


def may_exclude(text: str) -> bool:
    plain = half_width(text)
    return bool(_LEAD.search(plain) or _TAIL.search(plain))


def remaining(
    excluded: Sequence[Exclusion], chosen: Sequence[Mention], text: str
) -> list[JsonValue]:
    """What one parameter may still be given. With nothing, the caller must be asked."""
    parameter, first = excluded[0].parameter, min(each.span for each in excluded)
    banned = items([mention for each in excluded for mention in each.mentions])
    wanted = items(chosen)
    if parameter.kind == "period":
        return [] if any(overlap(a, b) for a in wanted for b in banned) else wanted
    if parameter.is_list and parameter.kind == "choice":
        named = [m for m in chosen if not any(map(is_everything, items([m])))]
        # In "except A, B" and 除了A，B也要, it is open which of the two are wanted.
        later = [m for m in named if m.start >= first[1]]
        is_open = later and not _INSTEAD.search(text, first[1], later[0].start)
        if is_open or _BESIDES.match(text, first[0]):
            return []
        if not named and not any(map(is_everything, banned)):
            wanted = parameter.choices
    return [value for value in wanted if value not in banned and not is_everything(value)]


def is_met_by_default(excluded: Sequence[Exclusion]) -> bool:
    """As "not high" is, where a priority is normal unless stated."""
    parameter = excluded[0].parameter
    default = parameter.schema.get("default")
    banned = items([mention for each in excluded for mention in each.mentions])
    is_one = parameter.kind == "choice" and not parameter.is_list and default is not None
    return is_one and default not in banned and not is_everything(default)


def items(found: Sequence[Mention]) -> list[JsonValue]:
    values = (mention.value for mention in found if mention.value is not None)
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def is_everything(value: JsonValue) -> bool:
    return bool(_EVERYTHING.match(as_text(value)))


def overlap(one: JsonValue, other: JsonValue) -> bool:
    """Whether two periods share a day."""
    days = [as_text(period).split("/") for period in (one, other)]
    return max(each[0] for each in days) <= min(each[-1] for each in days)


def _runs(own: Sequence[Mention], text: str) -> Iterator[list[Mention]]:
    """Values listed together. A comma alone joins them only in "A, B and C"."""
    apart: list[Mention] = []
    for mention in own:
        if not apart or mention.start >= apart[-1].end:
            apart.append(mention)
    run: list[Mention] = []
    for mention in reversed(apart):
        gap = text[mention.end : run[0].start] if run else ""
        if run and not (_AND.fullmatch(gap) or (run[1:] and gap.strip() == ",")):
            yield run
            run = []
        run = [mention, *run]
    if run:
        yield run


def _governs(
    marker: re.Match[str],
    run: list[Mention],
    parameter: Parameter,
    text: str,
    found: Sequence[Mention],
) -> bool:
    is_choice, is_lead = parameter.kind == "choice", marker.re.pattern == _LEAD.pattern
    start, end = (marker.end(), run[0].start) if is_lead else (run[-1].end, marker.start())
    if not 0 <= end - start <= 48 or (marker["weak"] and not is_choice):
        return False
    if parameter.removes and _VERB.fullmatch(marker[0]):
        return False
    if any(start <= other.start and other.end <= end for other in found):
        return False
    gap = re.sub(labels(parameter, ()), " ", text[start:end], flags=re.IGNORECASE)
    if not is_lead:
        # In 华东的不要通知, it is the notice that is not wanted.
        is_verb = (
            marker["weak"] and marker[0] != "外" and re.match(r"[^\W了]", text[marker.end() :])
        )
        noun = f"{_UNIT}的?" if marker["weak"] else r"[\u3400-\u9fff]{0,5}|is|are"
        return not is_verb and bool(re.fullmatch(noun, gap.strip()))
    if marker[0].lower() == "but" and marker["weak"]:
        # "Every region but A" leaves A out, and "not A but B" asks for B.
        before = text[max(0, marker.start() - 24) : marker.start()]
        if not re.search(rf"{START}(?:all|every|any) \w+ $", before, re.IGNORECASE):
            return False
    if not is_choice and _BESIDES.match(text, marker.start()):
        return False
    noun = _OTHER_WORDS if marker["plain"] and is_choice else ""
    return bool(re.fullmatch(rf"(?:{noun})?(?:[\s:#在-]|{_SMALL})*", gap, re.IGNORECASE))
