"""What a goal asks of its report's form, as against its subject."""

import re
from collections.abc import Callable
from functools import lru_cache

from reachnet.contracts.intent import Constraints, Form, Length
from reachnet.text.comparison import compared_in, names_in
from reachnet.text.delivery import ABOUT_A_FORMAT, AS_FORMAT, AS_PROSE, IN_FULL, formats_in
from reachnet.text.enumerations import BETWEEN_NAMES, FORBIDDEN, NEXT_INSTRUCTION, SECTIONS
from reachnet.text.language import Language, language_of
from reachnet.text.lengths import BRIEF, BRIEF_SENTENCES, LENGTH, Limits, limits_of
from reachnet.text.patterns import lazy_regex

LONGEST_GOAL = 4000
"""In characters. Of a longer text, such as a pasted document, only both ends are read for form."""

# Each stage of a goal reads it again.
_GOALS_KEPT = 128
_REQUEST = lazy_regex(
    r"\W*(?:(?:please|briefly|and|then|(?:can|could|would) you|in [^,]{1,30},) )*(?:answer|reply"
    r"|respond|write|report|explain|summari[sz]e|describe|outline|compare|introduce|prepare|draft"
    r"|list|give|tell|create|produce|make|provide|keep|limit|use|include|organi[sz]e|structure"
    r"|i (?:need|want)|(?:an? )?(?:[\w-]+ )?(?:briefing|summary|overview|report))\b"
    r"|(?!.*(?:吗|是否|多少|哪|谁))"
    r".{0,40}?(?:请|写|总结|概述|概括|介绍|解释|说明|简述|回答|对比|比较|列出|简报|报告)",
    re.IGNORECASE,
)
_SENTENCE_END = lazy_regex(r"[.?!] |[。？！]")
_SET_OFF_BEFORE = lazy_regex(
    r"(?:^|[.?!,;:] ?|[(（。？！，；：])\s*(?:please |请)?$", re.IGNORECASE
)
_SET_OFF_AFTER = lazy_regex(r"\s*(?:please)?(?:$|[.!,;:)）。！，；：])", re.IGNORECASE)
_WANTS_ACCOUNT = lazy_regex(
    r"(?:what(?: is| are|'s)|how (?:do|does)|why)\b|(?!wh|how )[^?]*$", re.IGNORECASE
)
# In "Explain how to keep it short", what follows "how to" is the subject.
_EMBEDDED_QUESTION = lazy_regex(r"(?:\bhow to |如何|怎[么样]|为什么|为何)[^,，;；(（]*$")

# "in Chinese law" is a subject, so the name must end its clause or directly follow the verb.
_LANGUAGE = lazy_regex(
    r"\b(?:(?:answer|reply|respond|write)(?: it)? )?in (?:plain |simplified )?(english|chinese)\b"
    r"(?! (?!(?:in|with|without|and|please|about|on|how|what|why|the|using|under)\b)\w)"
    r"|(?:使?用|以)(?:简体)?([中汉英])[文语](?:来?(?:回答|作答|回复|输出)|撰?写(?=\W|$))?",
    re.IGNORECASE,
)
_LANGUAGES: dict[str, Language] = {"english": "en", "英": "en"}
_AS_LIST = lazy_regex(
    r"\b(?:in|as|using|use) (?:a )?(?:bullet(?:ed)? (?:points|list)|bullets)\b"
    r"|(?:用|以)(?:要点|列表)的?(?:形式)?|分[点条](?=列|说|回|总|介)",
    re.IGNORECASE,
)
_MANNER = lazy_regex(
    r"\bin (?:simple|plain) (?:terms|words)"
    r"|\bfor (?:(?:my|our) (?:manager|boss|team)|(?:a )?(?:beginner|newcomer|new hire)s?)(?=\W*$)",
    re.IGNORECASE,
)

_CUT = "\0"
_TIDYING = (
    (rf"(?i)(?:\b(?:and|but|please) |请|并且?)?{_CUT}(?:,? please\b)?", _CUT),
    (rf"{_CUT}(?:[\s,;，；]*{_CUT})+", _CUT),
    (rf"(?i)(?<=[,.?] )(?:write )?an? {_CUT} (?:report|summary|overview)(?=\.?$)", _CUT),
    (rf"(?<=[，。？])(?:请?写一?[篇份个])?{_CUT}(?:报告|文章|简报|总结)(?=。?$)", _CUT),
    (rf"\s*[(（]\s*{_CUT}\s*[)）]", _CUT),
    (rf"(^|(?<=[.?!。？！]))\s*{_CUT}\s*(?:[.!,:;。！，：；]|$)", ""),
    (rf"[\s,;:，；：]*{_CUT}\s*(?=[.?!,;。？！，；]|$)", ""),
    (rf"(?i)\b(a)n? {_CUT} ?(?=[aeiou])", r"\1n "),
    (rf"(?i)\b(a)n {_CUT}", r"\1 "),
    (_CUT, ""),
    (r" {2,}", " "),
)


def read_form(goal: str) -> tuple[str, Constraints]:
    """The goal less its words of form, and what those words ask. Words of comparison stay."""
    return _read(goal)[:2]


def stated_form(goal: str) -> Form:
    """Only what the goal says outright, which no remembered rule may change."""
    return _read(goal)[2]


