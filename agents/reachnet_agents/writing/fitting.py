"""Excerpts within a limit on length, which the parts of a report share fairly."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from reachnet.contracts.intent import Constraints
from reachnet.text.terms import terms_of
from reachnet.text.wording import count_words
from reachnet_agents.writing.commission import Commission
from reachnet_agents.writing.excerpt import Excerpt, is_prose, lines_of, without_loose_end


@dataclass(frozen=True)
class Room:
    sentences: float = math.inf
    words: float = math.inf

    @classmethod
    def under(cls, constraints: Constraints) -> "Room":
        return cls(constraints.max_sentences or math.inf, constraints.max_words or math.inf)

    def less(self, texts: Iterable[str]) -> "Room":
        lengths = list(map(count_words, texts))
        return Room(self.sentences - len(lengths), self.words - sum(lengths))

    def holds(self, texts: Iterable[str]) -> bool:
        left = self.less(texts)
        return left.sentences >= 0 and left.words >= 0

    def shared_by(self, count: int) -> "Room":
        return Room(min(self.sentences, max(self.sentences / count, 1)), self.words / count)


def fit(groups: Sequence[Sequence[Excerpt]], commission: Commission) -> list[list[Excerpt]]:
    """What is kept of each group, whose excerpts come best first. Something always is."""
    room = Room.under(commission.constraints)
    if room.holds(_texts(lines for group in groups for lines in group)):
        return [list(group) for group in groups]
    kept = _openings(groups, room, commission)
    if not any(kept):
        # A quote cannot be shortened. Since the limit is missed anyway, the best one is given.
        place = next(place for place, group in enumerate(groups) if group)
        kept[place] = [_opening(groups[place], Room(sentences=1), commission) or groups[place][0]]
        return kept
    return _filled(groups, kept, room.less(_texts(each for group in kept for each in group)))


def _openings(
    groups: Sequence[Sequence[Excerpt]], room: Room, commission: Commission
) -> list[list[Excerpt]]:
    """One excerpt for each group: within an equal share if it can be, else from what is left."""
    kept: list[list[Excerpt]] = [[] for _ in groups]
    for is_shared in (True, False):
        waiting = [place for place, group in enumerate(groups) if group and not kept[place]]
        for served, place in enumerate(waiting):
            # The report's first words are worth more than an equal share.
            shares = [room.shared_by(len(waiting) - served)] if is_shared else []
            shares += [room] if not is_shared or not any(kept) else []
            openings = (_opening(groups[place], share, commission) for share in shares)
            if opening := next(filter(None, openings), None):
                kept[place] = [opening]
                room = room.less(_texts([opening]))
    return kept


def _opening(group: Sequence[Excerpt], room: Room, commission: Commission) -> Excerpt | None:
    asked = set(terms_of(commission.subject))

    def merit(piece: Excerpt) -> tuple[int, ...]:
        if commission.wants_breadth:
            return -piece[0].evidence.start, len(piece)
        answered = len(asked.intersection(terms_of(" ".join(_texts([piece])))))
        return answered, not piece[0].leans_back, -piece[0].evidence.start, len(piece)

    # Only an answer, or a group with nothing else, is worth cutting a list or a table short.
    for may_cut_lists in (not commission.wants_breadth, True):
        for excerpt in group:
            if room.holds(_texts([excerpt])):
                return excerpt
            pieces = [
                piece
                for piece in _pieces(excerpt, room)
                if (may_cut_lists or is_prose(piece))
                and not piece[-1].asks
                and not (commission.wants_breadth and piece[0].leans_back)
            ]
            if pieces:
                return max(pieces, key=merit)
    return None


def _filled(
    groups: Sequence[Sequence[Excerpt]], kept: list[list[Excerpt]], room: Room
) -> list[list[Excerpt]]:
    """What room is left goes, a whole excerpt at a time, to the group that has least."""
    waiting = [
        [each for each in group if not any(opening[0] in each for opening in openings)]
        for group, openings in zip(groups, kept, strict=True)
    ]
    while places := [place for place, excerpts in enumerate(waiting) if excerpts]:
        place = min(places, key=lambda place: _words(kept[place]))
        excerpt = waiting[place].pop(0)
        if room.holds(_texts([excerpt])):
            kept[place].append(excerpt)
            room = room.less(_texts([excerpt]))
    return kept


def _pieces(excerpt: Excerpt, room: Room) -> Iterator[Excerpt]:
    """Each run of lines that fits, and can be printed without the rest."""

    def fits(lines: Excerpt) -> bool:
        return room.holds(_texts([lines]))

    header = [line for line in excerpt if line.evidence.kind == "header"][:1]
    # A figure without its "in thousands" is wrong, so neither is given without the other.
    has_rows = any(line.evidence.kind == "row" for line in excerpt)
    units = [line for line in excerpt if has_rows and line.is_unit]
    for start, line in enumerate(excerpt):
        is_midway = start > 0 and not line.is_prose and not excerpt[start - 1].is_prose
        if line.evidence.kind == "row":
            yield from filter(fits, ([*units, *header, line], [*units, line]))
        elif not is_midway and not units:
            runs = (excerpt[start:end] for end in range(start + 1, len(excerpt) + 1))
            yield from filter(None, map(without_loose_end, takewhile(fits, runs)))


def _texts(excerpts: Iterable[Excerpt]) -> list[str]:
    return [line.text for line in lines_of(excerpts)]


def _words(excerpts: Iterable[Excerpt]) -> int:
    return sum(map(count_words, _texts(excerpts)))
