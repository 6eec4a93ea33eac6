"""Words by which a request points back at something that an earlier one named."""

import re

from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, QUOTED, START, half_width, name_words, phrase, without_filler

CODE_WORDS = frozenset({"id", "ids", "number", "no", "code", "sku", "key", "ref", "reference"})

_PRONOUN = lazy_regex(
    rf"{START}(?:(?P<own>its)|it(?!['’]s)|(?:this|that|the same) one"
    rf"|(?:this|that|them|those)(?=\s*(?:$|[,.?!]|please|for|to|as|now))){END}"
    r"|(?<!其)它们?|(?<=[将把])其|(?:这|那|该|此)一?[笔张份]?单(?:子)?|[这那]个(?=\s*(?:$|[,.?!。也吧的给]))",
    re.IGNORECASE,
)
_POINTING = lazy_regex(
    rf"{START}(?:this|that|same|it|its){END}|[这那此它]|(?<!应)该|刚才|刚刚|上面|同一",
    re.IGNORECASE,
)
_ELSEWHERE = (
    r"an?|another|other|different|new|next|some|any|every|each|all|first|second|previous|earlier"
)
_ELSEWHERE_IN_CHINESE = lazy_regex(
    r"(?:另外?一?|别的|其[他它]的?|第[一二]|[上前下]一|所有的?)[个笔张份条的]?[^\s,.。]{0,2}[单票]"
    r"|另外?一[个笔张份条]\s*(?:$|[,.?。也呢退])"
)
_FOR_DOCUMENTS = lazy_regex(
    rf"{START}(?:(?:an?|the) (?:\w+ )?(?:report|brief(?:ing)?|summary|overview)|report on"
    rf"|summari[sz]e|polic(?:y|ies)|explain|compare|handbook|documents|rules|terms"
    rf"|guidelines?|(?:refunds?|returns?) (?:process|window|period)){END}"
    r"|报告|简报|总结|政策|介绍|对比|规定|规则|(?<!走..)流程|手册|条件|标准|文档",
    re.IGNORECASE,
)
_ANOTHER_CASE = lazy_regex(
    rf"{START}(?:(?:what|how) about|what of|(?:do )?(?:the )?same(?: thing)?|again|next|then|so"
    rf"|one){END}|那么?|还有|再来|换成|同样|这个|怎么样|[下另]一[个单]|接下来",
    re.IGNORECASE,
)
_THE_SAME = lazy_regex(
    rf"{START}(?:(?:do )?(?:the )?same(?: thing)?|likewise|ditto"
    rf"|do (?:that|this|it)(?= for| to)){END}"
    r"|也?(?:同样|一样|照样|这样|这么)(?:处理|操作|办|做)?|也照办",
    re.IGNORECASE,
)
_NEWS = lazy_regex(
    rf"{START}(?:any (?:news|updates?|word|progress|changes?|movement)"
    r"|what(?:['’]s| is) (?:happening|going on|new|the (?:latest|status))"
    rf"|how(?:['’]s| is) it (?:going|looking)){END}"
    r"|什么(?:情况|状态|进展)|(?:情况|进展)?(?:怎么样|如何)|有(?:没有|什么)?新?(?:消息|进展|更新|变化)|到哪[儿里]?(?:个?环节|一步|个?阶段)?",
    re.IGNORECASE,
)
_LOOK_AGAIN = lazy_regex(
    rf"{START}(?:(?:(?:take|have) another look|(?:check|look)(?: (?:it|that))?(?: up)? "
    rf"(?:again|once more|one more time))|re-?check|double[- ]check|refresh){END}"
    r"|(?:再|重新)(?:帮我)?(?:查询?|看|确认)(?:一[次遍下]|[查看下])?|刷新"
    r"|(?:查询?|看|确认)一[次遍]",
    re.IGNORECASE,
)
_MEANWHILE = lazy_regex(rf"{START}(?:yet|since|so far){END}|现在|目前|[吗啊]", re.IGNORECASE)
_KINDS_IN_CHINESE = {
    "account": "账[户号]",
    "appointment": "预约",
    "booking": "预[订定]|订[房单]|入住",
    "employee": "员工",
    "invoice": "发票|账单",
    "order": "订单|[这那该此]一?笔?单",
    "project": "项目",
    "reservation": "预[订定约]",
    "ticket": "工单|票",
}
_EMPTY_IT = lazy_regex(
    rf"{START}(?:is it \w+ (?:to|that|for)|it (?:takes?|costs?|means?) to"
    rf"|does it (?:take|cost)){END}",
    re.IGNORECASE,
)
_MAX_FOLLOW_UP_CHARACTERS = 400
_CODE = lazy_regex(
    rf"{START}(?<![@.])(?:[A-Za-z]{{1,10}}(?:[-_]\d+|\d{{3,}})(?:[-_][A-Za-z0-9]+)*){END}(?!@)"
)


def refers_back(text: str) -> bool:
    return bool(_POINTING.search(_own(text)))


