"""Reads "check orders A and B" as one request for each order."""

import re
from collections.abc import Sequence
from itertools import pairwise

from reachnet.contracts.base import canonical_json
from reachnet.text.patterns import lazy_regex
from reachnet.text.phrases import END, START, blanked, half_width
from reachnet_agents.worker.arguments.mentions import Mention
from reachnet_agents.worker.arguments.parameters import Parameter
from reachnet_agents.worker.arguments.reading import Reading, holds_only_values, read

_AND = lazy_regex(rf"{START}and{END}|[,;&、和与及]", re.IGNORECASE)
_OR = lazy_regex(rf"{START}or{END}|或|还是", re.IGNORECASE)
_BETWEEN = lazy_regex(rf"{START}between{END}|之间", re.IGNORECASE)


def one_for_each(parameters: Sequence[Parameter], text: str) -> list[str]:
    """The text once for each thing that it lists where the skill takes one, without the others."""
    reading = read(parameters, text)
    listed = [p for p in parameters if _identifies(p) and len(reading.doubts.get(p.name, [])) > 1]
    if len(listed) != 1 or _BETWEEN.search(text):
        return [text]
    if any(each.parameter is listed[0] for each in reading.excluded):
        return [text]
    items = [mention for mention in reading.spans if mention.parameter == listed[0].name]
    joints = [_joint(parameters, text, *pair) for pair in pairwise(items)]
    cuts = [joint for joint in joints if joint is not None]
    if len(cuts) < len(joints) or any(item.value is None for item in items):
        return [text]
    parts = (range(start, end) for start, end in pairwise([0, *cuts, len(text)]))
    texts = [_narrowed(text, reading, part) for part in parts]
    # An item that is listed twice is meant once.
    return list({canonical_json(read(parameters, each).values): each for each in texts}.values())


def mentions_identifier(parameters: Sequence[Parameter], text: str) -> bool:
    names = {parameter.name for parameter in parameters if _identifies(parameter)}
    return any(mention.parameter in names for mention in read(parameters, text).spans)


def _identifies(parameter: Parameter) -> bool:
    has_look = parameter.is_code or parameter.kind in ("pattern", "email")
    return parameter.is_subject or (has_look and not parameter.is_list)


def _joint(
    parameters: Sequence[Parameter], text: str, first: Mention, second: Mention
) -> int | None:
    """Where one item ends and the next begins. In "A or B" and "A into B", none does."""
    gap = half_width(text[first.end : second.start])
    joints = list(_AND.finditer(gap))
    is_plain = holds_only_values(parameters, text[first.start : second.end])
    return first.end + joints[-1].start() if joints and is_plain and not _OR.search(gap) else None


def _narrowed(text: str, reading: Reading, part: range) -> str:
    """A value in this part hides its rivals in the others, as in "A in east and B in south"."""
    own = {mention.parameter for mention in reading.spans if mention.start in part}
    rivalled = own & reading.doubts.keys()
    others = (m for m in reading.spans if m.parameter in rivalled and m.start not in part)
    return blanked(text, [(mention.start, mention.end) for mention in others])
