"""Which of very many strings occur in a text. It is two arrays, so it takes no time to load."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_CHARACTER_BITS = 21
_NONE = -1


@dataclass(frozen=True)
class Trie:
    edges: NDArray[np.int64]
    """Sorted. Each is a node and a character, and leads to the node after its own position."""
    endings: NDArray[np.int32]
    """For each node, the position of the string that ends there, if one does."""

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Trie":
        """Of distinct strings with no null character."""
        characters = np.array(strings).view(np.uint32).reshape(len(strings), -1)
        edges, nodes = np.zeros(0, np.int64), np.zeros(len(strings), np.int64)
        for column in characters.T:
            longer = column > 0
            level, places = np.unique(_edges(nodes[longer], column[longer]), return_inverse=True)
            nodes[longer] = len(edges) + 1 + places
            edges = np.concatenate([edges, level])
        endings = np.full(len(edges) + 1, _NONE, np.int32)
        endings[nodes] = np.arange(len(strings))
        return cls(edges, endings)

    def found_in(self, text: str) -> set[int]:
        """The strings' positions. It walks from every character of the text at once."""
        characters = np.frombuffer(f"{text}\0".encode("utf-32-le"), np.uint32)
        ahead, nodes = np.arange(len(text)), np.zeros(len(text), np.int64)
        found: set[int] = set()
        while len(ahead):
            wanted = _edges(nodes, characters[ahead])
            places = self.edges.searchsorted(wanted)
            goes_on = self.edges.take(places, mode="clip") == wanted
            ahead, nodes = ahead[goes_on] + 1, places[goes_on] + 1
            found.update(self.endings[nodes].tolist())
        return found - {_NONE}


def _edges(nodes: NDArray[np.int64], characters: NDArray[np.uint32]) -> NDArray[np.int64]:
    return nodes << _CHARACTER_BITS | characters
