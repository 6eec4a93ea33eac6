"""The ways of asking that someone else be told: "let the buyer know", 跟客户说一声."""

import re

from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, START
from reachnet.text.references import without_codes

_WHO = (
    r"(?:(?:(?:the|its|their|our|my|that|this) )?(?:customer|buyer|client|user|recipient|guest"
    r"|shopper|purchaser|consumer|owner|requester|reporter|sender|tenant|patient|passenger|member"
    r"|subscriber|applicant|person)s?|them|they|him|he|her|she|whoever \w+)"
    # "Update the customer's address" tells nobody.
    r"(?!['’]s| (?:address|record|detail|name|profile|account|order|phone|number)(?:e?s)?\b)"
)
_NOTE = (
    r"(?:an? |some |the )?(?:\w+ )?(?:note|line|message|notice|notification|update|heads[- ]up"
    r"|e-?mail|text|sms|word|alert|reminder|shout|confirmation|news)"
)
_TOLD = r"(?:told|informed|notified|updated|aware|posted|alerted|in the loop|up to date)"
_IN_ENGLISH = lazy_regex(
    rf"{START}(?:(?:tell|inform|notify|alert|ping|text|e-?mail|message|contact|update|remind|advise"
    r"|warn|brief|nudge|msg|dm|phone|call|thank|(?:write|reach out|get back|reply) to|loop in"
    rf"|(?:get in touch|follow up|touch base|check in) with) {_WHO}"
    rf"|let {_WHO}(?: \S+){{0,3}} know|(?:keep|make) {_WHO} {_TOLD}|(?:fill|loop) {_WHO} in"
    rf"|(?:send|drop|give|shoot|write|leave|fire off) (?:{_WHO} {_NOTE}|{_NOTE} (?:out )?to {_WHO})"
    r"|(?:pass|relay|share|communicate|mention|explain|confirm|report|announce|say|speak|talk"
    rf"|apologi[sz]e|respond|convey|acknowledge|flag)(?: \w+){{0,4}} (?:to|with) {_WHO}"
    rf"|{_WHO} (?:should|must|ought to|needs? to|has to) (?:know|hear|be {_TOLD})"
    rf"|(?:make sure|ensure|see that) {_WHO} (?:knows?|hears?|(?:is|are|gets?) {_TOLD})){END}",
    re.IGNORECASE,
)
_SOMEONE = r"(?:客户|顾客|买家|用户|客人|收[件货]人|对方|下单的?人|提交人|申请人|[他她]们?|人家)"
_MESSAGE = r"(?:发送?|去|捎)一?[个条封下]?(?:消息|信息|短信|邮件|通知|提醒)"
_IN_CHINESE = lazy_regex(
    rf"(?:通知|告诉|告知|知会|转告|转达|通报|提醒|联系|回复|答复|同步|反馈)(?:一?下|一声)?给?{_SOMEONE}"
    rf"|[跟和向给对同与]{_SOMEONE}(?:那边)?也?"
    rf"(?:说|讲|打[个声]?(?:招呼|电话)|同步|反馈|留个?言|回[复个]|道个?歉|解释|确认|跟进|沟通|交代|报个?信|{_MESSAGE})"
    rf"|{_MESSAGE}(?:给|告诉)(?!我)|让{_SOMEONE}也?(?:知道|知晓|了解)|(?:告知|知会|转告)一[下声]"
)
_FOR_SOMEONE = lazy_regex(rf"(?<=\w ){START}(?<!the ){_WHO}{END}|(?<=\w){_SOMEONE}", re.IGNORECASE)


def notice_in(text: str) -> str:
    """The words that ask for it, without what is to be told. Empty if none do."""
    # In 跟 ORD-1 的买家说, the order only says whose buyer it is.
    text = re.sub(r"\s+的?(?=[^\0-\x7f])", "", " ".join(without_codes(text).split()))
    found = _IN_ENGLISH.search(text) or (not text.isascii() and _IN_CHINESE.search(text))
    return found[0] if found else ""


def is_for_someone(text: str) -> bool:
    """Whether a third party is its object. That may be a notice, in words that are not known."""
    return bool(_FOR_SOMEONE.search(text))
