"""Where sentences begin and end in a paragraph of Markdown, and which can stand alone."""

import re
from collections.abc import Iterator
from itertools import pairwise

from reachnet.text.markup import STRUCK
from reachnet.text.patterns import lazy_regex

_LONGEST_SENTENCE = 800
_LINE_END = lazy_regex(r"\n")
# No sentence ends inside code, a link, emphasis, struck text or a tag.
_UNBREAKABLE = lazy_regex(
    rf"`[^`]{{1,500}}`|{STRUCK}"
    r"|!?\[[^\[\]]{0,500}\]\((?:[^()]|\([^()]*\)){0,500}\)"
    r"|\*\*[^*]{1,1000}\*\*|(?<![\w*])\*[^*\s][^*]{0,500}\*|(?<!\w)_[^_]{1,500}_(?!\w)"
    r"|<[^<>\s][^<>]{0,500}>|\b[A-Z]\.(?= [A-Z])|[A-Z]\.(?=[A-Z]{2})|\.\.?/"
)
_CHINESE_END = lazy_regex(r"[。！？]+[”’」）]*")
_QUOTATION_MARKER = lazy_regex(r"(?m)^[ \t]*>[ >]*")
_LEANS_BACK = lazy_regex(
    r"(?:it(?! is (?:\w+ )?(?:possible|recommended|important|necessary))|its|they|their|them|he|his"
    r"|she|her|this(?! (?:page|guide|document|section|policy|handbook|tutorial))|these|that|those"
    r"|such|however|therefore|thus|hence|otherwise|instead|also|but|and|so|then|as a result"
    r"|for (?:example|instance)|in (?:this|that|these|such|other words|addition|contrast|the above)"
    r"|defaults to|additionally|furthermore|moreover|similarly|the (?:former|latter|above))\b"
    r"|它|他|她|这|其中|其他|该|此|上述|以上|因此|所以|然而"
    r"|但|否则|另外|同时|例如|比如|然后|而|即",
    re.IGNORECASE,
)
_LEADS_IN = lazy_regex(
    r"[:：]$|(?:as follows|the following|如下(?:图?所示)?)[.。]?$", re.IGNORECASE
)
_POINTS_AHEAD = lazy_regex(
    r"\b(?:the following|below|like this)\b|以下|如下|下面|下列|下表", re.IGNORECASE
)
_SIGNPOST = lazy_regex(
    r"(?:in )?this (?:page|guide|doc|document|section|tutorial|article),? (?:we|you|will|shows"
    r"|describes|explains|demonstrates|provides|covers|contains|is about)\b"
    r"|the intended audience|let'?s\b|let us\b|让我们|接下来，?我们"
    r"|本(?:文|节|页面?|指南|教程|章节?)?(?:文档)?(?:将|主要)?(?:介绍|演示|展示|描述|说明|帮助)",
    re.IGNORECASE,
)
_QUESTION_MARK = r"(?:Q(?:uestion)? ?\d{0,3} ?[:：]|Q\d{0,3}\. |问题? ?\d{0,3} ?[:：]|【问】)"
_ANSWER_MARK = r"(?:A(?:nswer|ns)? ?\d{0,3} ?[:：]|(?:回?答|答案|解答) ?\d{0,3} ?[:：]|【答】)"
_MARKED_QUESTION = lazy_regex(_QUESTION_MARK)
_NUMBERED_QUESTION = lazy_regex(r"(?m)^Q\d{0,3}\. +")
_REPLY = lazy_regex(
    rf"{_ANSWER_MARK}|(?:Yes|No)(?:[,;!]|\.(?! ?\d)| [-–—]|$)"
    r"|(?:是的?|否|不是?|不?(?:可以|能|行|会|需要|支持))(?:[，。！]|$)"
)
_BETWEEN_TURNS = lazy_regex(
    rf"\n(?=[ \t\u3000>*_]*(?:{_QUESTION_MARK}|{_ANSWER_MARK}))|[?？][*_]+ *\n"
)
_DATE_LINE = (
    r"(?:Effective|(?:Last u|U)pdated|Revised|Published|Issued|Version)\b[^\n]{0,25}\d *$"
    r"|[自（(]?\d{4} ?[-/年][\d 月日/-]+(?:起?(?:施行|生效|实施|发布|修订))?[）)]? *$"
    r"|(?:\d\d? [A-Z][a-z]+|[A-Z][a-z]+ \d\d?,) \d{4} *$"
)
# A short line with no punctuation, above one such as "Version: 2" or "Effective 1 March 2026".
_FIELD = (
    r"[*_]*(?:[A-Z][a-z]+(?: [A-Za-z]+){0,2}[*_]*:[*_]* +\S|[\u3400-\u9fff]{2,6}[*_]*[:：] *\S"
    rf"|{_DATE_LINE})"
)
_DATE_ABOVE_TEXT = lazy_regex(
    rf"[ \t\u3000]*(?:[\u3400-\u9fff]{{2,6}}[:：] *)?(?:{_DATE_LINE})\n(?![a-z起至到前后，])",
    re.MULTILINE,
)
_SHORT_LINE = r"[^\n,.;!?，。；！？、]"
_ABOVE_FIELD = lazy_regex(
    rf"(?:{_SHORT_LINE}|[.,](?= ?\d)){{1,60}}(?<![:：])\n(?=[ \t\u3000]*{_FIELD})", re.MULTILINE
)
_FINISHED = lazy_regex(r"[.!?。！？][\"'”’」）)]*$")


