"""Whether a clause that names a form asks for it, may ask for it, or speaks of something else."""

import re
from collections.abc import Sequence
from typing import Literal

from reachnet.memory import cues
from reachnet.memory.aspects import without_cues
from reachnet.memory.cues import cue
from reachnet.text.delivery import FORMAT
from reachnet.text.terms import FUNCTION_WORDS, words_of

Bearing = Literal["asked", "guessed", "none"]

_NAME = rf"(?:{FORMAT}|english|chinese|[中英]文)"
_REPORT = cue(
    r"\b(?:report|answer|summar(?:y|ie)|repl(?:y|ie)|response|output|result|text|briefing|write-?up"
    r"|length|thing|version|one|draft|overview|everything|writing|sentence|word|line|page)s?\b",
    r"报告|回答|答案|回复|总结|摘要|简报|篇幅|内容|文章|字数|结果|整体|全文|输出|写|句子?",
)
_ASIDE = cue(
    r"\b(?:honestly|frankly|really|always|usually|often|overall|simply|think|feel|feels|felt|find"
    r"|found|seems?|seemed|bit|tad|kind|kinda|sort|quite|pretty|slightly|somewhat"
    r"|damn|enough|pls|plz"
    r"|max|maximum|tops|least|plenty|half|cut|read|came|whole|last|taste|liking"
    r"|overly|lacks?|sorry)\b",
    r"\d+",
    r"觉得|感觉|实在|真|有些|稍|略|偏|够|最多|至少|以内|一半|控制|尽量|啦|呀|嘛|哦|行",
)
_REQUEST = cue(
    r"^\W*(?:(?:and|so|just|now|then|also|maybe|perhaps|kindly) )*(?:make|keep|give"
    r"|send|use|write|put"
    r"|be|go|cut|trim|shorten|condense|expand|elaborate|add|include|answer|reply"
    r"|respond|export|save"
    r"|switch|stick|limit|cap|stop|quit|avoid|skip|drop|ditch|lose|remove|forget"
    r"|do not|don't|dont|no"
    r"|try|aim|get|break|format|deliver|publish|provide|say|tell|show|turn|translate|tighten|boil"
    r"|attach|produce|generate|present|lay|structure|summari[sz]e|less|fewer|more|only|default"
    r"|stay|remain|hold|restrict|reduce)\b",
    r"\b(?:i|we)(?:'d| would)\b|\b(?:needs?|requires?|wants?) (?:these|them|it"
    r"|(?:\w+ )?reports?)\b",
    r"\b(?:please|pls|prefer\w*|(?:i|we)(?:'d| would)? (?:\w+ )?(?:want\w*|need\w*|like|rather|wish"
    r"|expect\w*|asked|hate|dislike|can't|cannot)|(?:can|could|would|will|can't|why not) you|should"
    r"|must|needs? to|ha(?:s|ve) to|(?:would|could|'d) (?:\w+ )?(?:be|help|do|work"
    r"|suit)|better|best"
    r"|easier|instead|let's|tl;?dr|is (?:enough|plenty)|will do)\b",
    r"请|麻烦|希望|[我就只都也还]想?要|^\W*(?:[要用换改写发给把说讲多少再]"
    r"|不[要用想]|别)|给我|帮我|能不能|能否|可不可以|可以.*吗"
    r"|最好|更[好喜]|就[好行够]|即可|一[点些]|点儿?$|控制|[改换][成用为]|尽量"
    r"|[看读]不懂|打不开|喜欢|习惯|不要|应该",
)
_ON_A_SOURCE = cue(
    rf"{_NAME}s? (?:\w+ )?(?:(?:that |which )?you (?:cite|quote|link|refer|used|found|read)"
    r"|(?:that |which )?(?:i|we) (?:upload|attach|sent|gave|shared)|says|states|mentions|lists"
    r"|(?:in|on|from|of) (?:the|our) (?!report|answer|summary|future))",
    rf"\b(?:cited|quoted|source|original|attached|uploaded|according to the"
    rf"|(?:in|from) the) {_NAME}",
    rf"(?:引用|参考|上传|提供|附)[\w ]{{0,5}}{_NAME}|{_NAME} ?(?:版本?|文[件档])?的?"
    r"(?:[里中上]|原文|资料|来源|手册|政策|合同|规定)",
    r"\b(?:out of date|outdated|obsolete)\b|过[期时]|旧",
)
_PRAISE = cue(
    r"\b(?:love[ds]?|lovely|brilliant|awesome|liked|like (?:the|how|that|your|these)"
    r"|great|good|nice(?:ly)?|perfect(?:ly)?|fine"
    r"|excellent|helpful|handy|thanks? (?:you )?for|appreciated?|glad|happy|well|right|spot on)\b",
    r"[很挺真蛮][好棒清方详简]|不错|[刚正]好|合适|满意|[谢感]谢|清[楚晰]|明了|没问题",
)
_STILL_ASKS = cue(
    r"\b(?:would|'d|could|should|please|prefer\w*|want|need|keep|make|be|use|send"
    r"|give|too|more|less"
    r"|not|isn't|wasn't|shorter|longer|enough)\b",
    r"请|希望|就好|最好|更|一[点些]|太|不[够太]|保持|继续|要",
)
_WISHES_NOTHING = cue(
    r"(?:\b(?:not|never|no need)|n't)\b.{0,25}\b(?:mind|care|matter|said|saying"
    r"|asking|mean|complain\w*"
    r"|chang\w+|switch\w*|convert\w*|translat\w+|shorten\w*|expand|elaborate|trim|condense|cut)\b",
    r"无所谓|都[行可]|不介意|不是[说要嫌]|没[说让嫌]|(?:不[用必要需]|无需|没必要"
    r"|别)再?.{0,2}(?:[改换转]|翻译)",
)
_LENGTH_OF = cue(
    r"^(.*?)\b(?:is|are|was|were|seems?|feels?|takes?|took|lasts?|gets?|runs?|being)(?:n't)?\b",
    r"^(.*?)(?:太|过于|有点|有些|不够|比较|偏|很|那么|这么)",
)
_REPLACEMENT = cue(r"(?:不要|别用|不用) ?[A-Za-z中英]\w* ?[改换]")
_DISLIKED = cue(
    r"\b(?:useless|annoying|hard to|awful|unreadable|unnecessary)\b|难[读看用]|太[多乱]"
)
_MISSED = cue(r"\bwhy (?:is|was|did)(?:n't| (?:it|this) not)|(?:怎么|为什么|为何)[不没]")


