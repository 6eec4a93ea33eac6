"""Puts the subject of "What about …?" in the place of its counterpart in the earlier goal."""

import re
from collections.abc import Iterator, Sequence

from reachnet.memory.recalling import vectors_of
from reachnet.text.form import read_form
from reachnet.text.language import HAN
from reachnet.text.question import subject_words, written_words
from reachnet.text.terms import stem

Span = tuple[int, int]

_LONGEST_PHRASE = 3
_MOST_PHRASES = 64
_ALIKE = 0.66
_LEAD = re.compile(r"(?i)(?:(for|in|at|on|with|during) |在|对于?)?(?:(?:the|an?|our|my) )?")
_AFTER_PREPOSITION = re.compile(r"(?i)\b(?:for|in|at|on|with|during|to) (?:the |an? )?$")
_PRONOUN = re.compile(r"(?i)\b(?:its?|they|them|those|that|this)\b|它们?|这[个些]|那些")
_PLURAL_VERBS = {"is": "are", "was": "were", "does": "do", "has": "have"}
_PLURAL = re.compile(r"(?:^| )(?:[a-z-]+[^\Wsui]s|staff|people|children)$")
_BEFORE_SUBJECT = re.compile(
    r"(?i)\b(?P<verb>is|are|was|were|does|do|has|have) (?P<article>(?:the |an? |our |my )?)"
    r"(?P<modifier>(?:(?!(?:i|we|you|they|it|there|in|on|for|at) )\w+ )?)$"
)
# The embedder finds any two bare words somewhat alike, so people are told from things by name.
_PEOPLE = re.compile(
    r"\b(?:(?:new|(?:full|part)[- ]time|permanent|temporary|remote|senior|junior) )?"
    r"(?:staff|people|(?:employee|worker|contractor|intern|manager|hire|freelancer|consultant"
    r"|customer|user|student|director|executive|engineer|member|visitor|vendor|temp|trainee"
    r"|admin|guest|part-timer|parent|father|mother)s?)\b(?! (?:handbook|policy|benefits?|id)\b)"
    r"|(?:正式|全职|兼职|新|外包|试用期)?(?:员工|人员|职员)"
    r"|实习生|承包商|经理|主管|客户|用户|顾问|[合临][同时]工",
    re.IGNORECASE,
)


async def substituted(goal: str, other: str) -> str:
    """With no counterpart, it is added to the goal."""
    name, has_preposition = name_in(other), bool((lead := _LEAD.match(other)) and lead[1])
    if span := await _counterpart(goal, name, has_preposition):
        return _agreeing(goal[: span[0]], goal[slice(*span)], name) + name + goal[span[1] :]
    subject = read_form(goal)[0].rstrip("?.!？。！")
    if HAN.search(subject) or subject not in goal:
        return f"{name}: {goal}"
    return goal.replace(subject, f"{subject} {other if has_preposition else f'for {other}'}", 1)


def _agreeing(before: str, old: str, new: str) -> str:
    """What stands before a subject, in the number of the one that takes its place."""
    found = _BEFORE_SUBJECT.search(before)
    if not found or _is_plural(old) == _is_plural(new) or _PEOPLE.search(found["modifier"]):
        return before
    verbs = _PLURAL_VERBS if _is_plural(new) else {v: k for k, v in _PLURAL_VERBS.items()}
    if not (verb := verbs.get(found["verb"].lower())):
        return before
    verb = verb.capitalize() if found["verb"].istitle() else verb
    article = "" if found["article"] in ("a ", "an ") else found["article"]
    return f"{before[: found.start()]}{verb} {article}{found['modifier']}"


def _is_plural(name: str) -> bool:
    return bool(_PLURAL.search(name))


def name_in(other: str) -> str:
    return _LEAD.sub("", other, count=1)


def with_antecedent(question: str, goal: str) -> str:
    """With "it" spelled out as the longest name of a thing in the earlier goal."""
    names = (goal[start:end] for start, end in _phrases(goal))
    name = max((each for each in names if not _PEOPLE.search(each)), key=len, default="")
    return _PRONOUN.sub(lambda pronoun: name or pronoun[0], question, count=1)


async def _counterpart(goal: str, name: str, has_preposition: bool) -> Span | None:
    """Other people for people. For a thing, what ends in the same word or is nearest in meaning."""
    if any(people.end() == len(name) for people in _PEOPLE.finditer(name)):
        return people.span() if (people := _PEOPLE.search(goal)) else None
    spans = [
        (start, end)
        for start, end in _phrases(goal)
        if not _PEOPLE.search(goal[start:end])
        and (not has_preposition or _AFTER_PREPOSITION.search(goal[:start]))
    ][:_MOST_PHRASES]
    return _with_same_head(goal, spans, name) or await _nearest(goal, spans, name)


def _phrases(goal: str) -> Iterator[Span]:
    """Each short run of the words that name the goal's subject."""
    subjects = set(subject_words(read_form(goal)[0]))
    run: list[Span] = []
    end = 0
    for word in written_words(goal):
        start = goal.find(word, end)
        if word.casefold() not in subjects or goal[end:start].strip(" -"):
            run = []
        end = start + len(word)
        if word.casefold() in subjects:
            run = [*run[1 - _LONGEST_PHRASE :], (start, end)]
            yield from ((first, end) for first, _ in run)


def _with_same_head(goal: str, spans: Sequence[Span], name: str) -> Span | None:
    """As "annual leave" is to "sick leave", and 年假 to 病假."""
    if HAN.match(name[-1:]):
        # By characters, since "多少天年假" is not cut into words where a reader would cut it.
        ends = (end for _, end in spans if end > 1 and goal[end - 1] == name[-1])
        return next(((end - 2, end) for end in ends), None)
    words = [stem(word.casefold()) for word in written_words(name)]
    alike = [
        span
        for span in spans
        if len(own := written_words(goal[slice(*span)])) <= len(words) > 1
        and stem(own[-1].casefold()) == words[-1]
    ]
    return max(alike, key=lambda span: span[1] - span[0], default=None)


async def _nearest(goal: str, spans: Sequence[Span], name: str) -> Span | None:
    vectors = await vectors_of([name, *(goal[start:end] for start, end in spans)]) if spans else []
    scored = [(float(v @ vectors[0]), span) for v, span in zip(vectors[1:], spans, strict=False)]
    likeness, span = max(scored, default=(0.0, None))
    return span if likeness >= _ALIKE else None
