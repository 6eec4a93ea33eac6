"""The words by which people say what they want of a report, in English and Chinese."""

import re

from reachnet.text.delivery import FORMAT


def cue(*alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives), re.IGNORECASE)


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

FORMAT_NAME = cue(
    r"\bword(?= (?:doc|file|format|version))",
    r"(?<!the )(?<!one )(?<!in a )(?<!every )(?<!that )(?<!this )(?<!\d[ -])(?<!for )"
    r"(?<![a-z])word(?![a-z])(?! (?:count|limit|choice|for|it|things))",
    rf"(?!word)(?<!\w\.)(?:{FORMAT})(?! (?:sources?|tags?)\b)(?!来源|里|中的)",
    r"\.doc\b",
)
LANGUAGE_NAME = cue(
    r"(?<!the )(?<!your )\b(?:english|chinese|mandarin)\b"
    r"(?! (?:law|market|office|staff|employee|team|holiday|new year|customer|polic|source|doc))",
    r"[中汉英][文语](?!资料|来源|文档|水平)",
)
LIST_NAME = cue(
    r"\bbullet(?:ed|s|[- ]?points?)?\b|\b(?:as|in|into|use|prefer|no) (?:a )?lists?\b",
    r"\b(?:list|point) form(?:at)?\b|列表|要点|分[点条]|条目|项目符号|逐条|一条一条",
)
PROSE_NAME = cue(r"\b(?:prose|paragraphs|(?:running|flowing) text|full sentences)\b|段落|成段")

AT_MOST = cue(
    r"\b(?:(?:don't|do not|never|shouldn't|should not|must not|not)(?: ever)?"
    r"(?: (?:go|write|be|use|give me|make it))? (?:exceed|over|beyond|past|(?:more|longer) than)"
    r"|cap(?:ped)?(?: \w+)? at|limit(?: of| is)?(?= \d)|below)\b"
)
A_WORD_FILE = cue(r"\ba (?=(?-i:Word)\b|word (?:doc|file|format|version|copy|attachment))")
BARE_LIMIT = cue(r"\b(?:want|prefer|like|need|me|be|it|them) (?=\S+ (?:word|sentence|bullet))")
NOT_A_LIMIT = cue(r"^ (?:is|was|are|were)\b(?!.*\b(?:enough|plenty|fine|ideal|best|limit|max))|太")
_AMOUNT = r"(?:\S+ ){1,2}(?:word|sentence|paragraph|page|bullet|line)s?\b"
_CHINESE_AMOUNT = r"[\d一二两三四五六七八九十百千]+ ?个?[字句段页条]话?"
AT_LEAST = cue(
    r"\b(?:at least|(?:a )?min(?:imum)?(?: of)?|no (?:less|fewer|shorter) than"
    rf"|(?<!no )(?<!not )(?:more than|over)) {_AMOUNT}",
    rf"\b{_AMOUNT} (?:or more|minimum|at least)",
    rf"(?:至少|最少|起码|不[得要能]?[少低]于)\D{{0,3}}?{_CHINESE_AMOUNT}|{_CHINESE_AMOUNT}以上",
)
OTHER_LANGUAGE = cue(
    r"\b(?:in|into|to|use) (?:french|german|spanish|italian|portuguese|dutch|russian"
    r"|japanese|korean"
    r"|arabic|hindi|vietnamese|thai|polish|turkish|swedish|greek|hebrew|indonesian|ukrainian)\b",
    r"(?:用|成|为)(?:[法德日韩俄泰]|西班牙|意大利|葡萄牙|阿拉伯|越南|荷兰)[语文]",
)
SHORT = cue(
    r"\b(?:short(?:er|en|ened)?|brief(?:er|ly)?|brevity|concise(?:ly)?|succinct|terser?|trim"
    r"|tight(?:er|en)|condensed?|compact|to the point"
    r"|(?:cut|pare|boil|slim) (?:\w+ )?(?:down|back|in half)"
    r"|cut the (?:fluff|length|waffle)|hal(?:ve|f (?:the|as) (?:length|size|long))"
    r"|tl;?dr|smaller|thin|sparse"
    r"|(?:just|only) the (?:gist|essentials|key points|main points|highlights)"
    r"|(?:write|say) less)\b",
    r"(?<!长话)短(?![期信缺])|简[洁练要明略单化]"
    r"|减半|控制(?:一下)?(?:篇幅|长度|字数)|精[简炼]|压缩|缩[减写]|删减|少[写说一点些]+|言简意赅|(?:只说|只要|说)重点",
)
LONG = cue(
    r"(?<!took too )(?<!takes too )(?<!took so )(?<!how )\blong(?:-winded)?\b|(?<!no )\blonger\b",
    r"\b(?:wordy|verbose|lengthy|rambl\w+|bloated|padded|waffle|fluff|detail(?:s|ed)?|thorough"
    r"|elaborate|expand|fuller|(?:in[- ])?depth|full[- ]length|(?:say|write|tell me) more"
    r"|(?:more|much|many|less|fewer) (?:text|words|sentences|information|to read)|wall of text)\b",
    r"(?<!时间太)(?<![时擅增部家])长(?![度期话])|[啰罗]嗦|废话|详[细尽]|细节|展开|多[写说]|写(?:这么|那么|太)多"
    r"|(?:字数?|内容)(?:太|有点|过)多",
)
QUALITY = cue(
    r"\b(?:short|brief|concise|succinct|detailed|thorough|to the point)\b|简[洁明练]|详[细尽]"
)
PEJORATIVE = cue(r"wordy|verbose|lengthy|rambl|bloated|padded|waffle|fluff|winded|wall|嗦|废话|多$")
EXCESS = cue(
    r"(?:\b(?:too|so|overly|excessively|less|fewer)(?: (?:much|many|damn))?"
    r"|太|过于?|冗|[这那]么|偏)\s*$",
    r"(?:\b(?:a (?:bit|little|tad)|rather|quite|very|kind of)|有点儿?|有些|好)\s*$",
)
THAN_NEEDED = cue(r"^ than (?:i|we|it|necessary|needed|expected)\b")
OF_ANOTHER_THING = cue(r"^ (?:walk|weekend|day|week|time|wait|term|story|while|run|notice|break)")
ENOUGH = cue(r"(?:\bnot|n't)\b.* enough\b|不够|\blacks?\b|缺[少乏]")
NO_LIMIT = cue(
    r"\b(?:no|any|normal|usual|default|original) (?:length|word limit|limit)\b",
    r"(?:不限制?|正常|原来的?|默认)(?:长度|字数|篇幅)",
)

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

FILLER = cue(
    r"\b(?:now|make|give|keep|write|rewrite|redo|put|say|show|send|use|using|try|turn|convert|translate"
    r"|export|save|switch|change|go|back|get|want|like|need|prefer|let|answer|reply|report|version"
    r"|summary|summari[sz]e|thing|one|bit|little|lot|way|far|even|still|instead|rather|less|fewer"
    r"|time|thanks?|ok(?:ay)?|great|good|actually|form|format|file|doc(?:ument)?s?|copy|points?|same"
    r"|result|text|simplified|plain|ms|microsoft|anything|never|always|stop)\b",
    r"再|更|点儿?|现在|改|换|成|翻译|翻|转|导出|输出|生成|保存|使?用|重?写|重新|回答|报告|版本?|格式|形式|文[档件]|内容"
    r"|刚才|上面|同样|稍微|麻烦|谢谢|好|太|别|列出?|发|说|总结|遍|次|下|那么|这么",
)
