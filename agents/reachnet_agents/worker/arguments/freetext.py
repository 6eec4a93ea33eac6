"""Finds free text that is not in quotation marks, by the words that lead up to it."""

import re
from collections.abc import Sequence

from reachnet.text.chat import is_courtesy
from reachnet.text.patterns import kept_regex, lazy_regex
from reachnet.text.phrases import END, START, any_phrase, blanked, half_width, without_filler
from reachnet.text.places import place_in
from reachnet_agents.worker.arguments.mentions import Certainty, Mention, labels, may_be_labelled
from reachnet_agents.worker.arguments.parameters import Parameter

_SAYING = (
    rf":(?!//|(?<=\d:)\d)|{START}(?:saying|that says|to say"
    # In "pass that on to them" and "refund that one for me", it only points.
    rf"|that(?! (?:on|back|along|to|for|with|one|now|too|as){END})(?= \w+ \w)){END}:?"
    r"|说(?!明|一[声下]):?"
)
_ABOUT = rf"{START}(?:about|regarding|because|mentioning|containing|matching){END}|关于"
_SEEKING = rf"{START}(?:for|on){END}|搜索|查找"
_PREPOSITION = (
    rf"(?<!want )(?<!need )(?<!like )(?<!have )(?<!how ){START}(?:to|in|for|at|from|of)"
    r"(?= (?!(?:the|an?|my|our|this|that) ))|[改换设][成为]|给(?!我)"
)
_AFTER_A_NAME = lazy_regex(
    rf"[,;?!。]| (?:with|in|on|at|for|to|from|please|today|tomorrow|now|right now|this|next){END}"
)
_TRAILING = lazy_regex(
    rf"(?:[\s,;.。、]|{START}(?:with|and|an?|the|at|as|in|on|to|for|from|of|is|please){END})+$",
    re.IGNORECASE,
)
_ANNOUNCING = lazy_regex(r"\b(?:an?|one) (?:\w+ )?(?:request|favou?r|thing)$", re.IGNORECASE)
_MAX_NAME_WORDS = 4
_TAKEN = "\0"


def free_text(
    wanted: Sequence[Parameter], among: Sequence[Parameter], text: str, taken: Sequence[Mention]
) -> list[Mention]:
    """Values for `wanted`. They may swallow unlabelled mentions, but end at a labelled one."""
    plain = half_width(text)
    firm = [m for m in taken if m.certainty >= Certainty.LABELLED or _stands_apart(m, plain)]
    found = [mention for p in wanted if p.is_place for mention in _place(p, text, taken)]
    wanted, taken = [p for p in wanted if not p.is_place], [*taken, *found]
    firm += found
    leads = {p.name: lead for p in wanted if (lead := _label_in(p, among, plain, firm))}
    for kind in (True, False):
        rest = [p for p in wanted if p.is_prose == kind and p.name not in leads]
        rest = [p for p in rest if p.required] or [p for p in rest if p.is_optional_body] or rest
        if len(rest) == 1:
            masked = blanked(plain, [(m.start, m.end) for m in taken] + [*leads.values()], _TAKEN)
            # Words inside another free text lead up to nothing.
            masked = masked[: min((start for start, _ in leads.values()), default=len(masked))]
            if lead := _unlabelled_lead(rest[0], masked):
                leads[rest[0].name] = lead
    for parameter in (parameter for parameter in wanted if parameter.name in leads):
        stops = [m.start for m in (firm if parameter.is_prose else taken)]
        stops += [start for start, _ in leads.values()]
        start = leads[parameter.name][1]
        end = min((stop for stop in stops if stop >= start), default=len(text))
        found += _mention(parameter, among, text, start, end)
    return found


def _place(parameter: Parameter, text: str, taken: Sequence[Mention]) -> list[Mention]:
    # The "East" of "5 East Road" and its house number belong to the address.
    codes = [m for m in taken if m.certainty > Certainty.BARE and re.search(r"\d", str(m.value))]
    span = place_in(blanked(half_width(text), [(m.start, m.end) for m in codes], _TAKEN))
    if not span:
        return []
    # In "to my office, 200 Bay Street", the first words only say whose it is.
    whose = re.match(r"(?:my|our|his|her|their|the)(?: [a-z'’]+){1,3}, *", text[span[0] : span[1]])
    start, end = span[0] + (whose.end() if whose else 0), span[1]
    value = parameter.accepted(text[start:end])
    return [Mention(parameter.name, start, end, value, Certainty.QUOTED)]


def _stands_apart(mention: Mention, text: str) -> bool:
    return text[: mention.start].rstrip().endswith(",") and not without_filler(text[mention.end :])


def _label_in(
    parameter: Parameter, among: Sequence[Parameter], text: str, firm: Sequence[Mention]
) -> tuple[int, int] | None:
    if not may_be_labelled(parameter, text):
        return None
    label = labels(parameter, among)
    # A bare "message" may be a verb, as in "message the customer".
    pattern = (
        rf"{label}\s*(?::|is{END}|[是为]:?)|(?<=with ){label}|(?<=with the ){label}|(?<=, ){label}"
        rf"|(?<=and ){label}|(?=titled|called|named|because|[^\x00-\x7f]{{2}}){label}"
    )
    if not parameter.is_prose:
        pattern += rf"|(?<=\s){any_phrase([parameter.name])}"
    masked = blanked(text, [(m.start, m.end) for m in firm], _TAKEN)
    spans = [found.span() for found in kept_regex(pattern, re.IGNORECASE).finditer(masked)]
    return next((span for span in spans if re.match(r"\s*[^\s\0:]", masked[span[1] :])), None)


def _unlabelled_lead(parameter: Parameter, text: str) -> tuple[int, int] | None:
    patterns = [_SAYING] if parameter.is_prose else []
    if parameter.required:
        patterns += [_ABOUT] if parameter.is_prose else [_PREPOSITION, _SAYING]
        patterns += [_SEEKING] if parameter.is_search else []
    for pattern in patterns:
        for found in re.finditer(pattern, text, re.IGNORECASE):
            following = text[found.end() :]
            # In "of ticket T-12", the word only labels a value that is taken.
            is_label = not parameter.is_prose and re.match(r" [a-z]+ #?\0", following)
            is_opening = found[0] == ":" and _only_greets(text[: found.start()])
            if not (is_label or is_opening) and without_filler(following[:200]):
                return found.span()
    return None


def _only_greets(text: str) -> bool:
    """As "Hi team, quick one" does, so that the request itself follows its colon."""
    return all(is_courtesy(part) or _ANNOUNCING.search(part) for part in text.split(","))


def _mention(
    parameter: Parameter, among: Sequence[Parameter], text: str, start: int, end: int
) -> list[Mention]:
    plain = half_width(text)
    if end < len(text):
        others = "|".join(labels(other, among) for other in among)
        label = re.search(
            rf"(?:{others})\s*(?:is|of|[是为:])?\s*$", plain[start:end], re.IGNORECASE
        )
        end = start + label.start() if label else end
    if not parameter.is_prose:
        end = start + len(_AFTER_A_NAME.split(plain[start:end], 1)[0])
    if end < len(text) and (trailing := _TRAILING.search(plain[start:end][-64:])):
        end -= len(trailing[0])
    value = text[start:end].strip().removesuffix(".").removesuffix("。")
    is_too_long = not parameter.is_prose and len(value.split()) > _MAX_NAME_WORDS
    if is_too_long or not without_filler(value):
        return []
    return [Mention(parameter.name, start, end, parameter.accepted(value), Certainty.QUOTED)]
