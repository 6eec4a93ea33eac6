"""What a goal asks about, and whether it wants a fact or a briefing."""

import re
from collections.abc import Set
from dataclasses import dataclass
from functools import cache, cached_property

from reachnet.text.form import read_form, wanted_words
from reachnet.text.identifiers import identifiers_in
from reachnet.text.language import HAN, Language, language_of
from reachnet.text.patterns import lazy_regex
from reachnet.text.terms import FUNCTION_WORDS, WORD, pairs_of, stem, word_list, words_of

MAX_KEYWORDS = 64
CHARACTER_CREDIT = 0.4
"""For a Chinese word whose characters occur apart: near-synonyms often share them."""

_WANTS_BREADTH = lazy_regex(
    r"(?:^|[.?!] )\W*(?:(?:please|briefly|(?:can|could) you) )*(?:explain|describe|summari[sz]e"
    r"|write|outline|compare|introduce|prepare|draft|list|tell me about|walk me)\b"
    r"|\b(?:briefing|overview o[fn]|summary o[fn]|report (?:on|about)|how to)\b"
    r"|^how (?:do|does|can|should) (?:i|we|you)\b"
    r"|^how (?:do|does) .* work|^what(?:['’]s| is) new\b|新特性|新功能"
    r"|总结|概述|概括|介绍|解释|简述|简报|综述|撰写|原理|如何|怎样|怎么|对比",
    re.IGNORECASE,
)
# In "Write 500 words on why it fails", the verb goes with the length.
_WRITE_SO_MUCH = lazy_regex(r"\W*(?:please )?write\b|(?:请|帮我)*撰?写", re.IGNORECASE)
_ASKS = lazy_regex(
    r"[?？]|\b(?:what|when|where|who|which|why|how)\b|什么|多少|多久|哪|谁|几|吗|何", re.IGNORECASE
)
_WANTS_NUMBER = lazy_regex(
    r"\bhow (?:many|much|long|old|often|far|soon)\b|\b(?:what|which) (?:year|percent|date|time)"
    r"|\bwhat(?: is| was|'s) the (?:\w+ )?(?:default|maximum|minimum|limit|price|cost|number)\b"
    r"|^when\b|默认值|多少|几|多久|多长|何时|哪一?年|什么时候",
    re.IGNORECASE,
)
_WANTS_DATE = lazy_regex(r"\b(?:when|date|year)\b|何时|什么时候|日期|哪一?[年天]", re.IGNORECASE)
_WANTS_DEFINITION = lazy_regex(
    r"\bwhat(?: is| are|'s)\b|\b(?:define|explain|describe|introduce|about)\b|\bworks?\b"
    r"|什么是|是什么|解释|介绍|原理",
    re.IGNORECASE,
)
# The segmenter makes one word of 各区, which no document about 第1区 and 第2区 holds.
_EACH = lazy_regex(r"^各[个种类项位自]?")
# What comes before or after the subject in a call for an account of it.
_COMMISSION = lazy_regex(
    r"^\W*(?:(?:please|briefly|(?:can|could) you) )*(?:"
    r"(?:(?:write|prepare|draft|give|create|produce|provide|i need)(?: me| us)? )?(?:an? )?"
    r"(?:[\w-]+ ){0,2}?(?:briefing|summary|overview|report|introduction|guide) (?:on|of|about|to)"
    r"|explain|describe|summari[sz]e|outline|introduce|(?:tell|brief) (?:me|us) (?:about|on)"
    r"|walk me through) "
    r"|^(?:请你?|帮我|给我)*(?:简要|简单|详细)?(?:(?:撰?写|整理)一?[份篇个]?(?:关于|有关)"
    r"|总结|概述|概括|介绍|解释|简述|说明)(?:一下)?|的?(?:简报|报告|综述|摘要)。?$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Keyword:
    terms: tuple[str, ...]
    """One stem, or the pairs of characters in a Chinese word."""
    incidental: bool = False
    """A way of asking, such as "explain", more than a subject."""

    @cached_property
    def characters(self) -> frozenset[str]:
        return frozenset(HAN.findall("".join(self.terms)))

    def share_in(self, terms: Set[str]) -> float:
        share = sum(term in terms for term in self.terms) / len(self.terms)
        return max(
            share,
            CHARACTER_CREDIT
            * sum(each in terms for each in self.characters)
            / max(len(self.characters), 1),
        )


@dataclass(frozen=True)
class Question:
    text: str
    """What is asked about, without words such as "write a briefing on"."""
    language: Language
    answer_language: Language
    """Differs in a goal such as "Explain failover in Chinese"."""
    keywords: tuple[Keyword, ...]
    identifiers: tuple[str, ...]
    wants_breadth: bool
    wants_number: bool
    wants_definition: bool
    wanted_words: int = 0

    @property
    def wants_date(self) -> bool:
        return bool(_WANTS_DATE.search(self.text))

    @property
    def wants_everything(self) -> bool:
        """Whether it names no subject, as in "Summarize the documents"."""
        return self.wants_breadth and all(keyword.incidental for keyword in self.keywords)


def read_question(goal: str) -> Question:
    subject, text = _subject_and_text(goal)
    keywords, identifiers = keywords_of(text), tuple(dict.fromkeys(identifiers_in(text)))
    return Question(
        text=text,
        language=language_of(subject),
        answer_language=read_form(goal)[1].language,
        keywords=keywords,
        identifiers=identifiers[:MAX_KEYWORDS],
        wants_breadth=wants_breadth(goal),
        wants_definition=bool(_WANTS_DEFINITION.search(subject)),
        wants_number=bool(_WANTS_NUMBER.search(subject)),
        wanted_words=wanted_words(goal),
    )


def wants_breadth(goal: str) -> bool:
    """Only a bare topic is cut into words, which in Chinese loads the segmenter."""
    subject, text = _subject_and_text(goal)
    is_commission = bool(_WRITE_SO_MUCH.match(goal)) and wanted_words(goal) > 0
    if is_commission or text != subject or _WANTS_BREADTH.search(subject):
        return True
    return not _ASKS.search(subject) and 0 < len(keywords_of(text)) <= 4


def _subject_and_text(goal: str) -> tuple[str, str]:
    subject = " ".join(read_form(goal)[0].split())
    return subject, _COMMISSION.sub("", subject).strip() or subject


def keywords_of(text: str) -> tuple[Keyword, ...]:
    return tuple(dict.fromkeys(map(_keyword, _content_words(text))))[:MAX_KEYWORDS]


def subject_words(text: str) -> list[str]:
    """The words that are neither grammar nor a way of asking."""
    return [word for word in _content_words(text) if not _keyword(word).incidental]


def written_words(text: str) -> list[str]:
    """As the text spells them."""
    return [word for run in WORD.findall(text) for word in _segment(run)]


def _content_words(text: str) -> list[str]:
    words = (_EACH.sub("", word) for run in words_of(text) for word in _segment(run))
    return [word for word in words if word and word not in FUNCTION_WORDS]


def _segment(run: str) -> list[str]:
    if not HAN.match(run):
        return [run]
    import rjieba

    return list(rjieba.cut(run))


def _keyword(word: str) -> Keyword:
    if not HAN.match(word):
        return Keyword((stem(word),), stem(word) in _asking_words())
    incidental = word in _asking_words() or all(part in FUNCTION_WORDS for part in word)
    return Keyword(tuple(pairs_of(word) or [word]), incidental)


@cache
def _asking_words() -> frozenset[str]:
    return frozenset(map(stem, word_list("asking")))
