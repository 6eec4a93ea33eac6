"""Several collections, searched as one."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from reachnet.contracts.evidence import Skipped
from reachnet.models.encoders.session import Matrix
from reachnet.search.hit import Hit
from reachnet.search.index import Index
from reachnet.search.vectors import Vectors
from reachnet.text.language import Language


@dataclass(frozen=True)
class Volume:
    """One collection, ready to be searched."""

    index: Index
    vectors: Vectors
    skipped: Sequence[Skipped] = ()
    is_whole: bool = False
    """A goal gets all of it, unsearched."""


class Shelf:
    def __init__(self, volumes: Sequence[Volume]) -> None:
        self._volumes = volumes
        self._indexes = [volume.index for volume in volumes]
        self.skipped = [each for volume in volumes for each in volume.skipped]
        self.size = sum(index.size for index in self._indexes)

    @property
    def whole(self) -> list[Volume]:
        return [volume for volume in self._volumes if volume.is_whole]

    def without_whole(self) -> "Shelf":
        return Shelf([volume for volume in self._volumes if not volume.is_whole])

    def size_in(self, language: Language) -> int:
        return sum(index.size_in(language) for index in self._indexes)

    def frequency(self, term: str) -> int:
        return sum(index.frequency(term) for index in self._indexes)

    def search(self, boosts: Mapping[str, float], limit: int) -> list[tuple[float, Hit]]:
        found = [scored for index in self._indexes for scored in index.search(boosts, limit)]
        return sorted(found, key=lambda each: (-each[0], each[1].source, each[1].place))

    def tagged(self, tags: Set[str], limit: int) -> list[Hit]:
        return [hit for index in self._indexes for hit in index.tagged(tags, limit)]

    def nearest(self, vector: Matrix, limit: int) -> list[Hit]:
        """From each collection, among the passages that have a vector so far."""
        return [
            hit
            for volume in self._volumes
            for hit in volume.index.with_keys(volume.vectors.nearest(vector, limit))
        ]

    def vectors_of(self, hits: Sequence[Hit]) -> list[Matrix]:
        vectors: dict[int, Matrix] = {}
        for volume in self._volumes:
            own = [hit for hit in hits if hit.collection == volume.index.collection]
            vectors |= zip((hit.key for hit in own), volume.vectors.of(own), strict=True)
        return [vectors[hit.key] for hit in hits]

    @property
    def missing_vectors(self) -> int:
        return sum(volume.vectors.missing_count for volume in self._volumes)

    def completing_vectors(self, step: int = 128) -> Iterator[int]:
        """Computes so many vectors at each step, and yields how many are left."""
        left = self.missing_vectors
        for volume in self._volumes:
            missing = volume.vectors.missing
            for start in range(0, len(missing), step):
                keys = missing[start : start + step]
                volume.vectors.of(volume.index.with_keys(keys))
                left -= len(keys)
                yield left

    def openings(self, limit: int, beside: Hit | None = None) -> list[Hit]:
        """The earliest passages of one hit's document, or of all."""
        if beside is None:
            return [hit for index in self._indexes for hit in index.openings(limit)]
        indexes = (index for index in self._indexes if index.collection == beside.collection)
        return [hit for index in indexes for hit in index.openings(limit, beside.source)]
