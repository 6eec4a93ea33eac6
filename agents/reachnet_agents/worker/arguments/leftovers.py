"""Finds the conditions that no parameter took, so that none is dropped in silence.

Only what is plainly a condition counts, since each one costs the caller a question.
"""

import re
from collections.abc import Iterator, Sequence

from reachnet.skills.placeholders import as_text
from reachnet.text.language import HAN
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, QUOTED, START, blanked, half_width, without_filler
from reachnet_agents.worker.arguments.exclusions import ASIDE, EXCEPT
from reachnet_agents.worker.arguments.mentions import Mention
from reachnet_agents.worker.arguments.parameters import Parameter
from reachnet_agents.worker.arguments.qualifiers import Topic, qualifiers
from reachnet_agents.worker.arguments.reading import read
from reachnet_agents.worker.arguments.shapes import EMAIL

Span = tuple[int, int]

_HAN = r"[\u3400-\u9fff]"
_FIGURE = r"(?:\d(?:[\d,.]{0,20}\d)?[k千万]?|[一二两三四五六七八九十百千万]{1,8})"
_CURRENCY = rf"(?:元|块钱?|美元|(?:yuan|rmb|cny|usd|eur|dollars?|euros?|pounds?){END})"
_MONEY = rf"(?:(?:[$¥￥€£]|(?:rmb|cny|usd) ?){_FIGURE}|{_FIGURE} ?{_CURRENCY})"
# With another unit, as in "over 2 weeks", it is more often a complaint than a condition.
_SUM = rf"(?:{_MONEY}|{_FIGURE}(?=\s*$|[,.;](?!\d)|[的。]| (?:in|for|from|and|to){END}))"
_AMOUNT = lazy_regex(
    rf"(?:{START}(?:over|above|under|below|exceeding|at (?:least|most)|up to"
    r"|(?:more|less|greater|larger|bigger|smaller|higher|lower) than)|[<>≤≥]=?"
    rf"|不?(?:超过|[大小高低多少]于)(?:等于)?|至少|不[足到满]) ?{_SUM}"
    rf"|(?:{_MONEY}|{_FIGURE}) ?(?:及?以[上下内]|(?:or|and) (?:more|less|above|over|under){END})"
    rf"|(?:between )?(?:{_MONEY}|{_FIGURE}) ?(?:and|to|[-到至]) ?{_MONEY}",
    re.IGNORECASE,
)
_LEFT_OUT = lazy_regex(
    rf"(?:{EXCEPT}|{START}outside(?= (?:of )?(?-i:[A-Z])))(?:[^,.;!?。的\0]{{2,40}})"
    rf"|{_HAN}{{2,4}}(?:{ASIDE})",
    re.IGNORECASE,
)
_SENT_TO = lazy_regex(rf"(?:{START}(?:to|b?cc|copy)|[给到至送])[ :]*$", re.IGNORECASE)
_AND = r"(?:,? (?:and|or|&) )"
_NAME = r"(?-i:[A-Z][a-z]+(?: [A-Z][a-z]+){0,2})"
_OBJECT = rf" (?:it|me|us|them|the|an?|this|that|my){END}"
_HAN_AND = r"(?:以及|[、和与及或跟])"


def leftovers(
    skills: Sequence[Sequence[Parameter]], request: str, topic: Topic | None = None
) -> list[str]:
    """`skills` are the parameters of all that will run."""
    plain = half_width(request)
    taken = [found.span() for found in QUOTED.finditer(plain)]
    choices: list[tuple[Parameter, Mention]] = []
    has_subject = has_open_text = False
    for parameters in skills:
        reading, by_name = read(parameters, request), {p.name: p for p in parameters}
        # The words that are left may be what it will ask for.
        lacking = (p for p in parameters if p.required and p.name not in reading.values)
        has_open_text |= any(parameter.kind == "text" for parameter in lacking)
        taken += [each.marker for each in reading.excluded]
        for mention in [*reading.spans, *(m for each in reading.excluded for m in each.mentions)]:
            parameter = by_name[mention.parameter]
            taken.append((mention.start, mention.end))
            has_subject |= parameter.is_code or parameter.kind == "pattern"
            choices += [(parameter, mention)] if parameter.kind == "choice" else []
    rest = blanked(plain, taken, "\0")
    spans = [span for parameter, mention in choices for span in _beside(parameter, mention, rest)]
    for found in EMAIL.finditer(rest):
        if not has_subject or _SENT_TO.search(rest, max(0, found.start() - 12), found.start()):
            spans.append(found.span())
    # Of one named order, "over 500 yuan" is a description, and selects nothing.
    if not has_subject:
        spans += [found.span() for form in (_AMOUNT, _LEFT_OUT) for found in form.finditer(rest)]
    if topic and not (has_subject or has_open_text):
        spans += qualifiers(topic, blanked(rest, spans, "\0"))
    texts = dict.fromkeys(request[start:end].strip() for start, end in sorted(spans))
    return [text for text in texts if not any(text != other and text in other for other in texts)]


def _beside(parameter: Parameter, known: Mention, rest: str) -> Iterator[Span]:
    """What is listed with a choice, and is none: the second of "East China and West China"."""
    names = [re.split(r"[\s_-]+", as_text(choice)) for choice in parameter.choices]
    endings = "|".join(re.escape(words[-1]) for words in names if words[1:]) or "(?!)"
    alike = rf"{START}[a-z]+ (?:{endings}){END}"
    after, before = [rf"(?:{_AND}|, )({alike})"], [rf"({alike})(?:{_AND}|, )$"]
    if parameter.is_list:
        after += [
            rf"{_AND}({_NAME}){END}(?!{_OBJECT}|-)",
            rf"{_AND}([a-z]+)(?=\s*$|[,.;])",
            rf"(?:地?区)?{_HAN_AND}({_HAN}{{2,4}}?(?=[的、和与及,。\0]|地?区|$)|{_HAN}{{2}})",
        ]
        before += [rf"(?<= )({_NAME}){_AND}$", rf"({_HAN}{{2}})(?:地?区)?{_HAN_AND}$"]
    head = max(0, known.start - 48)
    for found in (
        _first(re.compile(form, re.IGNORECASE).match(rest, known.end) for form in after),
        _first(re.compile(form, re.IGNORECASE).search(rest, head, known.start) for form in before),
    ):
        if found and _is_value(found[1]):
            yield found.span(1)


def _first(matches: Iterator[re.Match[str] | None]) -> re.Match[str] | None:
    return next(filter(None, matches), None)


def _is_value(item: str) -> bool:
    """As opposed to "the region" or "thanks"."""
    if HAN.match(item):
        return bool(without_filler(item))
    return without_filler(item) == item and not item.lower().startswith(("then", "all ", "other "))
