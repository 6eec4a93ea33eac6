"""The words for a report's format, language, layout and length, in English and Chinese."""

from reachnet.memory.cues import cue
from reachnet.text.delivery import FORMAT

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