def bearing_of(clause: str, is_on_length: bool) -> Bearing:
    is_standing = bool(cues.STANDING.search(clause))
    is_request = bool(_REQUEST.search(clause))
    plain = cues.NOT_A_NEGATION.sub(" ", clause)
    if _WISHES_NOTHING.search(plain) and not _REPLACEMENT.search(plain):
        return "none"
    if _ON_A_SOURCE.search(clause) and not is_on_length:
        return "guessed" if is_request and is_standing else "none"
    if _PRAISE.search(clause) and not is_standing and not _STILL_ASKS.search(clause):
        return "none"
    if is_on_length and (found := _LENGTH_OF.match(clause)):
        subject = found[found.lastindex or 0]
        if not _is_of_the_report(subject) and not _REQUEST.search(subject):
            return "none"
    if cues.ASKS_WHY.search(plain) and not is_on_length:
        return "asked" if _MISSED.search(clause) else "guessed"
    is_plain = is_request or is_standing or _is_of_the_report(clause)
    return "asked" if is_plain or _DISLIKED.search(clause) else "guessed"


def only_praises(clauses: Sequence[str]) -> bool:
    """As "Lovely, short and sweet" does, whose "short" would be a wish if it stood alone."""
    return any(map(_PRAISE.search, clauses)) and not any(
        cue.search(clause) for clause in clauses for cue in (_STILL_ASKS, _REQUEST, cues.STANDING)
    )


def says_nothing(text: str, *ignored: re.Pattern[str]) -> bool:
    """Whether it is only grammar, once these phrases are left out."""
    for phrase in ignored:
        text = phrase.sub(" ", text)
    return all(
        word in FUNCTION_WORDS or (not word.isascii() and FUNCTION_WORDS.issuperset(word))
        for word in words_of(text)
    )


def _is_of_the_report(text: str) -> bool:
    """Whether it names nothing but the report and its form."""
    rest = without_cues(cues.ONE_OFF.sub(" ", cues.STANDING.sub(" ", text)))
    return says_nothing(rest, cues.HEDGE, _REPORT, _ASIDE, cues.FILLER)
