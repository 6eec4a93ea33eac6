"""The words that shape a remark on a report: its clauses, how long it holds, and its stance."""

import re

from reachnet.text.delivery import FORMAT
from reachnet.text.patterns import lazy_regex


def cue(*alternatives: str) -> re.Pattern[str]:
    return lazy_regex("|".join(alternatives), re.IGNORECASE)


SENTENCE_END = cue(r"(?<=[.?!])\s+|(?<=[。？！])|\n")
CONTRAST = cue(r"(?<!tl)[;；]|(?<!anything)(?<!nothing),? (?:but|however|though)\b|但是?|不过|可是")
CLAUSE_END = cue(
    r"[，：]|[,:](?!\d)| [-–—]+ |[—–]| (?:and|&|so(?= (?:please|use|send|make|keep|give))) ",
    r"而且|并且?|另外|还有|然后|所以|(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])",
)
JOINED_FORMATS = cue(rf"({FORMAT})(?:,? and|,(?= (?:{FORMAT}),? (?:and|or) )) (?=(?:{FORMAT}))")

STANDING = cue(
    r"\b(?:always|never|from (?:now|here) on|(?:in (?:the )?)?future|going forward|by default"
    r"|(?:every|each|next) time|henceforth|any ?more|no longer|as a rule|in general|remember"
    r"|not (?:just|only) (?:for )?this \w+|(?:all|every) (?:of )?(?:my )?reports?)\b",
    r"以后|今后|往后|之后|总是|一律|始终|永远|每次|默认|下次|记住|一直|不[只仅止]是?这一?次",
)
ONE_OFF = cue(
    r"\b(?:(?:just|only|for) (?:for )?this(?: (?:once|one|report|goal|answer))?|this (?:time|once)"
    r"|this (?:one|report) only|for (?:now|once|today)|(?:just )?today|one[- ](?:off|time))\b",
    r"[这本此]一?[次回]|(?:仅限?|只有?|就)这一?[份篇个]|仅此|暂时|今天|下不为例",
)
HEDGE = cue(
    r"\b(?:maybe|perhaps|possibly|might|not sure|i guess|i wonder|sometimes|occasionally)\b",
    r"也许|或许|可能|说不定|有时|不确定|偶尔",
)
TOPIC = cue(
    r"\b(?:when(?:ever)? i ask (?:you )?about|when it(?:'s| is) about"
    r"|(?:for|in) (?:all |any )?(?:reports?|questions?|anything|goals?) (?:on|about)) ([^,.;:!?]+)",
    r"\bfor (?:all )?(?!(?:all|my|our|the|these|those|such|future|other|any|new|later|next|your"
    r"|short\w*|long\w*|brief\w*|concise|word|pdf|html|chinese|english)\b)"
    r"(\w+(?: \w+)?) (?:questions|reports|topics|goals)\b",
    r"(?:关于|有关|涉及)([^，。]{1,20}?)的(?:报告|问题|内容)",
    r"(?:^|(?<=，)|(?<=以后))(?!以后)([^，。]{1,12}?)(?:相关|方面)的(?:报告|问题)",
)

