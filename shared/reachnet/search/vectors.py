"""Passages' vectors: computed when first wanted, and kept for every collection of a home."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from reachnet.models.encoders.catalog import PASSAGE_EMBEDDER
from reachnet.models.encoders.embedder import embed
from reachnet.models.encoders.session import Matrix
from reachnet.search.hit import Hit
from reachnet.search.index import Index

_WIDTH = 384
_KEYS_A_QUERY = 10_000


class VectorFile:
    """A cache by a passage's key. One that is damaged is made again."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / f"{PASSAGE_EMBEDDER.graph.stem}.db"

    def read(self, keys: Sequence[int]) -> dict[int, Matrix]:
        vectors: dict[int, Matrix] = {}
        try:
            with self._connected() as connection:
                for start in range(0, len(keys), _KEYS_A_QUERY):
                    some = keys[start : start + _KEYS_A_QUERY]
                    query = f"SELECT * FROM vector WHERE key IN ({','.join('?' * len(some))})"
                    for key, stored in connection.execute(query, some):
                        vectors[key] = np.frombuffer(stored, np.float32)
        except sqlite3.DatabaseError:
            self._path.unlink(missing_ok=True)
        return vectors

    def write(self, vectors: dict[int, Matrix]) -> None:
        rows = [(key, vector.tobytes()) for key, vector in vectors.items()]
        with self._connected() as connection, connection:
            connection.executemany("INSERT OR IGNORE INTO vector VALUES (?, ?)", rows)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        with closing(sqlite3.connect(self._path, timeout=30)) as connection:
            connection.execute("PRAGMA synchronous = OFF")
            connection.execute(
                "CREATE TABLE IF NOT EXISTS vector (key INTEGER PRIMARY KEY, value BLOB)"
            )
            yield connection


class Vectors:
    """The vectors of one index, as far as they have been computed. Threads may share it."""

    def __init__(self, file: VectorFile) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._keys: list[int] = []
        self._key_array = np.zeros(0, np.int64)
        self._rows: dict[int, int] = {}
        self._matrix: Matrix = np.zeros((0, _WIDTH), np.float32)
        self._known = np.zeros(0, bool)

    def follow(self, index: Index) -> None:
        """Take on the index's passages, if they have changed."""
        with self._lock:
            if (keys := index.keys) is self._keys:
                return
            kept = {key: self._matrix[row] for key, row in self._rows.items() if self._known[row]}
            self._keys, self._rows = keys, {key: row for row, key in enumerate(keys)}
            self._key_array = np.array(keys, np.int64)
            self._matrix = np.zeros((len(keys), _WIDTH), np.float32)
            self._known = np.zeros(len(keys), bool)
            self._place(kept)
            self._place(self._file.read([k for k in keys if k not in kept]))

    @property
    def missing(self) -> list[int]:
        with self._lock:
            return [self._keys[row] for row in np.flatnonzero(~self._known)]

    @property
    def missing_count(self) -> int:
        with self._lock:
            return int(np.count_nonzero(~self._known))

    def of(self, hits: Sequence[Hit]) -> list[Matrix]:
        with self._lock:
            rows = {hit.key: self._rows[hit.key] for hit in hits if hit.key in self._rows}
            vectors = {key: self._matrix[row] for key, row in rows.items() if self._known[row]}
        texts = {hit.key: hit.text for hit in hits if hit.key not in vectors}
        # Another collection may have the same passages.
        new = self._file.read(list(texts)) if texts else {}
        if unknown := [key for key in texts if key not in new]:
            computed = embed([texts[key] for key in unknown], PASSAGE_EMBEDDER)
            new |= dict(zip(unknown, computed, strict=True))
            self._file.write(new)
        with self._lock:
            self._place(new)
        return [vectors[hit.key] if hit.key in vectors else new[hit.key] for hit in hits]

    def nearest(self, vector: Matrix, limit: int) -> list[int]:
        """The keys of so many passages in each language."""
        with self._lock:
            rows = np.argsort(-(self._matrix @ vector))
            keys = self._key_array[rows[self._known[rows]]]
        return [int(key) for parity in (0, 1) for key in keys[keys & 1 == parity][:limit]]

    def _place(self, vectors: dict[int, Matrix]) -> None:
        for key, vector in vectors.items():
            if (row := self._rows.get(key)) is not None:
                self._matrix[row], self._known[row] = vector, True
