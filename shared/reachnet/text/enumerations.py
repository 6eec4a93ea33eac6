"""The ways in which a goal lists the sections that it wants and the terms that it forbids."""

import re

from reachnet.text.patterns import lazy_regex

_REST = r"((?:[^.?!。？！()（）]|\.(?=\w))+)"
_SECTION = r"(?:sections?|headings?)"
_CHINESE_SECTION = r"(?:[\d二两三四五六七八几]个?)?(?:部分|章节|小节|方面)"
SECTIONS = lazy_regex(
    r"\b(?:(?:with|include|including|use|using|under|in|into|(?:it )?(?:must|should) have) "
    rf"(?:the |these )?(?:following )?(?:\w+ )?{_SECTION}"
    rf"(?::| (?:on|for|about|called|titled|named|covering):?| (?!of |in |\d))|{_SECTION}:) ?{_REST}"
    rf"|\b(?:with|include|including) (?:an? |the )?((?:(?! with )[^.?!]){{1,200}}) {_SECTION}\b"
    rf"|(?:(?:需要?|必须|要)?(?:包[含括]|分[为成]?)(?:以下|如下)?{_CHINESE_SECTION}|章节)[:：]{_REST}"
    rf"|(?:需要?|必须|要)?(?:包[含括]|分[为成]|(?<=[，,])分)(?![的哪了])"
    rf"([^。？！，]{{1,200}}?)等?{_CHINESE_SECTION}",
    re.IGNORECASE,
)
FORBIDDEN = lazy_regex(
    r"\b(?:(?:do not|don['’]t|never) (?:mention|discuss|use the (?:word|term)s?)"
    r"|(?:without|avoid) (?:mentioning|discussing|(?:using )?the (?:word|term)s?)"
    rf"|(?:with )?no mention of) {_REST}"
    r"|(?:不要|请勿|不得|别|避免|不)(?:提及|提到|提(?![供交示出高前醒升取])|涉及|出现)([^。？！，,；]+)",
    re.IGNORECASE,
)
BETWEEN_NAMES = lazy_regex(
    rf" {_SECTION}(?=,| and )|(?:(?<=, )|(?<=and ))an? |(?:,? and|[,，])? ?$"
)
NEXT_INSTRUCTION = lazy_regex(
    r"[,;]? (?:and |but )?(?:do not|don['’]t|without|avoid|keep|with|include)\b"
    r"|[，；]\s*(?:不|别|请)",
    re.IGNORECASE,
)
