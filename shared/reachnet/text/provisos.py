"""Words that put an action off, limit it to a part, or take it back."""

import re

from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, START, half_width

_FIGURE = r"\d[\d,.]{0,20}"
_COUNT = rf"(?:{_FIGURE}|an?|one|two|three|four|five|six|ten|a few|a couple of)"
_HAN_COUNT = rf"(?:{_FIGURE} ?|[一二两三四五六七八九十几半]{{1,3}})"
_UNIT = r"(?:minute|hour|day|week|fortnight|month|quarter|year)"
_WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:[a-z]*(?:ary|ch|il|e|y|ust|ber))?"
_WHEN = (
    rf"{START}(?:(?<!last )(?<!from )(?:(?:next|this|every) )?{_WEEKDAY}|tomorrow|tonight|later"
    rf"|(?:next|every|each|per|end of(?: the| this)?) (?:{_UNIT}|weekend)|this (?:evening|weekend)"
    rf"|(?:in|after|for) {_COUNT} {_UNIT}s?|(?:dai|week|month|quarter|year|annual)ly"
    rf"|at (?:{_FIGURE}(?::\d\d)?(?: ?[ap]m|(?=\W*$))|noon|midnight)|{_FIGURE} ?[ap]m"
    rf"|(?:on|in) {_MONTH}(?: \d\d?)?|on the \d\d?(?:st|nd|rd|th)|on \d{{4}}-\d\d-\d\d"
    r"|(?:after|once|when|until|as soon as)(?! (?:you|that|all|more|again|possible|\w+ing)\b)"
    rf" [^,.;!?]{{2,60}}){END}"
    r"|(?:下+个?|这个?|本|(?<![上每]))(?:周|星期|礼拜)[一二三四五六日天]|下+个?(?:周|星期|礼拜|月)"
    r"|[明后][天年早晚]|今晚|[月年][底末初]|周末|稍后|晚[点些]|过[几两][天周]|改天|待会|每个?[天日周月年]"
    rf"|{_HAN_COUNT}个?(?:分钟|小时|天|周|月)[以之]?后|{_HAN_COUNT}月{_HAN_COUNT}[日号]"
    r"|[\u3400-\u9fff]{2,12}以后|\w?[班饭年节会]之?后|没\w{1,6}(?=就)|半夜|夜[里间]|凌晨"
    rf"|[上下]午{_HAN_COUNT}点|{_FIGURE}点"
    r"|^(?:subject to|pending) [^,.;!?]{2,60}|^[先要]?等(?![等级一于同])\w{2,12}"
)
_HOW_MUCH = (
    rf"{_FIGURE} ?(?:%|(?:percent|per cent|pct|k|m|mil|mn|bn|grand|lakhs?|crores?|dozen|cents?"
    rf"|pence|times|hundreds|thousands|millions){END}|[成折倍角毛]|分(?!钟)|[多余来][十百千万]?)"
    rf"|{START}(?:half|halves|(?:a|one|two|three)[ -](?:third|quarter)s?|partial(?:ly)?|partly"
    r"|(?:part|some|most) of|twice|double(?![- ]check)|triple|split|equally|evenly|in total"
    rf"|altogether|instal+ments?|(?<=\S )(?:minus|plus|less) {_FIGURE}){END}"
    rf"|一?半(?![天年个小])|部分|[百千三四五十]分之{_HAN_COUNT}|[平均]分|[平均分]摊|分期|[一总]共|合计"
    r"|[两双三]倍|[两三]次|[一二两三四五六七八九]成|^只(?![是要能好有])\w{2,8}"
    rf"|{START}(?:[a-z]+ only(?=\W*$)|(?:euros?|pounds?|yen|eur|gbp|jpy){END})"
    r"|[€£]|[美欧日港加澳韩]元|[港台澳加]币|英镑|卢[布比]|泰铢"
)
_PROVISO = lazy_regex(f"{_WHEN}|{_HOW_MUCH}", re.IGNORECASE)
_RETRACTING = lazy_regex(
    rf"{START}(?:never ?mind|nvm|forget (?:it|that|about)|(?:scratch|scrap|strike|cancel|ignore"
    r"|disregard) (?:that|this)(?! \w)|changed? (?:my|our|of) mind|take (?:that|it) back|kidding"
    r"|joking|second thoughts?|hold on|hang on|wrong (?:account|amount|number|one|person|chat)"
    r"|meant for|already (?:did|done|paid)|leave it(?= for now|$))"
    rf"{END}|^(?:\w+ )?(?:no|nope|wait|stop|don['’]?t|w?h?oops|disregard|abort|cancel|maybe not)$"
    r"|^(?:还是|先)?取消[吧了]?$|[搞弄说打看]错了|发错[群人]|已经?\w过了"
    r"|算了|当我没[说提讲]|先\w着|再(?:想想|考虑)|开玩笑|改主意|反悔|撤回|作罢|^[哦啊]?(?:等等|等一?下|慢着|不对|不)$",
    re.IGNORECASE,
)
_QUALIFYING = lazy_regex(
    r"(?:please )?(?:to|into|from|via|using|use|minus|less|deduct(?:ing)?|excluding|keep) \w"
    r"|(?:\w+ )?i meant \w|(?:only|just) (?:for )?the \w|except \w"
    # "Store credit is fine" states a preference, where "that would be great" only thanks.
    r"|(?!(?:it|that|this|everything|all|you)\b).{1,60} (?:is|are|would be|will be)"
    r" (?:fine|ok|okay|good|great|best|better|nice|perfect|preferred)"
    r"|请?(?:用(?!户)|[从按走]|扣[掉除]|[减除]去|[退转打][到回至给]|换成)\w"
    r"|\w{2,8}(?:除外|不[退算含]|才(?:行|可以))$|一(\w)一\1",
    re.IGNORECASE,
)


def qualifies(clause: str) -> bool:
    """Whether it says how to do what came before: "to my other card", 扣掉运费."""
    return bool(_QUALIFYING.match(clause))


def provisos_in(text: str) -> list[tuple[int, int]]:
    """The spans that say when, or how much: "next Friday", "half", 下个月. In half-width."""
    return [found.span() for found in _PROVISO.finditer(text)]


def is_of_time(proviso: str) -> bool:
    return bool(re.match(_WHEN, proviso, re.IGNORECASE))


def retracts(clause: str) -> bool:
    return bool(_RETRACTING.search(half_width(clause)))
