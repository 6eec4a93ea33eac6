"""A question is no evidence. What it asks is borne out only by a yes, and its denial by a no."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from reachnet.text.patterns import lazy_regex
from reachnet.text.sentences import is_marked_question
from reachnet_agents.qa.support.findings import SourceSpan, Support
from reachnet_agents.qa.support.lead_ins import is_negative
from reachnet_agents.qa.support.statements import Statement
from reachnet_agents.qa.support.tokens import positions

_MARK = r"(?:【.】|\w{1,8} ?\d{0,3} ?: ?|[QA]\d{0,3}\. )"
_QUESTION_MARK = lazy_regex(_MARK)
_ANSWER = lazy_regex(
    rf"(?i){_MARK}?(?:(?:unfortunately|sorry|sadly|很?抱歉),? ?)?"
    r"(?:(?P<no>no|never|(?:\w+ ){0,2}(?:\w*not|\w+n't)(?: yet| currently| at \w+(?: \w+)?)?"
    r"|(?:暂时?|目前)?[不没]\w{0,3}|否)"
    r"|yes|of course|是的?|对|可以|能|会|有|需要|支持|允许|当然\w{0,2})(?:[,.;!。]| -|$)"
)
_FOR_NOW = lazy_regex(r"(?i) (?:yet|currently)\b|(?:暂时?|目前)(?=[不没无])")
_WHETHER = lazy_regex(r"是否|(?<=[能可])否|(\w)[不没](?=\1)|吗")
_PERSONS = lazy_regex(r"(?i)\b(?:employees?|staff|users?)\b|员工|用户|[我你您]们?")
_LEAVE = lazy_regex(r"(?i)\b(?:allowed|permitted|able)\b|允许")
_EXCEPTION = lazy_regex(r"(?i)\b(?:but|except|unless|only|however|until|if)\b|但|除|[只仅]|不过")
_ON_ITS_POINT = 0.6


@dataclass(frozen=True)
class _Exchange:
    question: Statement
    """Without what only makes it a question."""
    is_no: bool
    is_for_now: bool
    rest: str
    """What the answer goes on to say."""
    span: SourceSpan


def by_the_answer(
    claim: Statement, statements: Sequence[Statement], headings: Sequence[Sequence[str]]
) -> Support | None:
    """The verdict, if the claim takes a side on a question that its evidence answers yes or no."""
    if claim.text.endswith("?") or not (exchanges := list(_exchanges(statements, headings))):
        return None
    exchange = max(exchanges, key=lambda each: _likeness(claim, each.question))
    if _likeness(claim, exchange.question) < _ON_ITS_POINT:
        return None
    if exchange.is_no == is_negative(claim):
        is_settled = exchange.is_no and not _EXCEPTION.search(exchange.rest)
        plain = Statement(_FOR_NOW.sub("", claim.text)) if exchange.is_for_now else claim
        if is_settled and _only_denies(plain, exchange.question):
            return Support("supported", 1, True, "Its evidence answers no to this.", exchange.span)
        return None
    # "No, but managers may" bears out a claim that adds the managers.
    added = set(_words(claim)).difference(_words(exchange.question))
    if added.intersection(_words(Statement(exchange.rest))):
        return None
    reason = f"Its evidence asks this, and answers {'no' if exchange.is_no else 'yes'}."
    return Support("contradicted", 0, False, reason, exchange.span)


def _exchanges(
    statements: Sequence[Statement], headings: Sequence[Sequence[str]]
) -> Iterator[_Exchange]:
    for first, second in pairwise([*_with_headings(statements, headings), Statement("")]):
        asked, mark, rest = first.text.partition("?")
        answer = rest.strip() or (second.text if second.evidence == first.evidence else "")
        if not (mark or is_marked_question(asked)) or not (verdict := _ANSWER.match(answer)):
            continue
        bare = _QUESTION_MARK.sub("", asked, count=1) if is_marked_question(asked) else asked
        question = Statement(_WHETHER.sub("", bare))
        # A "no" to "Is it not allowed?" may mean either.
        if not is_negative(question):
            words = first.original if rest else f"{first.original} {second.original}"
            span = SourceSpan(first.evidence, words)
            is_no, is_for_now = bool(verdict["no"]), bool(_FOR_NOW.search(verdict[0]))
            yield _Exchange(question, is_no, is_for_now, answer[verdict.end() :], span)


def _with_headings(
    statements: Sequence[Statement], headings: Sequence[Sequence[str]]
) -> Iterator[Statement]:
    """Each evidence text after its own heading, which may be the question."""
    place = -1
    for each in statements:
        if each.evidence != place:
            place = each.evidence
            for trail in headings[place : place + 1]:
                yield from (Statement(heading, place) for heading in trail[-1:])
        yield each


def _likeness(claim: Statement, question: Statement) -> float:
    bare = (Statement(_LEAVE.sub(" ", each.text)) for each in (claim, question))
    said, asked = (set(_words(each)) for each in bare)
    return len(said & asked) / max(len(said | asked), 1)


def _only_denies(claim: Statement, question: Statement) -> bool:
    """A "no" to "Must I come?" does not say that I must not."""
    mine, theirs = (positions(each.tokens, "modality") for each in (claim, question))
    is_alike = mine == theirs <= {"possible", "certain"} and _words(claim) == _words(question)
    return is_alike and _negations(claim) == _negations(question) + 1


def _negations(statement: Statement) -> int:
    return sum(bool(positions([token], "negation")) for token in statement.tokens)


def _words(statement: Statement) -> list[str]:
    """Without those that differ between a question and its answer, such as "I" and "can"."""
    return [
        token.key
        for token in Statement(_PERSONS.sub(" ", statement.text)).tokens
        if token.is_content or token.stances
        if not any(matter in ("negation", "modality") for matter, _ in token.stances)
    ]
