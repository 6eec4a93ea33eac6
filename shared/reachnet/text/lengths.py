"""The ways in which a goal states a length, and the limits that they set."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from reachnet.text.patterns import lazy_regex

BRIEF_SENTENCES = 5

_ENGLISH = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {word: count for count, word in enumerate(_ENGLISH, 1)}
_COUNTS |= {"a single": 1, "a couple of": 2, "a few": 4, "twenty": 20, "thirty": 30, "fifty": 50}
_COUNTS |= {"a hundred": 100, "one hundred": 100, "two hundred": 200, "a": 1, "几": 4}
_DIGITS = {digit: value for value, digit in enumerate("零一二三四五六七八九")} | {"两": 2}
_POWERS = {"十": 10, "百": 100, "千": 1000}
_SENTENCES_IN = {"sentence": 1, "句": 1, "paragraph": 5, "段": 5}
_WORDS_IN = {"word": 1, "chinese character": 1, "字": 1, "词": 1, "page": 500}

_NUMBER = r"[1-9]\d?,\d{3}|[1-9]\d{0,4}"
_COUNT = rf"(?:{_NUMBER}|{'|'.join(sorted(_COUNTS, key=len, reverse=True))})"
_CHINESE_COUNT = rf"(?:{_NUMBER}|[一二两三四五六七八九十百千][零一二三四五六七八九十百]{{0,5}}|几)"
_BOUND = (
    r"(?:in|as|to|within|using|use|with|at most|under|(?:no|not) (?:more|longer) than|up to|about"
    r"|around|roughly|exactly|just|only|(?:fewer|less) than|max(?:imum|\.)?(?: of)?:?)"
)
_FLOOR = r"(?:at least|(?:no|not) (?:fewer|less) than|(?:a )?minimum(?: of)?|more than|over)"
_CHINESE_FLOOR = r"不要?少于|不低于|至少|最少|起码"
_WRITE = r"(?:(?<![填描书编改缩大小手拼听抄])(?:请|帮我|给我|需?要|撰)*写[成满够]?|要求)"
LENGTH = lazy_regex(
    r"\b(?:(?:keep|limit) (?:it|this|the \w+) |(?:answer|reply|respond) )?"
    r"(?:(?P<write>(?:write|give me|make it) )"
    rf"(?:{_BOUND} ){{0,4}}|(?:of )?(?:{_BOUND} ){{1,4}}|(?<=[(,.?] )|(?<=\())(?:{_FLOOR} )?"
    # "Write a paragraph" and "write a page on" name a kind of text more than a length.
    r"(?(write)(?!a ))"
    rf"(?:{_COUNT}(?:-|–| to | or ))?({_COUNT}) "
    r"(?:short )?(sentence|word|chinese character|paragraph|page|bullet)(?: point)?s?"
    r"(?: or (?:less|fewer)| max(?:imum)?| at most| or more)?\b(?! (?:of|per|that|which)\b)"
    r"(?(write)(?: (?:on|about)\b)?)"
    rf"|\b({_COUNT})[- ](sentence|word|paragraph|page|bullet)"
    r"(?= (?:summary|report|brief|overview|answer|explanation|comparison|intro|description|memo))"
    rf"|(?:字数|篇幅|长度)?(?:{_WRITE}|{_CHINESE_FLOOR}"
    r"|请?用|以|不要?超过|不多于|少于|控制在|限制在|限|最多|大?约|大概){0,4}\s*"
    r"(?<![第这那每\d十百])(?![一二两三四五六七八九]字)"
    rf"(?:{_CHINESE_COUNT}[-到至])?({_CHINESE_COUNT})\s*个?"
    r"(句|段(?!时间|代码|式)|字(?![符节母段典])|词|条?要点)[话子落]?(?:以内|之内|以下|以上|左右|内(?!容))?"
    r"(?:的|来?(?:回答|作答))?",
    re.IGNORECASE,
)
_IS_FLOOR = lazy_regex(rf"(?<!no )(?<!not )\b{_FLOOR}|or more|{_CHINESE_FLOOR}|以上", re.IGNORECASE)
_IS_CEILING = lazy_regex(
    r"\b(?:within|most|under|than|up to|max(?:imum)?|less|fewer|limit|keep)\b"
    r"|超过|多于|少于|控制|限|最多|内|以下",
    re.IGNORECASE,
)
BRIEF = lazy_regex(
    r"\b(?:(?:answer|reply) )?(?:briefly|concisely)\b|\bin (?:brief|short|a nutshell)(?! \w)"
    r"|\b(?:keep (?:it|this|the \w+)|be) (?:short|brief|concise)\b"
    r"|\b(?:brief|short|concise|quick)(?= (?:summary|report|briefing|overview|answer|explanation"
    r"|comparison|introduction|description))"
    r"|(?:简要|简短|简单|简洁)地?(?:回答|(?=介绍|说|总结|解释|概|描述|对比|比较))"
    r"|简[要短]的(?=报告|简报|总结|介绍)|(?:尽量|保持)?简[短洁](?:一?[点些])?(?=\W|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Limits:
    sentences: int | None = None
    words: int | None = None
    as_list: bool = False
    wanted_words: int = 0
    """A length to reach. "At most 900 words" sets none, and "at least 900" sets no limit."""


def limits_of(lengths: Iterable[re.Match[str]]) -> Limits:
    """The tightest limits among these matches of `LENGTH`."""
    sentences, words, as_list = [], [], False
    wanted = 0
    for length in lengths:
        stated, unit = [group.lower() for group in length.groups() if group][-2:]
        count, is_floor = _count(stated), _IS_FLOOR.search(length[0])
        if is_floor or not _IS_CEILING.search(length[0]):
            wanted = max(wanted, count * _WORDS_IN.get(unit, 0))
        if is_floor:
            as_list |= unit not in _WORDS_IN and unit not in _SENTENCES_IN
            continue
        if unit in _WORDS_IN:
            # Nobody means "in a word" or "in a few words" to the letter.
            is_figurative = unit != "page" and count < 5
            sentences += [1] if is_figurative else []
            words += [] if is_figurative else [count * _WORDS_IN[unit]]
        else:
            sentences.append(count * _SENTENCES_IN.get(unit, 1))
            as_list |= unit not in _SENTENCES_IN
    return Limits(min(sentences, default=None), min(words, default=None), as_list, wanted)


def _count(stated: str) -> int:
    if stated[0].isdigit():
        return int(stated.replace(",", ""))
    if stated in _COUNTS:
        return _COUNTS[stated]
    total, digit, place = 0, 0, 1
    for character in stated:
        if character in _POWERS:
            total += (digit or 1) * _POWERS[character]
            digit, place = 0, _POWERS[character] // 10  # 一百五 is 150
        else:
            digit, place = _DIGITS[character], 1 if character == "零" else place
    return total + digit * place
