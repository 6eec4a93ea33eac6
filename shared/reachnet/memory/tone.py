"""Whether feedback complains, praises, or is only small talk."""

from reachnet.contracts.memory import Sentiment
from reachnet.memory.aspects import SHORTER
from reachnet.memory.bearing import says_nothing
from reachnet.memory.cues import CONTRAST, cue
from reachnet.memory.wishes import Remark

_NEGATIVE = cue(
    r"\b(?:wrong|incorrect|bad|poor|useless|unhelpful|terrible|awful|miss(?:ed|es|ing)|mistakes?"
    r"|errors?|outdated|out of date|irrelevant|confusing|unclear|inaccurate|incomplete|hate|dislike"
    r"|disappoint\w+|garbage|rubbish|nonsense|failed|off[- ]topic|too \w+"
    r"|should have|not|never)\b|n't\b",
    r"(?<![不没])错|不[对好行准全够满是喜相清]|没有?(?:回答|用|提)|太(?![好棒感谢])|(?<![出误时])差(?![旅异别])"
    r"|糟|过时|遗漏|漏了|答非所问|无关|👎",
)
_NOT_A_COMPLAINT = cue(
    r"\b(?:not (?:too )?bad|don't mention it|nothing (?:wrong|missing)|no (?:errors|mistakes))\b",
    r"(?:\bnot|n't) too (?:long|short)\b|不太[长短]",
)
_POSITIVE = cue(
    r"\b(?:good|great|perfect|excellent|nice|helpful|useful|love[ds]?|like[ds]?|thanks?|thx|awesome"
    r"|well done|brilliant|fine|cool|amazing|exactly|spot on|appreciated?|cheers|wonderful|lovely"
    r"|fantastic|not (?:too )?bad|no (?:problem|worries|complaints)|don't mention it)\b",
    r"[很真挺太]?[好棒赞]|不错|没错|没问题|不客气|[谢感多]谢|完美|满意|有帮助|有用|辛苦|喜欢|👍",
)
_GREETING = cue(
    r"\b(?:hi|hello|hey|ok(?:ay)?|yes|yeah|bye|goodbye|lol|(?:ha)+|got it|noted|morning|afternoon"
    r"|evening|night|day|weekend|weather|today|see you|later|job|work|lot|really|looks?|needed)\b",
    r"[你您]好|[早晚][上安]|再见|收到|明白|知道|哈|嗯|哦|今天|天气|周末|愉快|非常|真|啦|呀|写得",
)
_THE_REPORT = cue(r"\b(?:report|answer|summary|one)s?\b|报告|回答")


def sentiment_of(feedback: str, remark: Remark) -> Sentiment:
    was_too_long = any(wish.form.length == SHORTER for wish in remark.wishes)
    if was_too_long or _NEGATIVE.search(_NOT_A_COMPLAINT.sub(" ", feedback)):
        return "negative"
    asks_more = remark.wishes or CONTRAST.search(feedback)
    return "positive" if _POSITIVE.search(feedback) and not asks_more else "neutral"


def is_small_talk(remark: Remark, sentiment: Sentiment) -> bool:
    if remark.wishes or remark.unmet or sentiment == "negative":
        return False
    return sentiment == "positive" or says_nothing(remark.rest, _GREETING, _POSITIVE, _THE_REPORT)
