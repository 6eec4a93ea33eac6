"""Finds the value that a request names only to replace it: the X of "not X but Y"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

from reachnet.text.language import HAN
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, QUOTED, START, blanked, half_width, without_filler
from reachnet.text.places import is_only_street, place_in
from reachnet_agents.worker.arguments.exclusions import overlap
from reachnet_agents.worker.arguments.mentions import value_of
from reachnet_agents.worker.arguments.parameters import Parameter
from reachnet_agents.worker.arguments.shapes import shapes

Span = tuple[int, int]

_LONGEST_VALUE = 120
_MAX_LEADS = 10
_AT = r"(?:(?:to|on|in|at|for) )?"
_BECOMES = r"(?=[修更]?改|[更替]?换|变|调|推迟|延[后期]|提前|[挪搬转升降]|更[新正])"


@dataclass(frozen=True)
class _Frame:
    """The old value lies between a lead and a tail. All three are dropped."""

    lead: str
    tail: str
    denies: bool = True
    """Otherwise the old value may be the start of a range or of a journey."""


@dataclass(frozen=True)
class Replaced:
    parameter: Parameter
    span: Span
    """With the words on either side that say it is replaced."""
    text: str
    is_denied: bool


_FRAMES = (
    _Frame(rf"{START}from ", r",? ?(?=(?:over )?(?:in)?to |-?[>→])", denies=False),
    _Frame(r"[从由]", rf",? ?(?:{_BECOMES}|(?=[到至]))", denies=False),
    _Frame(
        rf"(?<=change |eplace |switch |update |orrect ){START}|(?<=address )|(?<=date )",
        r",? (?=(?:to|with|by) )",
        denies=False,
    ),
    _Frame(r"(?<=[把将])|(?<=地址|日期)", rf",? ?{_BECOMES}", denies=False),
    _Frame(
        rf",? ?{START}(?:(?:and |but )?not|instead of|rather than) {_AT}",
        rf"(?=\s*$|[;!?]|\.(?:\s|$)|,? (?:please|thanks|and|then){END})",
    ),
    _Frame(
        rf"(?:{START}(?:not|no longer)|(?<=is|be)n['’]t|(?<=should)n['’]t be) {_AT}",
        r"(?: any ?more)?(?:,? but(?: rather)?|[,;.]| -|—)"
        r"(?: ?(?:it['’]s|it is|it should be|rather)\b)?",
    ),
    _Frame(rf"{START}(?:instead of|rather than) {_AT}", ","),
    _Frame(r"不再?是|不要|别用", r"了?(?:[,;。 ]+而?|而|(?=是))"),
    _Frame(r",? ?而?(?:不是|不要|而非)", r"了?(?=\s*$|[,;!?。])"),
    _Frame(
        rf"{START}(?:the |my |its )?(?:old|previous|current|wrong) \w+ (?:is|was):? "
        r"|(?:[原旧老]|原来|之前|以前|现在)的?(?:收货)?(?:地址|日期)[是为:]?",
        r"(?:[,;.。]|,? (?:and|but)) ?",
    ),
    _Frame(
        r"^|(?<=address )|(?<=date )|(?<=地址|日期)",
        r" (?:is|was) (?:wrong|incorrect|a mistake|outdated)|是?(?:[写填]?错[了的]|不对)",
    ),
)
_MAY_CORRECT = lazy_regex(
    r"from|not|n['’]t|longer|instead|rather|change|replace|switch|update|correct|old|previous"
    r"|current|wrong|mistake|outdated|[从由把将不别非原旧老前现错改换]",
    re.IGNORECASE,
)
_CHANGES = lazy_regex(
    rf"{START}(?:chang|mov|switch|updat|resched|postpon|push|shift|correct|replac|re-?(?:assign"
    r"|direct|rout|nam|book)|rais|lower|increas|decreas|reduc|bump|upgrad|downgrad|amend|fix|bring)"
    rf"|{_BECOMES}",
    re.IGNORECASE,
)
# What is to be passed on stays as it was written.
_PASSED_ON = lazy_regex(
    rf"{START}(?:saying|says|say|because|titled|tell(?! me)|notify|inform|message|comment|reason)"
    rf"{END}.*|(?:告诉(?!我)|告知|通知|留言|备注|说|因为).*",
    re.IGNORECASE,
)
_NAME = lazy_regex(r"[A-Z][\w.]*(?: [A-Z][\w.]*){0,3}|[\u3400-\u9fff]{2,4}")


def superseded(parameters: Sequence[Parameter], text: str) -> list[Span]:
    """For one skill, which may take both ends of "from X to Y"."""
    return [old.span for old in replaced(parameters, text)]


def corrected(skills: Sequence[Sequence[Parameter]], request: str) -> str:
    """Without the old values whose commas and denials would split a clause in two."""
    has_journeys = any(sum(p.is_place for p in parameters) > 1 for parameters in skills)
    spans = {
        old.span
        for parameters in skills
        for old in replaced(parameters, request)
        if old.is_denied or (old.parameter.is_place and not has_journeys)
    }
    if not spans:
        return request
    return re.sub(r" ?\0+ ?", _joint, blanked(request, spans, "\0")).strip()


def _joint(gap: re.Match[str]) -> str:
    return "" if HAN.match(gap.string, gap.end()) else " "


def replaced(parameters: Sequence[Parameter], text: str) -> Iterator[Replaced]:
    """At most one."""
    masked, framed = _framed(text, any(parameter.is_prose for parameter in parameters))
    plain = half_width(text) if framed else ""
    for frame, readings in framed:
        able = [p for p in parameters if _may_be_replaced(p, parameters, frame, masked)]
        for span, old in readings if able else ():
            rest = blanked(plain, [span])
            if parameter := next((p for p in able if _replaces(p, old, rest)), None):
                yield Replaced(parameter, span, old, frame.denies)
                return


# One request is read for each of a worker's skills in turn.
@lru_cache(maxsize=32)
def _framed(text: str, passes_on: bool) -> tuple[str, list[tuple[_Frame, list[tuple[Span, str]]]]]:
    """The text without what is quoted or passed on, and the frames that it has."""
    if not _MAY_CORRECT.search(text):
        return text, []
    plain = half_width(text)
    masked = blanked(plain, [(q.start() + 1, q.end() - 1) for q in QUOTED.finditer(plain)], "\1")
    if passes_on:
        masked = _PASSED_ON.sub(lambda found: "\1" * len(found[0]), masked)
    read = ((frame, list(_readings(frame, masked, plain))) for frame in _FRAMES)
    return masked, [(frame, readings) for frame, readings in read if readings]


def _readings(frame: _Frame, masked: str, plain: str) -> Iterator[tuple[Span, str]]:
    """The longest first, since an address has commas of its own."""
    tail = re.compile(frame.tail, re.IGNORECASE)
    for lead in islice(re.finditer(frame.lead, masked, re.IGNORECASE), _MAX_LEADS):
        last = min(len(masked), lead.end() + _LONGEST_VALUE)
        tails = filter(None, (tail.match(masked, end) for end in range(last, lead.end(), -1)))
        for found in tails:
            yield (lead.start(), found.end()), plain[lead.end() : found.start()].strip(" ,")


def _may_be_replaced(
    parameter: Parameter, among: Sequence[Parameter], frame: _Frame, text: str
) -> bool:
    if parameter.is_list or parameter.kind in ("boolean", "json"):
        return False
    if frame.denies:
        return True
    has_twin = any(other is not parameter and _look(other) == _look(parameter) for other in among)
    # "Refund from ORD-1 to ORD-5" is a range, where "reassign it from E-1 to E-2" is not.
    is_subject = parameter.is_code and not any(p.is_code for p in among if p is not parameter)
    return not (has_twin or is_subject) and (parameter.is_place or bool(_CHANGES.search(text)))


def _look(parameter: Parameter) -> object:
    if parameter.kind == "text":
        return parameter.is_place, parameter.is_prose, parameter.is_code
    return parameter.kind, parameter.pattern, parameter.choices


def _replaces(parameter: Parameter, old: str, rest: str) -> bool:
    """Whether `old` is a value of the parameter, and the rest of the text has another."""
    if not old or old in rest:
        return False
    if QUOTED.fullmatch(old) and parameter.kind == "text":
        return not parameter.is_code and bool(QUOTED.search(rest))
    if parameter.is_place:
        return is_only_street(old) and place_in(rest) is not None
    if parameter.kind == "text" and not parameter.is_code:
        is_name = parameter.required and not parameter.is_prose and _NAME.fullmatch(old)
        return bool(is_name and without_filler(rest))
    if parameter.kind == "period" and (days := value_of(parameter, old)):
        # "Last year, not March" leaves a part out, and corrects nothing.
        others = [other for *_, other in shapes(parameter, rest)]
        return bool(others) and not any(overlap(days, other) for other in others)
    # A number may bring its unit, and a day may leave its year to the new date.
    is_value = value_of(parameter, old) is not None and any(shapes(parameter, old))
    is_count = parameter.kind == "number" and re.fullmatch(r"\d+ ?[^\W\d]{1,10}", old)
    return bool(is_value or is_count) and any(shapes(parameter, rest))