NEGATOR = cue(
    r"\b(?:not|no(?! longer than)|never|stop|quit|without|avoid|skip|drop|ditch|lose|remove|hate"
    r"|dislike|cannot|dont|get rid of|enough with|(?:tired|sick) of|(?:anything|all) (?:but|except)"
    r"|too many|forget|fewer(?= bullet))\b|n't\b",
    r"不(?!错|如|够|超|多于|仅|只|过|然)|(?<![特分区级类个])别|勿|无需|没有?|避免|停止|去掉|取消|讨厌",
)
NOT_A_NEGATION = cue(
    r"\b(?:(?:don't|do not|never) forget|why not|(?:can't|couldn't|won't) you|wouldn't mind"
    r"|nothing but|(?:don't|do not|never) \w+(?: me)? anything (?:but|except|other than)"
    r"|not sure|not (?:just|only))\b|^\W*no\W*$",
    r"别忘了?|不要忘[记了]|能不能|可不可以|好不好|行不行|要不要?|不确定|不[只仅止]是?|下不为例",
)
# These lead into a remark, and ask for no length.
PREAMBLE = cue(
    r"^\W*(?:in (?:a|one) word|in (?:short|brief)|(?:to (?:cut|make) a )?long story short"
    r"|(?:一句话|一个字|两个字|简单来?说|简而言之))(?:[,:，：]| [-–—]) ?(?!please|pls|就|即可)"
)
CONDITION = cue(r"\b(?:even (?:if|when)|whether or not)\b.*|(?:即使|哪怕|就算)(?!了).*")
INSTEAD_OF = cue(
    r"(?:\b(?:instead of|rather than|in place of|than|over|from|replace)"
    r"|而非|代替|把(?=\w{0,8}$)|从|比)"
    r" ?(?:in |as |an? |the |using )*$"
)
FAULTED = cue(
    r"^[\w ]{0,12}?\b(?:(?:is|are|was|were) (?:\w+ )?(?:useless|annoying|hard|awful|bad|terrible"
    r"|unreadable|wrong|unnecessary|no good|no longer|not)"
    r"|(?:isn't|aren't|doesn't|don't|won't)|sucks?)\b",
    r"^\w{0,4}?(?:看不懂|打不开|不[用要好行方需喜]|太[多乱]|难[读看用]|就算了|没用)",
)
DESCRIBES = cue(
    r"\b(?:(?:it|this|that|they|(?:the|this|that|your) \w+)(?:'s| (?:is|was|are|were|came|got)"
    r"(?:n't)?\b)|you (?:gave|sent|wrote|used|answered|did(?:n't| not))\b"
    r"|why (?:is|was|are|did)(?:n't)?\b)",
    r"(?:怎么|为什么|为何)|(?:报告|这|它)不?是|没有?用(?=.)",
)
WANTS = cue(
    r"\b(?:better|best|prefer\w*|should|want\w*|need\w*|please|rather|easier|if)\b|更好|希望|最好|请"
)
ASKS_WHY = cue(r"\bwhy\b|怎么|为什么|为何")
ALSO = cue(
    r"\b(?:too|as well|in addition|add)\b|\balso (?:as|in|an?)\b|也要|也给|再[加来给]|还要|加一"
)

OTHER_LANGUAGE = cue(
    r"\b(?:in|into|to|use) (?:french|german|spanish|italian|portuguese|dutch|russian"
    r"|japanese|korean"
    r"|arabic|hindi|vietnamese|thai|polish|turkish|swedish|greek|hebrew|indonesian|ukrainian)\b",
    r"(?:用|成|为)(?:[法德日韩俄泰]|西班牙|意大利|葡萄牙|阿拉伯|越南|荷兰)[语文]",
)

FILLER = cue(
    r"\b(?:now|make|give|keep|write|rewrite|redo|put|say|show|send|use|using|try|turn|convert|translate"
    r"|export|save|switch|change|go|back|get|want|like|need|prefer|let|answer|reply|report|version"
    r"|summary|summari[sz]e|thing|one|bit|little|lot|way|far|even|still|instead|rather|less|fewer"
    r"|time|thanks?|ok(?:ay)?|great|good|actually|form|format|file|doc(?:ument)?s?|copy|points?|same"
    r"|result|text|simplified|plain|ms|microsoft|anything|never|always|stop)\b",
    r"再|更|点儿?|现在|改|换|成|翻译|翻|转|导出|输出|生成|保存|使?用|重?写|重新|回答|报告|版本?|格式|形式|文[档件]|内容"
    r"|刚才|上面|同样|稍微|麻烦|谢谢|好|太|别|列出?|发|说|总结|遍|次|下|那么|这么",
)
