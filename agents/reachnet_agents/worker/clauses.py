"""Splits a request into its clauses, and tells which of them forbid something."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from reachnet.text.chat import is_chat, is_courtesy, signature_in, without_idioms
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, QUOTED, START, any_phrase, blanked, half_width
from reachnet_agents.worker.arguments.shapes import dates, periods_in

_THEN = (
    rf"{START}(?:then|after that|afterwards?){END}"
    r"|然后|接着|随后|之后|(?<![最以前售])后(?=再|通知|告)|再(?![次见])"
)
_AND = (
    r"(?<=[\s,])(?:and|but|also|plus|&)(?=\s)"
    r"|并且|(?<![合吞兼])并(?![行购]|发(?![到给送至往]|邮件))|同时|(?<![能以])顺便|以及|但是?|不过"
)
_PAUSE = r"[;!?。\n]|,(?!(?<=\d,)\d{3})|(?<!\bMr)(?<!\bMs)(?<!\bDr)\.(?!(?<=\bNo\.) \d)(?=\s|$)"
_DO_NOT = rf"(?:do not|don['’]?t){END}(?! forget| hesitate)"
_CHINESE_DO_NOT = (
    r"(?:(?<!要)不要|(?<!用)不用|不必|不需要?|无需|无须|不许|不准|请勿|切勿|禁止)(?!忘)"
)
_FORBIDS_NEXT = (
    rf"(?<!\bI )(?<!\bwe )(?<!\byou )(?<!\bthey )(?<!\bthat )(?<!\bwhich ){START}{_DO_NOT}"
    rf"|{START}(?:no need to|(?:without|instead of|rather than) \w+ing){END}|{_CHINESE_DO_NOT}"
    r"|(?<![级类特分区识性个告差派鉴辨判])别(?![忘人的名处])|不(?=通知|告|发送)"
)
_AFTER = rf"{START}after (?:you|checking|looking|verifying|confirming){END}"
_BEFORE = rf"{START}before (?:you|\w+ing){END}"
_JOINT = lazy_regex(
    rf"(?:(?:(?P<then>{_THEN})|(?P<and>{_AND})|{_PAUSE})\s*)+"
    # In "通知客户就不用了", what is forbidden comes first.
    rf"|(?=(?:{_FORBIDS_NEXT})(?!(?:[办做弄管]|处理)?(?:了|\W*$)))|(?={_AFTER}|{_BEFORE})"
    # 不想买了退款 is a remark and a request.
    r"|(?<=不[要买]了)(?=\w\w)|(?<=不想[要买]了)(?=\w\w)",
    re.IGNORECASE,
)
_PUTS_OFF = (
    r"^(?:please |just |let['’]s )?(?:hold (?:off|back)|wait (?:on|with)|no rush (?:on|with))\b"
    r"|\b(?:can|will have to|has to|must) wait$|\bnot (?:just )?yet$"
    r"|(?<=\w\w)(?:先|暂时)(?:等一?[等下]|缓一?[缓下]|放一放|不急|搁置)|^先?暂缓\w"
)
_FORBIDDING = lazy_regex(
    rf"{_FORBIDS_NEXT}|{_PUTS_OFF}|^(?:please |just |[请先也暂时]+)?"
    rf"(?:(?:not?|never|skip|avoid|refrain){END}|[不勿](?!要?忘))"
    rf"|{START}(?:(?:should|must|need)(?: not|n['’]t)|not to|no need"
    rf"|(?:{_DO_NOT}|no longer) (?:want|need)|not (?:needed|necessary|required)){END}"
    rf"|(?:{START}(?:not|never)|n['’]t) (?:ask|request|looking for)"
    r"|(?<!是)不是要|没有?(?:说要|让你|要求)"
    r"|不(?:想|打算|准备)(?![要买]了|再?等)"
    r"|(?:^|[说先就我们户也]|算了)不(?![要买想用对好行去来住见])\w\w?了$",
    re.IGNORECASE,
)
_CONDITION = (
    rf"{START}(?:if|unless|in case|provided|assuming|as long as|only (?:when|after|once)){END}"
    r"|如果|假如|要是|若|除非|的话|前提是"
)
_ONLY_CONDITION = lazy_regex(rf"(?:only )?(?:{_CONDITION})", re.IGNORECASE)
_STATEMENT = lazy_regex(
    r"^(?:(?:it|this|that|they|i|we|[a-z]+-[\d-]+|(?:the|my|our|this|that)(?: \w+){1,3}?)"
    r"(?:['’](?:s|m|ve|re)| (?:(?:is|are|was|were|has|have|did)(?:n['’]t)?|am|had"
    r"|went|came|gave|got|took|put|\w+ed"
    r"|says|seems|shows|keeps|never))"
    rf"{END})|[错坏慢晚久迟丢破]了?$|不[对好行]了?$|有(?:问题|误)$|搬家了$"
    r"|(?:已经|被)\w+了$|^[a-z]+-[\d-]+ ?\w\w+了$"
    r"|^(?:go ahead(?! with)|come on|hurry up|do me a favou?r|be so kind"
    rf"|forget|never mind|scrap){END}",
    re.IGNORECASE,
)
_WISH = lazy_regex(
    rf"{START}(?:need|want|like|should|must|to be|have to|please|request|ask|hop|look)"
    r"|[请帮吧]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Clause:
    start: int
    end: int
    text: str
    is_joined: bool
    """A word such as "and" comes before it, and not punctuation alone."""
    is_later: bool
    """That word is one such as "then"."""
    forbids: bool
    is_signature: bool = False

    @property
    def is_courtesy(self) -> bool:
        return self.is_signature or is_courtesy(self.text)

    @property
    def is_chat(self) -> bool:
        return self.is_signature or is_chat(self.text)

    @property
    def is_condition(self) -> bool:
        return bool(_ONLY_CONDITION.match(without_idioms(self.text, "\0")))

    @property
    def is_statement(self) -> bool:
        return is_statement(self.text)


def is_statement(text: str) -> bool:
    """Whether it tells how things are, as "it came broken" does, and asks for nothing."""
    return bool(_STATEMENT.search(text)) and not _WISH.search(text)


def split(request: str, whole_phrases: Iterable[str] = ()) -> list[Clause]:
    """Quotations, dates and `whole_phrases` are never split."""
    plain = half_width(request)
    spans = [found.span() for found in QUOTED.finditer(plain)]
    spans += [found.span() for found in re.finditer(r"https?://[!-~]*\w|=\s*[{\[].*[}\]]", plain)]
    spans += [
        found.span() for found in re.finditer(any_phrase(whole_phrases), plain, re.IGNORECASE)
    ]
    if re.search(rf"{START}between{END}", plain, re.IGNORECASE):
        spans += [(start, end) for start, end, _ in periods_in(plain)]
    masked = blanked(plain, spans + [(start, end) for start, end, _ in dates(plain)], "\0")
    clauses = []
    start, joined, later = 0, False, False
    for joint in [*_JOINT.finditer(masked), None]:
        end = joint.start() if joint else len(request)
        if text := request[start:end].strip():
            forbids = bool(_FORBIDDING.search(without_idioms(masked[start:end]).strip()))
            first = request.index(text, start)
            signs = text.rstrip(".") == signature_in(request).rstrip(".")
            clauses.append(Clause(first, first + len(text), text, joined, later, forbids, signs))
            joined = later = False
        if joint:
            later = later or bool(joint["then"])
            start, joined = joint.end(), joined or later or bool(joint["and"])
    return _in_order_of_time(clauses, request)


def would_split(phrase: str) -> bool:
    return bool(_JOINT.search(half_width(phrase))) and len(split(phrase)) > 1


def joined_in(clauses: list[Clause]) -> set[Clause]:
    """Those on either side of a word such as "and", which in "go ahead and…" joins nothing."""
    pairs = (pair for pair in pairwise(clauses) if pair[1].is_joined)
    return {clause for pair in pairs for clause in pair if not clause.is_courtesy}


def _in_order_of_time(clauses: list[Clause], request: str) -> list[Clause]:
    """Both "A after you do B" and "Before you do A, B" put B first."""
    ordered = list(clauses)
    for number, (first, second) in enumerate(pairwise(clauses)):
        is_attached = not request[first.end : second.start].strip()
        is_after = is_attached and re.match(_AFTER, second.text, re.IGNORECASE)
        if is_after or (number == 0 and re.match(_BEFORE, first.text, re.IGNORECASE)):
            ordered[number], ordered[number + 1] = ordered[number + 1], ordered[number]
    return ordered


def states_condition(text: str) -> bool:
    return bool(re.search(_CONDITION, without_idioms(QUOTED.sub(" ", text)), re.IGNORECASE))