def may_follow_up(text: str) -> bool:
    """Whether it can be about the last thing: it names no other, and asks for no report."""
    return not (codes_in(text) or is_for_documents(text) or _own(text)[_MAX_FOLLOW_UP_CHARACTERS:])


def is_for_documents(text: str) -> bool:
    return bool(_FOR_DOCUMENTS.search(_own(text)))


def only_names_another(text: str) -> bool:
    """Whether it gives an identifier and no verb, as "what about BK-6001?" and 那 BK-6001 呢 do."""
    rest, codes = _CODE.subn(" ", _THE_SAME.sub(" ", half_width(text)))
    kinds = "|".join([*_KINDS_IN_CHINESE.values(), *_KINDS_IN_CHINESE])
    rest = re.sub(kinds, " ", _ANOTHER_CASE.sub(" ", rest), flags=re.IGNORECASE)
    return codes > 0 and not without_filler(rest)


def asks_for_the_same(text: str) -> bool:
    """As "do the same for BK-6001" does, and "what about BK-6001?" does not."""
    return bool(_THE_SAME.search(text)) and only_names_another(text)


def only_asks_for_news(text: str) -> bool:
    """Whether it asks how things are and says of nothing, as "any news?" and 什么情况 do."""
    return _is_only(_NEWS, text)


def only_looks_again(text: str) -> bool:
    return _is_only(_LOOK_AGAIN, text)


def _is_only(words: re.Pattern[str], text: str) -> bool:
    rest, count = words.subn(" ", half_width(text))
    return count > 0 and not without_filler(_MEANWHILE.sub(" ", rest))


def names_kind(text: str, noun: str) -> bool:
    """Whether it says "the booking" or 预订, which leaves no doubt about the kind of thing."""
    pattern = rf"{phrase(noun)}|{kind_in_chinese(noun) or '(?!)'}"
    return bool(re.search(pattern, _own(text), re.IGNORECASE))


def kind_in_chinese(noun: str) -> str:
    """A pattern for the noun, or nothing."""
    return _KINDS_IN_CHINESE.get(noun, "")


def points_at(text: str, noun: str) -> bool:
    """Whether it says "it" or "that order", and not just "this year" or "how long does it take"."""
    own = _EMPTY_IT.sub(" ", _own(text))
    in_chinese = r"(?:[这那该此]|刚才)\S{0,3}(?:[单票]|预[订定约])"
    named = rf"{START}(?:this|that|the|same|my) {phrase(noun)}|{in_chinese}"
    return bool(_PRONOUN.search(own) or re.search(named, own, re.IGNORECASE))


def says_it(text: str, noun: str) -> bool:
    """Whether it points so plainly that a name beside it is no other thing's: "send it to Bo"."""
    return points_at(re.sub(r"\b(?:the|my)\b", " ", text, flags=re.IGNORECASE), noun)


def points_elsewhere(text: str, noun: str) -> bool:
    """Whether it speaks of "an order" or "the other one", which the last one is not."""
    thing = rf"{phrase(noun)}|{phrase(noun + 's')}"
    pattern = (
        rf"{START}(?:(?:{_ELSEWHERE}) (?:{thing})(?! (?:refund|update|status|address))"
        rf"|(?:another|other|different|first|second|previous|earlier) one{END})"
    )
    own = _own(text)
    return bool(re.search(pattern, own, re.IGNORECASE) or _ELSEWHERE_IN_CHINESE.search(own))


def spelled_out(text: str, noun: str) -> str:
    """With "it" as "the order", since a classifier makes nothing of a pronoun."""

    def named(found: re.Match[str]) -> str:
        if not found[0].isascii():
            return f" {noun} "
        return f"the {noun}'s" if found["own"] else f"the {noun}"

    if not noun:
        return text
    spelled = _PRONOUN.sub(named, half_width(text))
    return spelled if noun in spelled.casefold() else f"{spelled} ({noun})"


def noun_of(parameter: str) -> str:
    """What a parameter identifies: "order" for `order_id`, and nothing for `id`."""
    words = name_words(parameter)
    return " ".join(words[:-1] if CODE_WORDS.intersection(words[-1:]) else words)


def codes_in(text: str) -> list[str]:
    """Words such as ORD-2024-0815 and INV20931."""
    return _CODE.findall(half_width(text))


def without_codes(text: str) -> str:
    return _CODE.sub(" ", half_width(text))


def numbers_and_codes_in(text: str) -> list[str]:
    """With the numbers that are long enough to be identifiers."""
    return codes_in(text) + re.findall(
        rf"{START}(?<![-/])\d{{4,}}{END}(?![-/年])", half_width(text)
    )


def are_alike(code: str, other: str) -> bool:
    """Whether two codes start with the same letters, or are numbers of one length."""
    first, second = (re.split(r"[\W\d_]", each.casefold())[0] for each in (code, other))
    if code.isdecimal() and other.isdecimal():
        return len(code) == len(other)
    return bool(first) and first == second


def _own(text: str) -> str:
    return QUOTED.sub(" ", half_width(text))
