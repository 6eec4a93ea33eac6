"""Finds the words that narrow a set of things: the "damaged" of "damaged refunds", 破损的退款."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice

from reachnet.routing.candidate import Candidate
from reachnet.routing.synonyms import other_words_for
from reachnet.text.language import HAN
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, START, blanked, name_words
from reachnet.text.references import kind_in_chinese
from reachnet.text.terms import FUNCTION_WORDS, stem, terms_of, word_list
from reachnet_agents.worker.arguments.parameters import Parameter

Span = tuple[int, int]

_REACH = 120
_MAX_SETS = 10
_LISTING = frozenset({"list", "report", "export", "count"})
_WORD = lazy_regex(r"[A-Za-z][\w-]*", re.ASCII)
_TOKEN = lazy_regex(r"\0+(?:['’]s?)?|[A-Za-z][\w-]*(?:['’]s?)?|\S", re.ASCII)
_SET = lazy_regex(
    rf"{START}(?:([a-z]+) (?:report|data|records|list|figures|details|history|totals)"
    rf"|([a-z]+[^\Wsu]s)){END}(?!['’])",
    re.IGNORECASE | re.ASCII,
)
_ADJECTIVE = lazy_regex(
    r"\w+(?:ed|al|ive|ous|ful|ing|ent|est|[ai]ble)|[A-Z]{2,}|open|late|large|big|small|lost|broken"
    r"|overdue|unpaid|new|old|top|high\S*|low\S*|non-\S+",
)
_BEFORE_A_VERB = frozenset({"", "and", "then", "please", "you", "to", "just", "i", "we", *",.;:!?"})
_CLAUSE_END = lazy_regex(rf"[,.;!?\n]|{START}(?:and|then|so|because (?:I|we)){END}|[^\0-\x7f’]")
_LEAD = lazy_regex(
    rf"\0+|(?={START}(?:for|from|with|without|by|in|into|on|of|at|as|via|that|which|where"
    rf"|(?<!due )(?<!ted )(?<!ing )to){END})"
)
# These say where the result goes or whom it is for.
_NOT_OF_THE_SET = lazy_regex(
    rf"(?:to|into|as|via|in (?:an?|one)){END}|.*{START}(?:me|my|our|us|I|we){END}"
)
_ONLY = lazy_regex(
    rf"{START}(?:only|just) (?:the )?(?:(?:ones|those) [^,.;\0]{{3,40}}|[a-z -]{{3,30}} ones){END}"
    r"|(?<=, )[a-z -]{3,30} only(?=\W*$)|\b(?:top|first|biggest|largest) \d+\b|前\d+[条笔个名]"
    r"|只(?:要|看|需要?|统计|包含|保留)\w{2,12}的|按\w{2,8}(?:排序|分组)",
    re.IGNORECASE,
)
_NOUN_IN_CHINESE = lazy_regex(r"的(\w\w)|(\w\w)(?=。|$)")
_OPENING_IN_CHINESE = lazy_regex(r".*[,.;:!?。把将]", re.DOTALL)
_AMONG = lazy_regex(r"(?:明细|记录|数据)?[里中]面?\w{2,12}?的")


@dataclass(frozen=True)
class Topic:
    """What the skills that will run say of themselves."""

    things: frozenset[str]
    """The stems of the words that may name their set."""
    things_in_chinese: frozenset[str]
    """Chinese has no plural to tell a set by, so these are only of skills that choose one."""
    known: frozenset[str]

    @classmethod
    def of(cls, offers: Sequence[Candidate], skills: Sequence[Sequence[Parameter]]) -> "Topic":
        every = [each for offer in offers for each in (offer, *offer.parts)]
        parameters = [parameter for listed in skills for parameter in listed]
        names = [word for each in every for word in name_words(each.name)]
        described = " ".join([*names, *(each.description for each in every)])
        texts = [text for each in offers for text in (each.description, *each.triggers)]
        texts += [example for each in offers for example in each.examples]
        labels = [word for parameter in parameters for word in parameter.words]
        selects = any(p.kind == "period" or p.is_list for p in parameters) or any(
            word in _LISTING or _SET.fullmatch(word) for word in names
        )
        in_chinese = _nouns_in_chinese(names, texts) if selects else ()
        known = terms_of(" ".join([described, *texts, *labels]))
        return cls(frozenset(terms_of(described)), frozenset(in_chinese), frozenset(known))

    def is_foreign(self, word: str) -> bool:
        terms = [] if stem(word.lower()) in _unselective() else terms_of(word)
        return any(term not in self.known and term not in _unselective() for term in terms)


def qualifiers(topic: Topic, rest: str) -> list[Span]:
    """`rest` is a request in half-width, with NUL over all that is accounted for."""
    spans = [found.span() for found in _ONLY.finditer(rest)]
    rest = blanked(rest, spans, "\0")
    named = (m for m in _SET.finditer(rest) if stem((m[1] or m[2]).lower()) in topic.things)
    for found in islice(named, _MAX_SETS):
        spans += _before(topic, rest, found.start())
        spans += _after(topic, rest, found.end())
    if topic.things_in_chinese and HAN.search(rest):
        nouns = re.finditer("|".join(sorted(topic.things_in_chinese)), rest)
        spans += [s for noun in islice(nouns, _MAX_SETS) for s in _in_chinese(topic, noun)]
    return _merged(spans, rest)


def _before(topic: Topic, rest: str, noun: int) -> Iterator[Span]:
    tokens = list(_TOKEN.finditer(rest, max(0, noun - _REACH), noun))
    for place in reversed(range(len(tokens))):
        word, earlier = tokens[place][0], tokens[place - 1][0].lower() if place else ""
        is_listed = word in ("and", "or") and _ADJECTIVE.fullmatch(earlier)
        if word[0] == "\0" or is_listed:
            continue
        if word.lower() in FUNCTION_WORDS or not _WORD.match(word):
            return
        # In "Summarise last year's refunds", an unknown first word is the verb.
        may_be_verb = earlier in _BEFORE_A_VERB and place < len(tokens) - 1
        is_adjective = _ADJECTIVE.fullmatch(word) or _ADJECTIVE.fullmatch(word.lower())
        if topic.is_foreign(word) and (is_adjective or not may_be_verb):
            yield tokens[place].span()


def _after(topic: Topic, rest: str, noun: int) -> Iterator[Span]:
    stop = _CLAUSE_END.search(rest, noun, noun + _REACH)
    start, end = noun, stop.start() if stop else min(len(rest), noun + _REACH)
    for lead in [*_LEAD.finditer(rest, noun, end), None]:
        words = list(_WORD.finditer(rest, start, lead.start() if lead else end))
        # In "tickets opened last month", the verb only leads to the period.
        is_dating = len(words) == 1 and words[0][0] == "opened" and lead and lead[0]
        foreign = [word for word in words if topic.is_foreign(word[0]) and not is_dating]
        if foreign and not _NOT_OF_THE_SET.match(rest[words[0].start() : words[-1].end()]):
            yield words[0].start(), foreign[-1].end()
        start = lead.end() if lead else end


def _in_chinese(topic: Topic, noun: re.Match[str]) -> Iterator[Span]:
    rest, reach = noun.string, max(0, noun.start() - _REACH)
    opening = _OPENING_IN_CHINESE.match(rest, reach, noun.start())
    start = opening.end() if opening else reach
    for run in re.compile(r"[^\0]+").finditer(rest, start, noun.start()):
        # What opens a clause is mostly who wants it and the verb.
        may_be_verb = run.start() == start and not rest.endswith(("把", "将"), 0, start)
        if not may_be_verb or run[0].endswith("的") or run.end() == noun.start():
            yield from _foreign_part(topic, run)
    if among := _AMONG.match(rest, noun.end()):
        yield from _foreign_part(topic, among)


def _foreign_part(topic: Topic, run: re.Match[str]) -> Iterator[Span]:
    text, known = run[0], topic.known | _unselective() | FUNCTION_WORDS
    spans = [(at, at + size) for at in range(len(text)) for size in (2, 3, 4)]
    covered = [(at, end) for at, end in spans if end <= len(text) and text[at:end] in known]
    covered += [word.span() for word in _WORD.finditer(text) if not topic.is_foreign(word[0])]
    left = [
        at
        for at, character in enumerate(blanked(text, covered))
        if (character.isalnum() and character not in "区个" and (character not in FUNCTION_WORDS))
        or character in "已不没"
    ]
    if len(left) > 1:
        yield run.start() + left[0], run.start() + left[-1] + 1


def _nouns_in_chinese(names: Sequence[str], texts: Sequence[str]) -> Iterator[str]:
    for word in {name.removesuffix("s") for name in names}:
        yield from filter(HAN.match, [*other_words_for(word), kind_in_chinese(word)])
    for text in filter(HAN.search, texts):
        for found in _NOUN_IN_CHINESE.finditer(text):
            noun = found[1] or (found[2] if text.endswith("。") else "")
            if HAN.match(noun) and noun not in _unselective():
                yield noun


def _merged(spans: list[Span], rest: str) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and rest[merged[-1][1] : start].strip() in ("", "and", "or"):
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


@cache
def _unselective() -> frozenset[str]:
    return frozenset(map(stem, word_list("unselective") | word_list("telling")))
