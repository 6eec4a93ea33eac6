"""One loaded encoder: texts or pairs of texts in, one row of numbers for each out."""

import os
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
from numpy.typing import NDArray

from reachnet.models.encoders.catalog import Encoder
from reachnet.models.encoders.graph import open_graph
from reachnet.models.encoders.vocabulary import Ids, Text, Vocabulary
from reachnet.models.encoders.weights import fetch

Matrix = NDArray[np.float32]

_BATCH_TOKENS = 512
_MAX_THREADS = 16
_LOADING: dict[Encoder, threading.Lock] = defaultdict(threading.Lock)


class Session:
    """Loading and running both block, so call them off the event loop. Threads may share one."""

    def __init__(self, encoder: Encoder) -> None:
        folder = fetch(encoder)
        self._encoder = encoder
        with ThreadPoolExecutor(1) as beside:
            graph = beside.submit(open_graph, encoder, folder)
            self._vocabulary = Vocabulary(encoder, folder)
        self._graph = graph.result()
        self._inputs = [each.name for each in self._graph.get_inputs()]

    def run(self, texts: Sequence[Text]) -> Matrix:
        encoded = self._vocabulary.encode(texts)
        lengths = [ids.shape[1] for ids in encoded]
        rows: dict[int, Matrix] = {}
        if self._encoder.int8:
            # A batch would share one scale, and a text's result would depend on its neighbours.
            # The longest go first, so that no thread is left alone with one at the end.
            order = sorted(range(len(texts)), key=lengths.__getitem__, reverse=True)
            outputs = _workers().map(self._run, ([encoded[index]] for index in order))
            rows.update((index, output[0]) for index, output in zip(order, outputs, strict=True))
        else:
            for batch in _batches(lengths):
                rows.update(zip(batch, self._run([encoded[index] for index in batch]), strict=True))
        return np.stack([rows[index] for index in range(len(texts))])

    def _run(self, batch: Sequence[Ids]) -> Matrix:
        width = max(ids.shape[1] for ids in batch)
        padded, segments, mask = np.zeros((3, len(batch), width), np.int64)
        for row, (ids, kinds) in enumerate(batch):
            padded[row, : len(ids)], segments[row, : len(ids)] = ids, kinds
            mask[row, : len(ids)] = 1
        inputs = {"input_ids": padded, "attention_mask": mask, "token_type_ids": segments}
        output: Matrix = self._graph.run(None, {name: inputs[name] for name in self._inputs})[0]
        return output


def session_of(encoder: Encoder) -> Session:
    """The process's one session. It raises `EncoderUnavailable` if the model cannot be had."""
    with _LOADING[encoder]:
        return _load(encoder)


@cache
def _load(encoder: Encoder) -> Session:
    return Session(encoder)


@cache
def _workers() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(min(os.cpu_count() or 1, _MAX_THREADS), "encoder")


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indexes grouped by length, so that little of a batch is padding and its memory is bounded."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(index)
    yield batch
