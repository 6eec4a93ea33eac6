"""The ways in which a goal names a file format, or asks for prose or for detail."""

import re

from reachnet.contracts.intent import FormatName
from reachnet.text.patterns import lazy_regex

_FORMATS: dict[str, FormatName] = {
    "word": "docx",
    "doc": "docx",
    "pdf": "pdf",
    "html": "html",
    "web": "html",
    "网页": "html",
    "m": "md",
}
FORMAT = r"(?<![a-z])(?:word|docx|pdfs?|html|web ?pages?|markdown|md)(?![a-z])|网页"

_NAMED = (
    rf"(?:an? )?(?:ms |microsoft )?\.?(?:{FORMAT})(?: (?:doc(?:ument)?|file|page|format|report)s?)?"
)
_CHINESE_NAMED = rf" ?(?:{FORMAT}) ?(?:格式|文档|文件|版本?|形式)?"
_CHINESE_LIST = rf"{_CHINESE_NAMED}(?:[和与及、]{_CHINESE_NAMED})*"
AS_FORMAT = lazy_regex(
    r"\b(?:(?:(?:save|export|send|give|publish|output|deliver|format|write)(?: me)?"
    r"(?: it| this| the (?:report|answer|result))?(?: to me)? (?:as|in|to)"
    r"|as|in(?! a word\b(?! \w))"
    rf"|format:) (?:both )?{_NAMED}(?:(?:,|,? and) (?:as |in )?{_NAMED})*"
    r"(?= ?(?:$|[.,;:!?)\0]|please\b|(?:and|with|without|in|on|about)\b))"
    r"|(?<=\ba )(?:word|pdf|docx)(?= (?:report|summary|briefing|overview) (?:on|of|about)\b)"
    r"|(?<=\ban )html(?= (?:report|summary|briefing|overview) (?:on|of|about)\b))"
    rf"|(?:(?:输出|导出|保存|生成|存|做|写|整理|转)[为成]?(?:一份)?|给我|[用以要]){_CHINESE_LIST}"
    r"(?:的?报告|输出|导出|给我|发给我|保存|提供)?(?=$|[。，；！,.）)\0])"
    rf"|(?<=[，。？（(]){_CHINESE_LIST}(?=$|[。）)])",
    re.IGNORECASE,
)
# In "the rules on sending receipts as PDF", the format is part of the subject.
ABOUT_A_FORMAT = lazy_regex(
    r"(?:\b(?:how|why|whether|must|should|(?:on|of|for|about) \w+ing (?!(?:policy|rules)\b)\w+)\b"
    r"|如何|怎[么样]|是否|能否)[^,，;；(（]*$",
    re.IGNORECASE,
)
AS_PROSE = lazy_regex(
    r"\b(?:(?:in|as) (?:prose|paragraphs)|(?:no|without) bullet(?:s| points))\b"
    r"|[用以]段落的?(?:形式)?|不要(?:用列表|分点)",
    re.IGNORECASE,
)
IN_FULL = lazy_regex(
    r"\bin (?:\w+ )?(?:detail|depth|full)\b|\bat length\b|详[细尽]|完整的?(?:报告|介绍)"
    r"|\b(?:detailed|long|full|thorough|comprehensive|in-depth)"
    r" (?:report|briefing|summary|overview|answer|explanation|account|version)\b",
    re.IGNORECASE,
)


def formats_in(text: str) -> list[FormatName]:
    names = (name.lower() for name in re.findall(FORMAT, text, re.IGNORECASE))
    found = (next(f for start, f in _FORMATS.items() if name.startswith(start)) for name in names)
    return list(dict.fromkeys(found))
