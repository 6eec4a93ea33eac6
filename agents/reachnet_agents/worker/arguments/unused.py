"""Finds what a clause says that its call would not carry out.

Any word counts that is neither a value, nor one of the skill's own, nor known to change nothing.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from reachnet.routing.candidate import Candidate
from reachnet.routing.synonyms import other_words_for
from reachnet.text.chat import without_idioms
from reachnet.text.language import HAN
from reachnet.text.notices import notice_in
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, QUOTED, START, blanked, name_words, phrase
from reachnet.text.provisos import is_of_time, provisos_in
from reachnet.text.references import kind_in_chinese
from reachnet.text.terms import FUNCTION_WORDS, stem, terms_of, word_list
from reachnet_agents.worker.arguments.corrections import superseded
from reachnet_agents.worker.arguments.mentions import Certainty, Mention
from reachnet_agents.worker.arguments.parameters import Parameter
from reachnet_agents.worker.arguments.reading import read

Span = tuple[int, int]

# What is accounted for is covered with one of these marks.
_VALUE, _NUMBER, _THING = "\0", "\1", "\2"
_WORD = lazy_regex(r"[A-Za-z0-9]+(?:[-.@_][A-Za-z0-9]+)*(?:['’][a-z]+)?|[\u3400-\u9fff]+")
_REASON = lazy_regex(
    rf"(?:{START}(?:because|since|due to|(?:as|so)(?= (?:i|it|we|they|the|that){END})"
    rf"|for (?:being|\w+ing)){END}|因为|由于)[^,;。]*",
    re.IGNORECASE,
)
# The "damaged" of "the damaged order ORD-1" selects nothing, and the "degrees" of "21 degrees" is
# the number's unit.
_DESCRIBING = lazy_regex(
    r"\b(?:the|my|our|this|that|\w+['’]s)(?: (?!(?:of|on|for|to|from|in)\b)[\w-]+){1,3} #?(?=\x02)"
    r"|[\u3400-\u9fff]{1,8}的[\u3400-\u9fff]{0,4} ?(?=\x02)|(?<=\x01) ?[a-z]+|(?<=\x01) ?个?\w"
    # These only lead up to a value: 推迟到明天, "my office, 200 Bay Street".
    r"|(?:[\u3400-\u9fff]{1,4}[到至为成:]|\b(?:my|our|his|her|their) [a-z ]{1,20}[,:]) ?(?=\x00)",
    re.IGNORECASE,
)
_BEFORE_A_PARTY = lazy_regex(
    rf"(?:{START}(?:of|for|to|about)(?: (?:the|my|our|his|her|their))? |[给向替帮]我?的?)$",
    re.IGNORECASE,
)
_NAME_IN_CHINESE = lazy_regex(
    r"(?<![一二两三几这那哪每])[老小]?[王李张刘陈杨黄赵吴徐孙朱胡郭林罗郑梁宋唐韩冯邓曹]"
)
_LONGEST_IN_CHINESE = 4


def own_terms(offers: Iterable[Candidate], parameters: Sequence[Parameter]) -> frozenset[str]:
    """All that these skills say of themselves, and the other words for it."""
    names = [word for parameter in parameters for word in parameter.words]
    texts = [parameter.description for parameter in parameters]
    for offer in offers:
        names += [word for part in offer.parts for word in name_words(part.name)]
        names += [*name_words(offer.name), *name_words(offer.description)[:1]]
        texts += [offer.description, *offer.triggers, *offer.examples]
        texts += word_list("gathering") if offer.parts else ()
    forms = {form for name in names for form in (name, name.removesuffix("s"))}
    texts += [other for form in forms for other in (*other_words_for(form), kind_in_chinese(form))]
    said = " ".join([*names, *texts])
    return frozenset(terms_of(f"{said} {said.replace('-', '')}"))


@dataclass(frozen=True)
class Unused:
    """Of one clause."""

    text: str
    skills: Sequence[Sequence[Parameter]]
    """The parameters of all that will run for it."""
    known: frozenset[str]
    settled: Sequence[str] = ()
    """Parts of the text that are dealt with elsewhere."""

    @cached_property
    def provisos(self) -> list[Span]:
        """When, or how much of it. These count even among words that the skill knows."""
        found = provisos_in(self._rest.replace(_NUMBER, "0"))
        return [span for span in found if not self._is_own(self._rest[slice(*span)])]

    @cached_property
    def words(self) -> list[Span]:
        rest = self._rest
        rest = blanked(rest, [*self.provisos, *(m.span() for m in _DESCRIBING.finditer(rest))])
        return [span for word in _WORD.finditer(rest) for span in self._foreign(word)]

    @cached_property
    def objects(self) -> list[Span]:
        """The words that follow a verb of the skill. Without one, any of them may be the verb."""
        own = (word for word in _WORD.finditer(self._rest) if self._has_own_term(word[0]))
        # What follows "tell the customer" is the news.
        if not (verb := next(own, None)) or notice_in(self.text):
            return []
        return [span for span in self.words if span[0] >= verb.end() or HAN.match(verb[0])]

    @property
    def has_number(self) -> bool:
        return _NUMBER in self._rest

    def names_a_party(self, noun: str) -> bool:
        """As "Bob's", "to my landlord", "the savings account" and 张三的 do."""
        rest = self._rest
        owned = re.compile(rf"的| {phrase(noun)}|{kind_in_chinese(noun) or '(?!)'}", re.IGNORECASE)
        parties = (
            start
            for start, end in self.words
            if re.search(r"['’]s$", rest[start:end])
            or owned.match(rest, end)
            or _NAME_IN_CHINESE.match(rest, start)
            or (rest[start].isupper() and rest[start:end].istitle() and rest[:start].strip())
            or _BEFORE_A_PARTY.search(rest, max(0, start - 16), start)
        )
        # What follows "tell the customer" is the news.
        first = next(parties, None)
        return first is not None and not notice_in(self.text[:first])

    def doubts(self, number: Mention) -> bool:
        """Whether it belongs to other words, as in "invoice 4471", "10%" and "in 3 days"."""
        if number.certainty > Certainty.BARE:
            return False
        before = (self._rest[end : number.start] for _, end in self.objects if end <= number.start)
        is_label = any(re.fullmatch(r" ?(?:#|no\.? ?|number |号)?", gap) for gap in before)
        is_label |= self._rest.endswith("#", 0, number.start)
        is_label |= self._rest.startswith("号", number.end)
        return is_label or any(start <= number.start < end for start, end in self.provisos)

    def despite(self, answered: Sequence[Parameter]) -> list[str]:
        """What is still unused once the caller has given these, which the words may stand for."""
        kinds = {parameter.kind for parameter in answered}
        if "date" in kinds or any(parameter.is_prose for parameter in answered):
            return []
        provisos = [
            span
            for span in self.provisos
            if "number" not in kinds or is_of_time(self._rest[slice(*span)].replace(_NUMBER, "0"))
        ]
        return self._quoted(provisos if kinds - {"choice"} else [*provisos, *self.objects])

    def _quoted(self, spans: Iterable[Span]) -> list[str]:
        """In the request's own words, with neighbours joined."""
        joined: list[Span] = []
        for start, end in sorted(spans):
            if joined and re.fullmatch(r"[a-z ]{0,8}|\w", self._rest[joined[-1][1] : start]):
                joined[-1] = joined[-1][0], max(end, joined[-1][1])
            else:
                joined.append((start, end))
        return [self.text[start:end].strip() for start, end in joined]

    @cached_property
    def _rest(self) -> str:
        rest = without_idioms(self.text)
        spans = [found.span() for form in (QUOTED, _REASON) for found in form.finditer(rest)]
        spans += [(at, at + len(p)) for p in self.settled if (at := self.text.find(p)) >= 0]
        for parameters in self.skills:
            reading, by_name = read(parameters, self.text), {p.name: p for p in parameters}
            spans += [each.span for each in reading.excluded] + superseded(parameters, self.text)
            for mention in reading.spans:
                mark = _mark_of(by_name[mention.parameter])
                rest = blanked(rest, [(mention.start, mention.end)], mark)
        return blanked(rest, spans, _VALUE)

    def _is_own(self, proviso: str) -> bool:
        """A skill may be made for it, as one that "renews a loan for two weeks" is."""
        terms = [term for term in terms_of(proviso) if len(term) > 1 or HAN.fullmatch(proviso[1:])]
        terms += ["percent"] * ("%" in proviso)
        return bool(terms) and self.known.issuperset(terms)

    def _has_own_term(self, word: str) -> bool:
        terms = (term for term in terms_of(word) if term not in FUNCTION_WORDS)
        return any(term in self.known and term not in _harmless() for term in terms)

    def _foreign(self, word: re.Match[str]) -> Iterator[Span]:
        text = word[0]
        if not HAN.match(text):
            terms = terms_of(re.sub(r"['’]\w+$", "", text))
            if any(term not in self.known and term not in _harmless() for term in terms):
                yield word.span()
            return
        sizes = range(1, _LONGEST_IN_CHINESE + 1)
        parts = ((at, at + size) for at in range(len(text)) for size in sizes)
        covered = [
            (at, end)
            for at, end in parts
            if end <= len(text) and any(text[at:end] in each for each in (self.known, _harmless()))
        ]
        # One character alone is more often half of a verb than a word.
        for run in re.finditer(r"\S+", blanked(text, covered)):
            if run[0][1:] or _NAME_IN_CHINESE.match(text, run.start()):
                yield word.start() + run.start(), word.start() + run.end()


def _mark_of(parameter: Parameter) -> str:
    # An identifier settles which thing is meant, where "the staging gateway" may be another.
    if parameter.kind == "choice":
        return _VALUE
    if parameter.is_code or parameter.is_subject or parameter.kind == "pattern":
        return _THING
    return _NUMBER if parameter.kind == "number" else _VALUE


@cache
def _harmless() -> frozenset[str]:
    return FUNCTION_WORDS.union(map(stem, word_list("urging")))