@lru_cache(maxsize=_GOALS_KEPT)
def wanted_words(goal: str) -> int:
    """The length that the goal wants reached, or 0."""
    text = _Goal(goal[:LONGEST_GOAL])
    return limits_of(text.take(LENGTH, also=_ends_a_call_for_an_account)).wanted_words


@lru_cache(maxsize=_GOALS_KEPT)
def _read(goal: str) -> tuple[str, Constraints, Form]:
    if len(goal) > LONGEST_GOAL:
        half = LONGEST_GOAL // 2 - 1
        return goal, *_read(f"{goal[:half]} {goal[-half:]}")[1:]
    text = _Goal(goal)
    formats = text.take(AS_FORMAT, also=_follows_a_comma, unless=ABOUT_A_FORMAT)
    as_prose = bool(text.take(AS_PROSE))
    languages = text.take(_LANGUAGE)
    lengths = text.take(LENGTH, also=_ends_a_call_for_an_account)
    is_brief, as_list = bool(text.take(BRIEF)), bool(text.take(_AS_LIST))
    text.take(_MANNER, also=_ends_a_call_for_an_account)
    forbidden, sections = text.take_names(FORBIDDEN), text.take_names(SECTIONS)
    limits = limits_of(lengths)
    subject = text.remainder()
    compare = compared_in(subject)
    if is_brief and not lengths:
        limits = Limits(sentences=max(BRIEF_SENTENCES, 2 * len(sections or compare)))
    constraints = Constraints(
        language=_language_named(languages[-1]) if languages else language_of(goal),
        max_sentences=limits.sentences,
        max_words=limits.words,
        sections=sections,
        compare=compare,
        forbidden_terms=forbidden,
        as_list=as_list or limits.as_list,
    )
    length = Length(max_sentences=limits.sentences, max_words=limits.words)
    stated = Form(
        length=length if lengths or is_brief or IN_FULL.search(subject) else None,
        language=constraints.language if languages else None,
        as_list=constraints.as_list or (False if as_prose else None),
        formats=formats_in(" ".join(match[0] for match in formats)) or None,
        sections=sections or None,
    )
    return subject, constraints, stated


class _Goal:
    """A goal from which words of form are cut as they are read."""

    def __init__(self, goal: str) -> None:
        self._goal = goal
        self._text = " ".join(goal.replace(_CUT, " ").split())

    def take(
        self,
        phrase: re.Pattern[str],
        also: Callable[[re.Match[str]], bool] | None = None,
        unless: re.Pattern[str] | None = None,
    ) -> list[re.Match[str]]:
        found = phrase.finditer(self._text)
        matches = (m for m in found if not (unless and unless.search(_sentence_before(m))))
        taken = [match for match in matches if _instructs(match) or (also and also(match))]
        for match in reversed(taken):
            self._cut(*match.span())
        return taken

    def take_names(self, phrase: re.Pattern[str]) -> list[str]:
        names: list[str] = []
        for match in reversed(list(filter(_instructs, phrase.finditer(self._text)))):
            group = match.lastindex or 0
            listed = NEXT_INSTRUCTION.split(match[group].split(_CUT)[0])[0]
            is_open_ended = match.end(group) == match.end()
            end = match.start(group) + len(listed) if is_open_ended else match.end()
            self._cut(match.start(), end)
            names[:0] = names_in(BETWEEN_NAMES.sub("", listed))
        return list(dict.fromkeys(names))

    def remainder(self) -> str:
        if _CUT not in self._text:
            return self._goal
        text = self._text
        for pattern, replacement in _TIDYING:
            text = re.sub(pattern, replacement, text)
        return text.strip(" ,，")

    def _cut(self, start: int, end: int) -> None:
        self._text = self._text[:start] + _CUT + self._text[end:]


def _instructs(match: re.Match[str]) -> bool:
    """Whether the words are addressed to the writer, and are not part of a question of fact."""
    before, after = _sentence_before(match), match.string[match.end() :].replace(_CUT, "")
    if before.count('"') % 2 or before.count("“") > before.count("”"):
        return False
    if _EMBEDDED_QUESTION.search(before) and not match[0].startswith(("in ", "with")):
        return False
    sentence = before + match[0] + _SENTENCE_END.split(after)[0]
    is_set_off = _SET_OFF_BEFORE.search(before) and _SET_OFF_AFTER.match(after)
    return bool(is_set_off or _REQUEST.match(sentence))


def _ends_a_call_for_an_account(match: re.Match[str]) -> bool:
    """As in "What is Kueue in one sentence?", or after a bare topic."""
    is_last = not match.string[match.end() :].strip(f"?. {_CUT}")
    wants_account = _WANTS_ACCOUNT.match(_sentence_before(match) + match.string[match.end() :])
    return bool(is_last and wants_account and match[0].lower().startswith("in "))


def _follows_a_comma(match: re.Match[str]) -> bool:
    """As in "How much leave do I get, as a PDF?"."""
    is_last = not match.string[match.end() :].strip(f"?？ {_CUT}")
    return is_last and match.string[: match.start()].rstrip().endswith((",", "，"))


def _sentence_before(match: re.Match[str]) -> str:
    before = _SENTENCE_END.split(match.string[: match.start()])[-1]
    return re.sub(rf"{_CUT} ?", "", before)


def _language_named(match: re.Match[str]) -> Language:
    return _LANGUAGES.get((match[1] or match[2]).lower(), "zh")
