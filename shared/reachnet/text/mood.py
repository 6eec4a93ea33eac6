"""Whether a text asks for something to be done, or only asks about it."""

import re
from functools import lru_cache
from typing import Literal

from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, QUOTED, START, half_width, without_filler

Mood = Literal["request", "permission", "inquiry"]
"""A permission, such as "can I cancel?", is a request when there is a thing in view to act on."""


def _any_case(pattern: str) -> re.Pattern[str]:
    return lazy_regex(pattern, re.IGNORECASE)


_SEGMENT = _any_case(
    r".+?(?:[,;!?。\n]+|\.(?:\s|$)|$|(?= (?:and|then|but|so) )"
    r"|(?=然后|并且|(?<![能以])顺便|的话就))"
)
_OPENING = _any_case(
    r"^(?:[\W_]|(?:and|then|but|so|also|ok(?:ay)?|well|now|hi|hey|hello|sorry|please|just|btw|wait"
    rf"|actually|by the way|quick question|one more thing){END}|请问|那么|那(?![个单笔张])"
    r"|对了|另外|然后|并且|顺便|你好|您好)+"
)
_BE = r"(?:is|are|was|were|has|had|did|does)(?:n['’]?t)?"
_WH = r"(?:what|how|why|when|where|who|whose|which)"
_SEEKS_WORDS = _any_case(
    r"(?:(?:can|could|would|will) (?:you|u) (?:please )?)?"
    r"(?:(?:tell|show|remind) (?:me|us)|let (?:me|us) know|check|see|confirm|verify|find out"
    r"|look up|any idea|do you know|i(?:['’]m| am| was)? (?:wonder(?:ing)?|curious)"
    r"|(?:i(?:['’]d| would)? (?:like|want|need) to|(?:can|could|may) i) (?:know|ask|check|see))"
    rf" (?:(?:if|whether)(?! (?:you|i|we) (?:can|could|would|might){END})|{_WH}|about){END}"
    rf"|(?:(?:can|could) you (?:please )?)?(?:explain|describe){END}|any (?:news|updates?|word) "
    r".*|.{0,4}(?:想知道|想了解|想问|问一?下|咨询|介绍一?下|解释一?下)(?!.*(?:能|可以))"
)
_POLITE = _any_case(
    r"(?:(?:can|could|would|will|won['’]t|can['’]t|couldn['’]t) (?:you|u|someone|somebody)"
    r"(?! (?:\w+ )?(?:charge|allow|accept|offer)\b)|do you (?:mind|think you)|are you able"
    r"|why (?:not|don['’]t (?:you|we))|how about|what about|what i (?:want|need|would|['’]d)"
    r"|any chance|shall we|(?:is|would) (?:that|this) (?:be )?(?:ok|okay|possible|alright|fine)"
    rf"|(?:when|where) (?:you|possible|ready|done|it['’]s)){END}"
    r"|.*(?:帮|麻烦|劳驾|[给替为]我)(?!.*(?:[查看问]|了[吗没么]|[过好]了?[吗没]))"
    r"|(?:好|行|可以|好不好|行不行|可不可以|没问题)[吗么]?\W*$|.*(?<!了)(?:好吗|行吗|好不好|行不行)"
)
_PERMISSION = _any_case(
    r"(?:(?:can|could|may|might) (?:i|we)|(?:is|would) it (?:still )?(?:be )?(?:possible|ok|okay)"
    r"|is there (?:a|any) (?:way|chance)|am i (?:able|allowed)"
    rf"|(?:can|could) (?:it|this|that|its|my|our|the|[a-z]+-[\d-]+)"
    rf"(?: \S+){{0,4}} (?:be|go|get)){END}"
    r"|.*(?:能不能|可不可以|能否|可否|是否(?:可以|能)|有没有办法|(?:能|可以).*[吗么嘛不?]\W*$)"
)
_CHINESE_WH = (
    r"什么(?!都|也)|为啥|啥时|多久|多少|多长|几[天点个号时次周月折]|哪(?!怕)|谁"
    r"|如何|怎[么样]|咋|何时"
)
_CHINESE_STATE = (
    r"[了过着][吗没么嘛]|没有?\W*$|是否(?!可以|能)|是不是|有没有(?!办法)|(?<![能以])[^能以]了\?"
    r"|(?:现在|目前|此刻|还)(?:(?!可以|能|要|应|允许)[^,.?]){1,6}吗|(?:有空|空闲|可用|在线|正常|有货)吗"
)
_STATE = _any_case(
    rf"(?:{_BE}|have(?:n['’]?t)? (?:you|i|we|they)|have .* been){END}|.*(?:{_CHINESE_STATE})"
    r"|(?:\S+ ){0,3}\w+ed(?: yet| already)?\?|.* (?:yet|already|or not)\?"
)
_INQUIRY = _any_case(
    rf"(?:{_WH}s?|do(?:n['’]t)? (?:i|we|you|they|\w+s)|am i"
    r"|(?:will|would|should|must|can|could|may)"
    rf"(?= \S+ \S)){END}|.*(?:{_CHINESE_WH}|吗|会不会|要不要|需不需要)"
    rf"|(?:{_BE}|do|have){END}.*\?"
)
_BACKGROUND = _any_case(
    rf"(?:or|if|when|once|after|before|for|in|at|on|about|regarding|as|since|because|right){END}"
    r"|(?!.*\b(?:need|want|like|should|must|please|to be|i['’]ll)\b)"
    r"(?:i|we|it|they|you|he|she|the|my|our|this|that|\w+-[\d-]+)"
    r"(?:['’]\w+|(?: \S+){0,3}? (?:is|are|am|was|were|has|have|had|sent|got|made|paid|\w+ed))\b"
    r"|[a-z]+-[\d-]+\W*$|\d{4}\W*$|如果|假如|要是|关于|还是|.*的话\W*$"
    r"|.*(?:昨天|前天|上周|上个?月|之前|已经|早就|申请[了过]).*"
)
_PERSONAL = _any_case(
    rf"{START}(?:my|our|mine|(?:do|did|have) i (?:have|got)){END}|我们?的|我[那这还]"
)
_LOOKS_UP = _any_case(
    r"(?:(?:can|could|would) you (?:please )?)?(?:check(?![ -](?:in|out)\b)"
    r"|look(?: \S+)? (?:up|at|into)"
    r"|lookup|show|find|track|view|see|pull up|bring up|status|details|info|verify"
    r"|(?:(?:give|get|send|tell) me|i(?: need| want|['’]d like)) (?:the |an? )?(?:\w+ )?"
    rf"(?:details|latest|status|info\w*|update on)){END}"
    r"|(?:请|帮我|帮忙|麻烦|先|再|我想|我要|给我)*(?:查|看[看一下]|核[对实])"
)


