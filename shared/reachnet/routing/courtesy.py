"""Greetings, thanks and farewells, which resemble a skill that sends words and ask for nothing."""

import re
from collections.abc import Sequence
from dataclasses import replace

from reachnet.routing.candidate import Candidate
from reachnet.routing.decision import Score
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, START, half_width, without_filler

# In log-odds: beyond what any likeness makes up for. A rule or a trigger still wins.
_DISCOUNT = 20.0

_SOCIAL = lazy_regex(
    rf"{START}(?:greet|hello|welcom|small.?talk|chit.?chat|chats?{END}|convers(?:e|ation))"
    r"|问候|问好|打招呼|欢迎|寒暄|闲聊|聊天",
    re.IGNORECASE,
)
_COURTESY = lazy_regex(
    rf"{START}(?:hi|hello|hey|greetings|(?:good )?(?:morning|afternoon|evening)|good night|thanks?"
    r"|thx|cheers|(?:good ?)?bye|see you|take care|how are you|well done|(?:good|great|nice) job"
    rf"|appreciated?|that['’]?s (?:all|it)|nothing else|have a (?:good|great|nice) \w+){END}"
    r"|[你您]们?好|大家好|[早晚]上好|[上中下]午好|[早晚]安|嗨|哈[喽啰]|在吗|[谢多感]谢|辛苦|再见|拜拜|没事|就这些",
    re.IGNORECASE,
)
_PADDING = lazy_regex(
    rf"{START}(?:there|all|every(?:one|body)|team|lot|so|very|much|many|again|your|help|today"
    rf"|later|tomorrow|doing|great|perfect){END}|非常|十分|今天|明天|帮助|大家|好的|[太您啦呀啊哈哦嗯]",
    re.IGNORECASE,
)


def is_small_talk(request: str) -> bool:
    rest, courtesies = _COURTESY.subn(" ", half_width(request))
    return courtesies > 0 and not without_filler(_PADDING.sub(" ", rest))


def discounted_if_small_talk(request: str, scores: Sequence[Score]) -> list[Score]:
    if not is_small_talk(request):
        return list(scores)
    return [
        score
        if _is_social(score.candidate)
        else replace(score, log_odds=score.log_odds - _DISCOUNT)
        for score in scores
    ]


def _is_social(candidate: Candidate) -> bool:
    says_so = _SOCIAL.search(f"{candidate.name.replace('_', ' ')} {candidate.description}")
    return bool(says_so) or any(map(is_small_talk, candidate.examples))
