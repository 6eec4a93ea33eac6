"""What people say around a request that is no part of it: courtesy, and how things stand."""

import re

from reachnet.text.language import HAN
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, START, blanked, half_width, without_filler
from reachnet.text.provisos import provisos_in, qualifies, retracts
from reachnet.text.references import codes_in
from reachnet.text.terms import word_list

_IS = r"(?:['’]s| is)"
_SPARE_TIME = (
    r"(?:have|get|find|['’]ve got) (?:an? |the |some )?(?:spare |free )?"
    r"(?:sec(?:ond)?|min(?:ute)?|moment|chance|time)"
)
# These are worded like a condition, a prohibition, a time or a second request, and are none.
_IDIOM = lazy_regex(
    rf"{START}(?:if you (?:could|would|can|please|will)(?! (?:not|see|find|confirm|verify|tell))"
    r"(?!['’]t)|if you (?:do|would)(?: not|n['’]t) mind"
    rf"|if (?:(?:that|it){_IS} )?(?:at all )?(?:ok(?:ay)?|all ?right|fine|possible|convenient"
    r"|not? (?:too much )?(?:trouble|bother))(?: with you| by you)?(?=\s*(?:$|[,.;!?]|please))"
    rf"|(?:if|when(?:ever)?|once) (?:you ?{_SPARE_TIME}|you can(?=\W*$)|convenient)"
    r"|no (?:worries|problem|pressure|rush|hurry)(?: at all| though| if [^,.;!?]{1,40})?"
    r"(?=\s*(?:$|[,.;!?]))|no (?:further|other|more) \w+(?: is)? (?:needed|required|necessary)"
    r"|go ahead|feel free|be a dear|do me a favou?r|be so kind|let (?:me|us) know(?: (?:when|once)"
    rf"(?: (?:it|that){_IS})? done)?(?=\W*$)|keep me posted|as (?:usual|always|discussed|agreed"
    rf"|promised|requested)|thanks a million|happy \w+day|pretty please){END}"
    r"|(?:如果|要是|若)?[你您]?(?:方便|可以|有空|有时间|不麻烦|不介意|可能)的话"
    r"|(?:如果|要是|若)[你您]?(?:方便|可以|有空|有时间)(?=$|[,请就帮麻])"
    r"|(?:改天|回头|下次|有空)我?请[你您]们?[吃喝]\w{1,3}|周末[愉快][快乐]|不用?[着太]?急|不用[谢回]\w?"
    r"|(?:收到|好了|完了|[办弄]好后?)请?(?:回复|告诉我|[跟和]我说)(?:一[声下])?|别客气|不胜感激",
    re.IGNORECASE,
)
_COURTESY = lazy_regex(
    rf"{START}(?:hi|hiya|hello|hey|yo|dear|greetings|thank\w*|thx|ty|ta|hate to|see you"
    r"|cheers|appreciat\w+|grateful|obliged|sorry|apolog\w+|pardon|excuse me|regards|sincerely"
    r"|wishes|bye|take care|(?:talk|speak) soon|enjoy|happy|glad|pleasure|look(?:ing)? forward"
    r"|hope|lovely|great|good|nice|wonderful|brilliant|awesome|amazing|fantastic|perfect\w*"
    r"|excellent|well done|legend|star|hero|lifesaver|a (?:huge|big|real) help|owe you|hooray|yay"
    r"|phew|ugh|argh|sigh"
    rf"|haha|lol|wow|heads up|fyi|(?:quick|small|little) (?:one|favou?r|thing)){END}"
    r"|^(?:ok(?:ay)?|(?:all ?)?right|well)$"
    r"|^(?:morning|afternoon|evening)(?: all| team| everyone| folks)?$"
    r"|^(?:[希还]?[望请])?(?:尽[快早]|及时|抓紧)(?:处理|办理|解决|安排)(?:一下)?$"
    r"|[你您]们?好|[家上午]好|[早晚]安|嗨|哈[喽啰哈]|嘿嘿|在[吗不么]|谢|感[激恩]|辛苦|有劳|劳驾|受累|费心"
    r"|打[扰搅]|抱歉|不好意思|对不[起住]|见谅|添麻烦|麻烦[你您了啦]|拜托|^[顺敬]?祝|[再回]见|愉快|快乐|顺利|么么|爱你|比心"
    r"|漂亮|真棒|给力|加油|在线等|^(?:亲爱?的?|兄弟|哥们|老[板师铁]|各位|客服\w{0,3}|那个啥?|哎呀?|唉)$",
    re.IGNORECASE,
)
_THANKING = lazy_regex(r"thank|appreciat|grateful|[谢感多]谢", re.IGNORECASE)
_DENYING = lazy_regex(rf"(?:{START}not|n['’]t){END}|[没未]", re.IGNORECASE)
_MAX_WORDS_BESIDE_COURTESY = 3
_TELLING = lazy_regex(
    rf"{START}(?:(?:it|that|he|she|there|everything|all)['’]s|[a-z]+['’](?:re|ve|m)|is|are|was|were"
    r"|looks|seems|works|keeps|(?:all|already|long) (?:[a-z]+ed|done|set|clear)"
    r"|wrong (?:size|colou?r|item|model)|too \w+|broken?|damaged|faulty|ha(?:s|ve) [a-z]+ed"
    rf"|doesn['’]t|[a-z]+['’]s (?:request|wish|orders)){END}"
    r"|\w ?\w[了啦]$|[太很挺已]\w|[都正还]在\w|好像|一切"
    r"|是\w{1,6}的$|[没有]啥?(?:问题|反应|响应)|不(?:合适|喜欢|满意)",
    re.IGNORECASE,
)
_INSTRUCTING = lazy_regex(
    r"^(?:(?:please|actually|and|but|so|oh) )*(?:(?:to|in|into|on|at|from|by|via"
    r"|with|without|using|through|only|just|not|or|except|minus|less|plus|pending|before|after"
    rf"|until|make sure){END}|(?!(?:thank|enjoy|have|hope|appreciate|love|owe|pardon|excuse|sorry"
    r"|what|such|thanks|is|was|all|looks|seems)\b)[a-z]+ (?:it|them|him|her|the|my|our|an?) \w)"
    rf"|{START}(?:should|must|needs?|wants?|ha(?:s|ve) to|to be|instead|only"
    rf"|make (?:it|that)|meant?){END}"
    r"|^(?:[请就再也先]|麻烦[你您]?|帮[我忙]|记得)*(?:用(?!户)|[从按分只仅扣除走留把别换改]|等(?![了得])"
    r"|给(?![你您力])|[退转打发寄][到回给至])|[需想]要|必须|应该",
    re.IGNORECASE,
)
_URGING = lazy_regex(
    rf"{START}(?:please|pls|kindly|also|too|before|until|unless|except|without|across|at a time"
    rf"|each|rather|but|though|spread){END}|^(?!\w*thing)[a-z]+ing "
    r"|^(?:请|帮|顺[便手]|另外|[查看发先])|一[下声]|一(\w)一\1|[除以之]外|[吧掉]$",
    re.IGNORECASE,
)
_SIGNED = lazy_regex(
    r"(?i:regards|sincerely|wishes|best|yours|thanks|thank you|cheers)[,!.]?\s+"
    r"(?P<name>[A-Z][a-z]+(?: [A-Z][a-z]*\.?)?)\W*$"
)


