"""Lines to the excerpts worth printing: allowed, able to stand alone, and each said once."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from reachnet.text.language import HAN
from reachnet.text.sentences import is_finished, is_signpost, replies
from reachnet.text.wording import count_words
from reachnet_agents.writing.commission import Commission
from reachnet_agents.writing.excerpt import Excerpt, Line, part_of, without_loose_end
from reachnet_agents.writing.headings import source_heading

LONGEST_LABEL = 5
"""In words. So few, with no full stop and no value, are a caption and not a statement."""

_DEBRIS = re.compile(
    r"\{\{[<%]|\{%|\]\(\S|(?<![A-Za-z\d)*])\*\*\w[^*]*\*\*"
    r"|<!--|-->$|</\w+>|^(?::::|!!!|```|#+ |\.\. \S+::)|^\W*$"
)
_VALUE = re.compile(r"\d|: |：")
_NOT_WORDING = re.compile(r"[\s\"'“”‘’，、；：]|[,;:](?!\d)|[.!。！]$")


def select(lines: Iterable[Line], commission: Commission) -> list[Excerpt]:
    """Best first, as the lines came."""
    grouped = _grouped(line for line in lines if line.text.strip())
    allowed = [kept for excerpt in grouped if (kept := _allowed(excerpt, commission))]
    excerpts = _said_once(_joined(allowed))
    sound = [_sound(excerpt, commission) for excerpt in excerpts]
    served = {part_of(excerpt) for excerpt in sound if excerpt}
    selected = []
    for place, (excerpt, kept) in enumerate(zip(excerpts, sound, strict=True)):
        # An answer that reads badly beats none, and beats a lesser one that reads well.
        is_the_answer = not place and not commission.wants_breadth
        if not kept and (is_the_answer or part_of(excerpt) not in served):
            served.add(part_of(excerpt))
            kept = without_loose_end(excerpt)
        if kept:
            selected.append(kept)
    return selected or excerpts[:1]


def wording_of(text: str) -> str:
    """Equal for texts that differ only in case, spacing and punctuation."""
    return _NOT_WORDING.sub("", text.casefold())


def _grouped(lines: Iterable[Line]) -> list[Excerpt]:
    groups: dict[tuple[object, ...], Excerpt] = {}
    for line in lines:
        evidence = line.evidence
        number = evidence.id if evidence.excerpt is None else evidence.excerpt
        groups.setdefault((evidence.source, evidence.hash, number), []).append(line)
    return list(map(_in_reading_order, groups.values()))


def _in_reading_order(lines: Iterable[Line]) -> Excerpt:
    distinct: dict[tuple[int, str], Line] = {}
    for line in lines:
        distinct.setdefault((line.evidence.start, line.text), line)
    return sorted(distinct.values(), key=lambda line: line.evidence.start)


def _allowed(excerpt: Excerpt, commission: Commission) -> list[Line]:
    """Less what is forbidden, and whatever depends on that."""
    if any(map(commission.forbids, excerpt[0].evidence.headings[1:])):
        return []
    kept: list[Line] = []
    gone: Line | None = None
    for line in excerpt:
        if gone and (line.leans_back or line.evidence.depth > gone.evidence.depth):
            continue
        gone = line if commission.forbids(line.text) else None
        if not gone:
            kept.append(line)
        elif line.leads_in or line.asks or line.evidence.kind == "step":
            # Steps with one missing would be renumbered into a procedure that nobody wrote.
            return without_loose_end([each for each in kept if each.is_prose])
    return [] if gone and all(line.asks for line in kept) else kept


def _joined(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """Excerpts that overlap or need one another become one, in the better one's place."""
    joined: list[Excerpt] = []
    for excerpt in excerpts:
        for place, other in enumerate(joined):
            if part_of(other) == part_of(excerpt) and _belong_together(other, excerpt):
                joined[place] = _in_reading_order([*other, *excerpt])
                break
        else:
            joined.append(excerpt)
    return joined


def _belong_together(one: Excerpt, other: Excerpt) -> bool:
    if one[0].origin != other[0].origin:
        return False
    first, second = sorted((one, other), key=lambda excerpt: excerpt[0].evidence.start)
    last, following = first[-1], second[0]
    if following.evidence.start < last.evidence.end:
        return True
    is_announced = last.leads_in and not following.is_prose
    return is_announced or (following.leans_back and following.follows(last))


def _said_once(excerpts: Sequence[Excerpt]) -> list[Excerpt]:
    """Each part's best excerpt has first claim to its words, so that no part is left with none."""
    best_of_part = {part_of(excerpts[place]): place for place in reversed(range(len(excerpts)))}
    firsts = {place for part, place in best_of_part.items() if part}
    said: set[str] = set()
    kept: dict[int, Excerpt] = {}
    for place in sorted(range(len(excerpts)), key=lambda place: place not in firsts):
        if fresh := _unsaid(excerpts[place], said):
            kept[place] = fresh
            said.update(wording_of(line.text) for line in fresh)
    return [kept[place] for place in sorted(kept)]


def _unsaid(excerpt: Excerpt, said: set[str]) -> list[Line]:
    """Less repeated sentences, but for those that a new line depends on."""
    if all(wording_of(line.text) in said for line in excerpt):
        return []
    if any(line.asks for line in excerpt):
        return excerpt
    kept: list[Line] = []
    for line in reversed(excerpt):
        is_needed = not line.is_prose or (kept and (line.leads_in or kept[0].leans_back))
        is_needed = is_needed or line.is_unit
        if is_needed or wording_of(line.text) not in said:
            kept.insert(0, line)
    return kept


def _sound(excerpt: Excerpt, commission: Commission) -> list[Line]:
    """The excerpt as it can be printed, or nothing."""
    answers = {line for before, line in pairwise(excerpt) if before.asks}
    kept = without_loose_end([line for line in excerpt if line in answers or not _is_litter(line)])
    if not kept or (len(kept) == 1 and is_signpost(kept[0].text)):
        return []
    if not kept[0].leans_back:
        return kept
    # An answer is then printed under its source's heading, which says what "It" is.
    is_headed = not commission.wants_breadth or (
        kept[0].is_under_question and not commission.is_brief
    )
    is_explained = is_headed and source_heading(kept[0], commission)
    rest = next((place for place, line in enumerate(kept) if not line.leans_back), len(kept))
    return kept if is_explained else kept[rest:]


def _is_litter(line: Line) -> bool:
    if not line.is_prose or line.is_unit:
        return False
    longest = LONGEST_LABEL * (2 if HAN.search(line.text) else 1)
    is_statement = (
        is_finished(line.text) or line.leads_in or replies(line.text) or _VALUE.search(line.text)
    )
    is_fragment = not is_statement and count_words(line.text) <= longest
    return is_fragment or bool(_DEBRIS.search(line.text))