def sentence_spans(paragraph: str) -> list[tuple[int, int]]:
    from sentencex import get_sentence_boundaries

    plain = _QUOTATION_MARKER.sub(lambda marker: " " * len(marker[0]), paragraph)
    plain = _UNBREAKABLE.sub(lambda run: "X".ljust(len(run[0]), "x"), plain).replace("\n", " ")
    ends = {boundary["end_index"] for boundary in get_sentence_boundaries("en", plain)}
    ends |= {end.end() for end in _CHINESE_END.finditer(plain) if not _in_quotation(plain, end)}
    ends -= {mark.end() for mark in _NUMBERED_QUESTION.finditer(paragraph)}
    ends |= _line_ends_in_run_ons(paragraph, sorted(ends | {0, len(plain)}))
    # A line end within struck text or code has been masked.
    ends |= {end.end() for end in _BETWEEN_TURNS.finditer(paragraph) if plain[end.end() - 1] == " "}
    opening = [0, *heading_line_ends(paragraph)]
    if date_line := _DATE_ABOVE_TEXT.match(paragraph, opening[-1]):
        opening.append(date_line.end())
    ends |= {end for end in opening[1:] if plain[end - 1] == " "}
    spans, start = [], 0
    for end in sorted(ends | {len(plain)}):
        piece = plain[start:end]
        if piece.strip():
            spans.append((end - len(piece.lstrip()), start + len(piece.rstrip())))
        start = end
    return spans


def heading_line_ends(paragraph: str) -> Iterator[int]:
    """After each opening line that stands alone, as a title does above its date."""
    end = 0
    while line := _ABOVE_FIELD.match(paragraph, end):
        yield (end := line.end())


def leans_back(sentence: str) -> bool:
    """Whether it needs the sentence before it, as "It expires in March." does."""
    return bool(_LEANS_BACK.match(sentence))


def leads_in(sentence: str) -> bool:
    """Whether it needs the list, table or code after it."""
    return bool(_LEADS_IN.search(sentence[-60:]))


def asks(sentence: str) -> bool:
    """Whether it is a question, which says nothing without the answer after it."""
    return sentence.endswith(("?", "？")) or is_marked_question(sentence)


def is_marked_question(sentence: str) -> bool:
    return bool(_MARKED_QUESTION.match(sentence))


def replies(sentence: str) -> bool:
    """Whether it needs the question before it, as "A: Three months." and "No, never." do."""
    return bool(_REPLY.match(sentence))


def points_ahead(sentence: str) -> bool:
    """Whether it may announce a list, table or code, if one comes next."""
    return leads_in(sentence) or bool(_POINTS_AHEAD.search(sentence))


def is_signpost(sentence: str) -> bool:
    """Whether it is about its page, as "This page shows how to install it." is."""
    return bool(_SIGNPOST.match(sentence))


def is_finished(sentence: str) -> bool:
    return bool(_FINISHED.search(sentence[-8:]))


def _line_ends_in_run_ons(paragraph: str, ends: list[int]) -> set[int]:
    """Lines with no full stops, as in a price list, are not one long sentence."""
    return {
        line_end.end()
        for start, end in pairwise(ends)
        if _is_run_on(paragraph[start:end].strip())
        for line_end in _LINE_END.finditer(paragraph, start, end)
    }


def _is_run_on(text: str) -> bool:
    is_open = not is_finished(text.rstrip("*_")) and not leads_in(text.rstrip("*_"))
    return len(text) > _LONGEST_SENTENCE or (is_open and text.count("\n") >= 3)


def _in_quotation(text: str, end: re.Match[str]) -> bool:
    before = text[max(0, end.end() - 200) : end.end()]
    return any(before.rfind(left) > before.rfind(right) for left, right in ("“”", "（）", "《》"))