def without_idioms(text: str, mark: str = " ") -> str:
    """In half-width, with "if you could" and 方便的话 blanked. Positions are kept."""
    plain = half_width(text)
    return blanked(plain, [found.span() for found in _IDIOM.finditer(plain)], mark)


def is_courtesy(clause: str) -> bool:
    rest = without_idioms(clause).strip()
    is_idiom = bool(_IDIOM.search(half_width(clause))) and not without_filler(rest)
    return is_idiom or (_is_mostly_courtesy(rest) and _asks_nothing(rest))


def is_chat(clause: str) -> bool:
    """Courtesy, or news such as "all sorted now". In doubt, a clause is neither."""
    rest = without_idioms(clause).strip()
    return is_courtesy(clause) or (bool(_TELLING.search(rest)) and _asks_nothing(rest))


def may_be_chat(clause: str) -> bool:
    """Small talk has no end of wordings, so this is any clause with no sign of asking.

    One or two English words, such as "store credit", say too little to tell.
    """
    rest = without_idioms(clause).strip()
    words = rest.casefold().split()
    if not (HAN.search(rest) or words[2:]) or codes_in(rest) or _URGING.search(rest):
        return False
    verbs = word_list("changing") | word_list("telling")
    return verbs.isdisjoint(words[:1]) and _asks_nothing(rest)


def signature_in(request: str) -> str:
    """The "Maria" of "… Kind regards, Maria"."""
    return found["name"] if (found := _SIGNED.search(request[-80:])) else ""


def _is_mostly_courtesy(text: str) -> bool:
    """One polite word does not make courtesy of "hope Dana signs off first"."""
    rest, count = _COURTESY.subn(" ", text)
    if not count or _DENYING.search(rest):
        return False
    length = len(re.findall(r"[A-Za-z'’]+|[\u3400-\u9fff]{1,2}", rest))
    return length <= _MAX_WORDS_BESIDE_COURTESY or bool(_THANKING.search(text))


def _asks_nothing(text: str) -> bool:
    has_figure = re.search(r"(?<![\w-])\d", text, re.ASCII)
    amends = provisos_in(text) or qualifies(text) or retracts(text)
    return not (_INSTRUCTING.search(text) or has_figure or amends)