@lru_cache(maxsize=128)  # Several rules ask this of one text.
def mood_of(text: str) -> Mood:
    """A text that holds a request is one, whatever else it asks."""
    moods = {_mood(part) for part in _parts(text)}
    if "request" in moods or moods <= {None}:
        return "request"
    return "permission" if "permission" in moods else "inquiry"


def is_inquiry(text: str) -> bool:
    return mood_of(text) == "inquiry"


def asks_how_it_stands(text: str) -> bool:
    """Whether it asks about one case, as "was it refunded?" does, and not about a rule."""
    parts = _parts(text)
    return is_inquiry(text) and any(
        _STATE.match(part) or _PERSONAL.search(part) or _LOOKS_UP.match(part) for part in parts
    )


def only_looks(text: str) -> bool:
    """Whether it wants to be told something: it is a question, or opens as "look up" does."""
    return is_inquiry(text) or any(map(_LOOKS_UP.match, _parts(text)[:1]))


def _parts(text: str) -> list[str]:
    # A closing word in brackets, as in "能退款吗 (order)", would hide how the sentence ends.
    plain = re.sub(r" \([\w ]{1,40}\)$", "", QUOTED.sub(" … ", half_width(text)))
    parts = (_OPENING.sub("", part).strip() for part in _SEGMENT.findall(plain))
    # Only the start and the end of a part tell its mood.
    return [part if len(part) < 200 else f"{part[:150]} {part[-50:]}" for part in parts if part]


def _mood(part: str) -> Mood | None:
    """None for a part that only sets the scene."""
    if _SEEKS_WORDS.match(part):
        return "inquiry"
    if _POLITE.match(part):
        return "request"
    if _PERMISSION.match(part) and not re.search(_CHINESE_WH, part):
        return "permission"
    if _STATE.match(part) or _INQUIRY.match(part):
        return "inquiry"
    return None if _BACKGROUND.match(part) or not without_filler(part) else "request"
