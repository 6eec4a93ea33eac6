"""Decides which span of a text fills which parameter. What is in doubt is left to be asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject, canonical_json
from reachnet.text.numbers import with_plain_numbers
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import blanked, half_width, without_filler
from reachnet_agents.worker.arguments.corrections import superseded
from reachnet_agents.worker.arguments.exclusions import (
    EXCEPT,
    Exclusion,
    exclusions,
    is_met_by_default,
    remaining,
)
from reachnet_agents.worker.arguments.freetext import free_text
from reachnet_agents.worker.arguments.mentions import Certainty, Mention, labels, mentions, value_of
from reachnet_agents.worker.arguments.parameters import Parameter

# Chinese puts a measure word after a number: 12 人, 3 件.
_COUNTER = lazy_regex(r"(?<=\d)\s*(?:个?(?:人|小时|月)|分钟|[位名个件张台份间次天晚元箱])")


@dataclass(frozen=True)
class Reading:
    values: JsonObject
    doubts: dict[str, list[JsonValue]]
    """The candidates of each parameter that the text speaks of and does not settle."""
    spans: list[Mention]
    excluded: list[Exclusion]

    @property
    def covered(self) -> list[tuple[int, int]]:
        """The parts of the text that were understood."""
        return [(m.start, m.end) for m in self.spans] + [each.span for each in self.excluded]


def read(parameters: Sequence[Parameter], text: str) -> Reading:
    text = blanked(text, superseded(parameters, text))
    kept = _surest(mentions(parameters, text), parameters)
    named = {mention.parameter for mention in kept}
    wanted = [p for p in parameters if p.kind == "text" and p.name not in named]
    kept = _surest(kept + free_text(wanted, parameters, text, kept), parameters)
    excluded = exclusions(parameters, text, kept)
    left_out = [mention for each in excluded for mention in each.mentions]
    kept = [mention for mention in kept if not any(map(mention.overlaps, left_out))]
    values: JsonObject = {}
    doubts: dict[str, list[JsonValue]] = {}
    for parameter in parameters:
        own = [mention for mention in kept if mention.parameter == parameter.name]
        against = [each for each in excluded if each.parameter is parameter]
        if not own and (not against or is_met_by_default(against)):
            continue
        candidates = distinct([m.value for m in own if _is_plain(m, parameter)])
        if against:
            rest = distinct(remaining(against, own, half_width(text)))
            candidates = [rest] if parameter.is_list and rest else rest
        contested = any(_is_contested(mention, kept) for mention in own)
        refused = any(mention.value is None for mention in own)
        if (
            contested
            or refused
            or not candidates
            or (value := _only(parameter, candidates)) is None
        ):
            doubts[parameter.name] = candidates
        else:
            values[parameter.name] = value
    return Reading(values, doubts, kept, excluded)


def read_answer(parameter: Parameter, open_ones: Sequence[Parameter], answer: str) -> JsonObject:
    """The answer's value for `parameter`, and for any other open one that it plainly gives."""
    if parameter.is_list and parameter.kind == "text" and not answer.lstrip().startswith("["):
        items: list[JsonValue] = [i.strip() for i in re.split("[,，、]", answer) if i.strip()]
        listed = parameter.accepted(items) if items else None
        return {} if listed is None else {parameter.name: listed}
    if parameter.kind == "number" and not re.search(r"\d", answer):
        # Only an answer that is nothing but a count: "the same one" and 一样 hold none.
        in_digits = with_plain_numbers(answer)
        answer = in_digits if holds_only_values([parameter], in_digits) else answer
    own = read([parameter], answer)
    is_assigned = any(mention.certainty == Certainty.ASSIGNED for mention in own.spans)
    if not is_assigned and (whole := value_of(parameter, answer)) is not None:
        return {parameter.name: whole}
    rest = blanked(answer, own.covered)
    others = [other for other in open_ones if other.is_distinctive and other is not parameter]
    return read(others, rest).values | own.values


def holds_only_values(parameters: Sequence[Parameter], text: str) -> bool:
    """Whether the text asks for nothing, as "in the east china region" does."""
    spans = read(parameters, text).covered
    rest = half_width(blanked(text, spans + [m.span() for m in _COUNTER.finditer(text) if spans]))
    for parameter in parameters if spans else ():
        rest = re.sub(labels(parameter, ()), " ", rest, flags=re.IGNORECASE)
    return not without_filler(rest)


def distinct(values: Sequence[JsonValue]) -> list[JsonValue]:
    return list({canonical_json(value): value for value in values}.values())


def _is_plain(mention: Mention, parameter: Parameter) -> bool:
    """Unless it is quoted, "anyone except Bo" is no name."""
    is_name = parameter.kind == "text" and not (parameter.is_prose or parameter.is_place)
    is_bare = mention.end - mention.start <= len(str(mention.value)) + 1
    excludes = is_name and is_bare and re.search(EXCEPT, str(mention.value), re.IGNORECASE)
    return mention.value is not None and not excludes


def _only(parameter: Parameter, candidates: list[JsonValue]) -> JsonValue:
    if parameter.is_list:
        items = [item for listed in candidates if isinstance(listed, list) for item in listed]
        return parameter.accepted(items)
    return candidates[0] if len(candidates) == 1 else None


def _surest(found: Sequence[Mention], parameters: Sequence[Parameter]) -> list[Mention]:
    """Where mentions overlap, the surer or longer one stays. Equals both stay, and are a doubt."""
    by_name = {parameter.name: parameter for parameter in parameters}

    def rank(mention: Mention) -> tuple[int, int, bool, bool, bool]:
        is_quoted = mention.certainty == Certainty.QUOTED
        parameter, length = by_name[mention.parameter], mention.end - mention.start
        suits = (is_quoted and parameter.required, is_quoted and parameter.is_prose)
        return mention.certainty, length, *suits, is_quoted and parameter.is_optional_body

    kept: list[Mention] = []
    for mention in sorted(found, key=rank, reverse=True):
        own = [other for other in kept if other.parameter == mention.parameter]
        # "3 days for 2 people": a bare number is no rival of a labelled one.
        is_weak = mention.certainty in (Certainty.BARE, Certainty.QUOTED)
        outranked = any(
            other.certainty > mention.certainty
            and (is_weak or other.certainty == Certainty.ASSIGNED)
            for other in own
        )
        covered = any(mention.overlaps(other) and rank(other) > rank(mention) for other in kept)
        if not covered and not (outranked and not by_name[mention.parameter].is_list):
            kept.append(mention)
    return sorted(_conceded(kept), key=lambda mention: mention.start)


def _conceded(kept: list[Mention]) -> list[Mention]:
    """In "20 USD to EUR", `to` has a labelled span of its own, and so leaves USD to `from`."""
    contested = {id(m) for m in kept if _is_contested(m, kept)}
    settled = {
        m.parameter for m in kept if m.certainty >= Certainty.LABELLED and id(m) not in contested
    }
    return [m for m in kept if not (id(m) in contested and m.parameter in settled)]


def _is_contested(mention: Mention, kept: Sequence[Mention]) -> bool:
    return any(mention.overlaps(other) and other.parameter != mention.parameter for other in kept)
