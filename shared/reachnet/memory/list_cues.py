"""The words that lead into a list of names: terms to avoid or allow, and sections."""

from reachnet.memory.cues import cue
from reachnet.text.delivery import FORMAT

_NAMES = r"((?:[^.?!。？！;；]|\.(?=\w))+)"
_NO = r"(?:do not|don't|dont|never|stop|no need to)(?: ever)?"
_OF_FORM = (
    rf"{FORMAT}|section|bullet|list|detail|paragraph|prose|chinese|english|long|wordy|verbos|fluff"
    r"|jargon|repe[at]|mistake|error|being|making"
)
AVOIDED = cue(
    rf"\b(?:{_NO} (?:mention(?:ing)?|discuss(?:ing)?|say(?:ing)?(?! (?:so|too|more)\b)"
    r"|talk(?:ing)? about|bring(?:ing)? up|refer(?:ring)? to|(?:use|using|include) the (?:word|term"
    r"|phrase|name)s?|(?:use|using|write|include)(?= [\"“'])"
    r"|want to (?:see|hear|read) (?:anything )?"
    r"(?:about|the (?:word|term)))|(?:avoid|without|omit|drop|ban) (?:mentioning|discussing"
    r"|(?:using )?the (?:word|term|phrase|topic)s?(?: of)?|(?:any )?mentions? of)"
    r"|no (?:more )?mentions? of|(?:avoid|leave out|exclude|omit)"
    r"(?: (?:any|every)thing (?:about|on))?"
    rf"(?! [^,.\"“]*(?:{_OF_FORM}))) {_NAMES}",
    r"\b(?:without|minus|drop|remove|skip|cut|lose) the (?:(?:part|bit|stuff) (?:about|on) "
    r"([^,.;!?]{1,60})|([^,.;!?]{1,60}?) (?:part|bit|stuff)s?\b)",
    r"\b(?:leave|keep) (?!it\b)([^,.;]{1,60}?) out(?: of [\w ]+)?(?=\W*$|,)",
    r"(?:不要|请勿|不得|别|避免|不用|不许|不)再?(?:在报告[里中])?(?:提及|提到|提起|提(?![供交示出高前醒升取])|涉及|出现|谈论?"
    r"|(?:使?用|写|说)(?=[“「\"]|[^，。]{1,12}这个[词字]))([^。？！，,；]+)",
)
ALLOWED = cue(
    r"\b(?:(?:you (?:can|may)|(?:it's|it is) (?:ok|okay|fine) to|feel free to) (?:now )?"
    rf"(?:mention|discuss|say|use the (?:word|term))|stop avoiding) {_NAMES}",
    r"(?<!不)可以再?(?:提及|提到|提(?![供交示出高前醒升取]))([^。？！，,；]+)",
)
UNWANTED_SECTIONS = cue(
    rf"\b(?:{_NO} (?:include|including|add|adding|want|need)|drop|remove|skip|omit"
    r"|leave out|no(?: more)?|without) (?:an? |the )?([^,.;]{1,100}?) sections?\b",
    r"(?:不要|不用|不需要|别|去掉|删掉|删除)再?(?:加上?|包[含括]|写)?([^。？！，]{1,40}?)(?:这一?个?)?(?:部分|章节|小节)",
)
SECTIONS = cue(
    rf"\b(?:sections?|headings?)(?::| (?:on|for|about|called|titled|named|should be):?) {_NAMES}",
    rf"\b(?:with|use|using|into|in|under) (?:the |these )?(?:sections|headings) {_NAMES}",
    r"\b(?:include|add|with|want|need|have|like|(?:it|them|reports?) (?:as|into))"
    r" (?:an? |the )?((?:(?! with )[^.?!;]){1,200}?)"
    r" sections?\b(?! (?:on|for|about|called|titled|named))",
    r"(?:章节|部分)[:：]([^。？！；]+)",
    r"(?:包[含括]|分[为成]|加上|[增添]加|加|要有|带上)(?:一个)?([^。？！，]{1,100}?)等?"
    r"(?:这?[\d一二两三四五六七八几]个?)?(?:部分|章节|小节)",
)
END_OF_NAMES = cue(
    r"[,;]? (?:and |but )?(?:do not|don't|never|always|without|avoid|keep|make|use|send|give|write"
    r"|say|call|please|shorter|as|again|any ?more|ever|at all|now|from now|going forward"
    r"|this time|just|only|next time|because|since|thanks|it|i"
    r"|in (?:the |my |any |your |all )?(?:future|reports?"
    r"|answers?|chinese|english|bullet|word|pdf)|at the (?:top|end|start)|for (?:this|now))\b",
    r"，|这个[词字]|这[类些种]|(?:相关)?的?(?:内容|字样)|[了吧啊]+$",
)
NOT_A_NAME = cue(
    r"^(?:(?-i:it)|that|this|them|anything|so|more|these|those|它|这个|那个)$",
    r"^(?:wh\w+|how|if)\b|\b(?:is|are|was|were|isn't|seems?|looks?)\b|有误|不对|错了|吗$",
)
# After these, "don't mention" and "include a section" tell of what is, and ask for nothing.
NARRATION = cue(
    r"(?:\b(?:you|they|why|(?:the|these|those|our|your|my) \w+(?: \w+)?)(?<! future)(?<! reports)"
    r"(?<!can you)(?<!could you)(?<!would you)(?<!will you)|\b(?:didn't|doesn't|forgot to)"
    r"|\bthe) $",
    r"(?:为什么|怎么|为何|(?:文档|资料|原文|政策|规定|手册|来源)[里中]?[并也都]?)$",
)
