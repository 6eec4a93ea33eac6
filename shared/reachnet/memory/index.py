"""One user's memories, arranged for search by terms and by meaning. A cache of the store."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from reachnet.contracts.memory import IN_USE, Recall
from reachnet.memory.store import AnyRow, Changes
from reachnet.text.terms import terms_of

WIDTH = 384
UNRELATED = 0.6
"""The embedder gives texts on different subjects up to about this likeness."""
LEAST_COVERAGE = 0.1

Vector = NDArray[np.float32]


class MemoryIndex:
    def __init__(self) -> None:
        self.version = Changes()
        self._ids: list[str] = []
        self._places: dict[str, int] = {}
        # Terms have no colon, so a memory's tier, agents and conversation are posted beside them.
        self._postings: dict[str, array[int]] = defaultdict(lambda: array("i"))
        self._vectors: Vector = np.zeros((0, WIDTH), np.float32)
        self._in_use = np.zeros(0, bool)
        self._embedded = np.zeros(0, bool)

    def take(self, changes: Changes) -> None:
        self._make_room(len(self._ids) + sum(row.id not in self._places for row in changes.rows))
        for row in changes.rows:
            place = self._places[row.id] if row.id in self._places else self._add(row)
            self._in_use[place] = row.status in IN_USE
            if row.vector:
                self._vectors[place] = np.frombuffer(row.vector, np.float32)
                self._embedded[place] = True
        self.version = Changes(changes.revision, changes.deletions)

    def eligible(self, recall: Recall) -> NDArray[np.bool_]:
        mask = self._in_use[: len(self._ids)] & self._any(f"tier:{tier}" for tier in recall.tiers)
        if recall.agents is not None:
            mask &= self._any(f"agent:{agent}" for agent in recall.agents)
        if recall.conversation:
            mask &= self._any([f"conversation:{recall.conversation}"])
        if recall.rules_only:
            mask &= self._any(["rules:True"])
        return mask

    def unembedded(self, recall: Recall, limit: int) -> list[str]:
        """The newest memories that this recall could give and that have no vector yet."""
        places = np.flatnonzero(self.eligible(recall) & ~self._embedded[: len(self._ids)])
        return [self._ids[place] for place in places[-limit:]]

    def search(self, recall: Recall, vector: Vector | None) -> list[str]:
        """Best first, and the newer of equals. Terms and meaning count alike."""
        scores = self._coverage(recall.query)
        scores[scores < LEAST_COVERAGE] = 0
        if vector is not None:
            # Not `@`: BLAS's threads cost more than they save on one product, on a busy machine.
            likeness = np.einsum("ij,j->i", self._vectors[: len(self._ids)], vector)
            scores += np.maximum(likeness - UNRELATED, 0) / (1 - UNRELATED)
        places = np.flatnonzero(self.eligible(recall) & (scores > 0))
        if len(places) > recall.limit:
            least = np.partition(scores[places], -recall.limit)[-recall.limit]
            places = places[scores[places] >= least]
        best = places[np.lexsort((-places, -scores[places]))][: recall.limit]
        return [self._ids[place] for place in best]

    def _coverage(self, query: str) -> Vector:
        """How much of the query each memory holds, with rare terms weighing most."""
        scores, total = np.zeros(len(self._ids), np.float32), 0.0
        for term in set(terms_of(query)):
            places = self._posted(term)
            weight = math.log(1 + len(self._ids) / max(len(places), 1))
            scores[places] += weight
            total += weight
        scores /= total or 1
        return scores

    def _any(self, keys: Iterable[str]) -> NDArray[np.bool_]:
        mask = np.zeros(len(self._ids), bool)
        for key in keys:
            mask[self._posted(key)] = True
        return mask

    def _posted(self, key: str) -> NDArray[np.intp]:
        return np.array(self._postings.get(key, ()), np.intp)

    def _add(self, row: AnyRow) -> int:
        place = self._places[row.id] = len(self._ids)
        self._ids.append(row.id)
        agents = (f"agent:{agent}" for agent in row.agents.split("\n") if agent)
        facets = f"tier:{row.tier}", f"conversation:{row.conversation}", f"rules:{row.has_rules}"
        for key in (*row.terms.split(), *agents, *facets):
            self._postings[key].append(place)
        return place

    def _make_room(self, count: int) -> None:
        if count > len(self._in_use):
            more = count + count // 8 - len(self._in_use)
            self._vectors = np.pad(self._vectors, ((0, more), (0, 0)))
            self._in_use = np.pad(self._in_use, (0, more))
            self._embedded = np.pad(self._embedded, (0, more))
