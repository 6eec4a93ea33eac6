"""How a claim differs from the sentence that it follows most closely."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import Match, SequenceMatcher
from functools import cached_property
from heapq import nlargest

from reachnet_agents.qa.support.statements import Statement
from reachnet_agents.qa.support.tokens import CLAUSE_ENDS, QUALIFYING, Token, positions

LONGEST_COMPARED = 250
_CANDIDATES = 4
_BANNING = ("得", "准", "许")
_MAX_TILES = 12
_LONGEST_CHANGE = 10


@dataclass(frozen=True)
class Edit:
    removed: list[Token]
    added: list[Token]
    place: int
    """Where `added` begins among the claim's tokens."""
    before: int
    after: int
    """How many tokens the two sentences share just before it and just after it."""

    @property
    def is_clipping(self) -> bool:
        return not self.added and not (self.before and self.after)

    @property
    def near(self) -> list[Token]:
        """What it removes, without other clauses that are left off the sentence's ends."""
        breaks = [place for place, token in enumerate(self.removed) if token.key in CLAUSE_ENDS]
        if breaks and not self.before:
            return self.removed[breaks[-1] + 1 :]
        return self.removed[: breaks[0]] if breaks and not self.after else self.removed


@dataclass(frozen=True)
class Alignment:
    claim: Statement
    source: Statement

    @cached_property
    def blocks(self) -> list[Match]:
        """The runs that both have, in the same order."""
        matcher = _matcher(self.source.keys, self.claim.keys)
        return matcher.get_matching_blocks()[:-1]

    @property
    def shared(self) -> int:
        return sum(block.size for block in self.blocks)

    @property
    def likeness(self) -> float:
        """The share of the claim that the source has in the same order."""
        return self.shared / max(len(self.claim.keys), 1)

    @cached_property
    def edits(self) -> list[Edit]:
        source, claim = self.source.tokens, self.claim.tokens
        edits, last = [], Match(0, 0, 0)
        for block in [*self.blocks, Match(len(source), len(claim), 0)]:
            place = last.b + last.size
            removed, added = source[last.a + last.size : block.a], claim[place : block.b]
            if (removed or added) and not _rewords_a_ban(claim[:place], removed, added):
                edits.append(Edit(removed, added, place, last.size, block.size))
            last = block
        return edits

    @cached_property
    def changes(self) -> list[Edit]:
        """The edits other than of punctuation, leaving off the source's ends, or its subject."""
        return [
            edit
            for edit in self.edits
            if not edit.is_clipping and _has_words(edit.removed + edit.added)
            if not self._names_the_subject(edit)
        ]

    def _names_the_subject(self, edit: Edit) -> bool:
        """Whether it only puts in what the source's headings say, perhaps for an "it"."""
        subject = Statement(self.source.subject).keys
        added = [token.key for token in edit.added if token.is_content]
        is_qualified = any(positions(edit.removed + edit.added, each) for each in QUALIFYING)
        replaces = any(token.is_content for token in edit.removed)
        return bool(added) and set(added) <= set(subject) and not replaces and not is_qualified

    @cached_property
    def reordered(self) -> list[str]:
        """The run of the source's keys that has just the claim's, in any order, if there is one."""
        wanted, source = sorted(self.claim.keys), self.source.keys
        if not set(wanted) <= set(source):
            return []
        runs = (source[at : at + len(wanted)] for at in range(len(source) - len(wanted) + 1))
        return next((run for run in runs if sorted(run) == wanted), [])

    @cached_property
    def is_copy(self) -> bool:
        """Whether the claim is the source's own wording, but for one place or one exchange."""
        if self.reordered:
            return True
        # A name that is replaced wherever it occurs is one change.
        changes = {tuple(t.key for t in e.removed + e.added): e for e in self.changes}.values()
        size = sum(max(len(edit.added), len(edit.near)) for edit in changes)
        removed = sum(len(edit.removed) for edit in self.edits)
        if removed > sum(len(edit.near) for edit in self.changes) + 1:  # It is only a part.
            return len(changes) <= 1 and size <= min(_LONGEST_CHANGE // 2, self.shared // 3)
        if len(changes) <= 1:
            return size <= min(_LONGEST_CHANGE, 2 * self.shared)
        return len(changes) == 2 and size <= min(_LONGEST_CHANGE, self.shared) // 2

    @cached_property
    def tiles(self) -> list[Match]:
        """The runs that both have, wherever they stand, in the claim's order."""
        source, claim = list(self.source.keys), list(self.claim.keys)
        tiles: list[Match] = []
        while len(tiles) < _MAX_TILES:
            tile = _matcher(source, claim).find_longest_match()
            if not tile.size:
                break
            tiles.append(tile)
            source[tile.a : tile.a + tile.size] = ["<taken>"] * tile.size
            claim[tile.b : tile.b + tile.size] = ["<placed>"] * tile.size
        return sorted(tiles, key=lambda tile: tile.b)


def align(claim: Statement, statements: Sequence[Statement]) -> Alignment:
    """With the closest of one or more statements."""
    keys = set(claim.keys)

    def held(source: Statement) -> int:
        return len(keys.intersection(source.in_context.keys))

    candidates = nlargest(_CANDIDATES, statements, held)

    def closeness(alignment: Alignment) -> float:
        return held(alignment.source) + alignment.shared - 0.01 * len(alignment.source.keys)

    return max((Alignment(claim, source) for source in candidates), key=closeness)


def _matcher(source: Sequence[str], claim: Sequence[str]) -> "SequenceMatcher[str]":
    # Matching very frequent tokens too takes cubic time, which only a short sentence can afford.
    return SequenceMatcher(None, source, claim, autojunk=len(claim) > LONGEST_COMPARED)


def _has_words(tokens: Sequence[Token]) -> bool:
    return any(token.key not in CLAUSE_ENDS for token in tokens)


def _rewords_a_ban(before: list[Token], removed: list[Token], added: list[Token]) -> bool:
    """What is 不得 is 不能 too, though not the other way round."""
    was, now = (
        "".join(t.word for t in run if t.key not in CLAUSE_ENDS) for run in (removed, added)
    )
    is_denied = [token.word for token in before[-1:]] == ["不"]
    return is_denied and was in _BANNING and now in (*_BANNING, "能", "可", "可以")
