"""Which things a goal wants compared."""

import re

from reachnet.text.patterns import lazy_regex

MAX_NAMES = 8
_LONGEST_NAME = 60

_SEPARATOR = lazy_regex(
    r"\s*(?:[,;，、；]\s*(?:and |or )?| and | or |以及|(?<![参涉普饱总缓])[和与及跟或])\s*",
    re.IGNORECASE,
)
# After a serial comma, as in "Hotels and meals, Transport, and Claims", only commas separate.
_SERIAL_COMMA = lazy_regex(r", (?:and|or) |;")
_COMMA = lazy_regex(r"[,;]\s*(?:and |or )?")
_QUOTED = lazy_regex(r'["“「《`]([^"”」》`]+)["”」》`]')
_VERSUS = lazy_regex(r"(?<![a-z])(?:vs\.?|versus)(?![a-z])", re.IGNORECASE)
_SIDES = lazy_regex(rf" (?:with|to|against|from) |{_VERSUS.pattern}", re.IGNORECASE)
_POINTS_ELSEWHERE = lazy_regex(r"(?:those|these|that|others?|it|them)\b|其他|它", re.IGNORECASE)
_END = (
    r"(?= (?:in|on|for|by|regarding|when|as|across) |[?!:]|\.(?: |$)|$"
    r"|(?:,|,? and) (?:which|what|when|why|how|explain|say|tell|recommend|list|give)\b)"
)
# In "the price and weight of A and B", the things come last. "Bank of America" is a name.
_ASPECTS = lazy_regex(r"^[a-z ,]+ of (?=(?:the )?[A-Z](?:(?! of ).)* and (?:(?! of ).)*$)")
_ONE_NAME = lazy_regex(r"[A-Z][A-Za-z\d-]*")
_NAME_AND_NOUN = lazy_regex(rf"({_ONE_NAME.pattern})(?: ?[\u4e00-\u9fff]+| [a-z]+)")
_DIFFERENCE = r"(?:区别|差别|差异|异同|不同|优缺点|优劣|对比|比较)"
_CLAUSE = r"[^，。？！：,?]"
_COMPARISONS = tuple(
    lazy_regex(pattern, re.IGNORECASE)
    for pattern in (
        r"(?:^|[.?,:] |\b(?:please|you|and|that) )(?:compare(?: and contrast)?|contrast) "
        rf"(.+?){_END}",
        r"\b(?:(?:differences?|distinctions?|similarities|trade-?offs) between"
        rf"|comparison (?:of|between)|comparing) (.+?){_END}",
        rf"\bhow (?:do|does|is|are) (.+?) (?:differ|different|compare)"
        rf"( (?:from|to|with) .+?)?{_END}",
        rf"(?:^|[，。：]|请|帮我)(?:对比|比较)(?:一下|下)?({_CLAUSE}+?)"
        rf"(?=(?:之间)?的?{_DIFFERENCE}|在{_CLAUSE}+(?:方面|上)|[，。？！：,?]|$)",
        rf"(?:^|[，。：])(?:请问|请)?(?:解释|说明|介绍|总结|分析|说说)?(?:一下)?({_CLAUSE}+?)"
        rf"(?:之间|相比)?(?:在{_CLAUSE}{{1,30}}?(?:方面|上))?(?:的(?:主要)?|有(?:什么|何|哪些|啥))"
        rf"{_DIFFERENCE}(?=是|在|有|之处|点|呢|\W|$)",
        # Names hold "vs" too, as "Alien vs. Predator" does, so it must be what the goal is about.
        r"(?:^|[:：] ?)(?:explain |describe |summari[sz]e )?(?!wh|how )"
        rf"((?:[^\s,:]++ ){{0,4}}?[^\s,:]*?{_VERSUS.pattern}\.? ?+.+?)(?:{_END}|(?=[,，。？：]))",
    )
)


def compared_in(goal: str) -> list[str]:
    """Two or more names as the goal spells them, or none."""
    for comparison in _COMPARISONS:
        if match := comparison.search(goal):
            listed = "".join(group or "" for group in match.groups())
            listed = _ASPECTS.sub("", listed)
            names = names_in(_VERSUS.sub(",", listed))
            if len(names) < 2:
                names = names_in(_SIDES.sub(",", listed, count=1))
            if len(names) >= 2 and all(map(_is_name, names)):
                return _without_shared([re.sub(r"(?i)^(?:the|an?) ", "", name) for name in names])
    return []


def _without_shared(names: list[str]) -> list[str]:
    """In "Karmada 的 Push 和 Pull 模式", the owner and the noun belong to both names."""
    first, *middle, last = names
    if not any("的" in name for name in (*middle, last)):
        first = re.sub(r"^.+的 ?(?=.)", "", first)
    shared = _NAME_AND_NOUN.fullmatch(last)
    if shared and all(_ONE_NAME.fullmatch(name) for name in (first, *middle)):
        last = shared[1]
    return [first, *middle, last]


def _is_name(words: str) -> bool:
    return len(words) <= _LONGEST_NAME and not _POINTS_ELSEWHERE.match(words)


def names_in(listed: str) -> list[str]:
    """The items of "A, B and C" or "甲、乙和丙". Quotation marks keep a name whole."""
    names = _QUOTED.findall(listed)
    if not names or _SEPARATOR.sub("", _QUOTED.sub("", listed)).strip():
        separator = _COMMA if _SERIAL_COMMA.search(listed) else _SEPARATOR
        names = separator.split(_QUOTED.sub(r"\1", listed))
    return list(dict.fromkeys(filter(None, (name.strip(" '") for name in names))))[:MAX_NAMES]
