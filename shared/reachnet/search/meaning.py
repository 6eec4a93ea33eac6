"""The encoders that search uses, and what it says when it must do without one."""

import logging
from collections.abc import Callable, Sequence
from typing import Literal

from reachnet.models.encoders.catalog import (
    ENGLISH_RERANKER,
    PASSAGE_EMBEDDER,
    RERANKER,
    WEIGHTS,
    Encoder,
)
from reachnet.models.encoders.embedder import embed
from reachnet.models.encoders.session import Matrix, session_of
from reachnet.models.encoders.weights import EncoderUnavailable, cache_folder

Method = Literal["terms", "vectors", "english", "multilingual"]
"""The most that a ranking drew on. The last two add a reranker to terms and vectors."""

RERANKERS: dict[Method, Encoder] = {"english": ENGLISH_RERANKER, "multilingual": RERANKER}

_log = logging.getLogger(__name__)


class Meaning:
    """For one request, so that a download that failed is tried again with the next."""

    def __init__(
        self, progress: Callable[[str], None] = lambda _: None, reranks: bool = True
    ) -> None:
        self._progress = progress
        self._reranks = reranks
        self._ready: set[Encoder] = set()
        self._problems: list[Encoder] = []
        self._logits: dict[tuple[Method, str, str], float] = {}

    @property
    def notices(self) -> list[str]:
        """They are published, so the cause, which names local folders, goes only to the log."""
        return [
            f"Searched {'by terms only' if encoder == PASSAGE_EMBEDDER else 'without reranking'}. "
            f"Cannot download {encoder.repository}. Check the network, or set HF_ENDPOINT."
            for encoder in self._problems
        ]

    def has(self, encoder: Encoder = PASSAGE_EMBEDDER) -> bool:
        if encoder not in self._ready and encoder not in self._problems:
            if not (cache_folder(encoder) / WEIGHTS).exists():
                self._progress(f"Downloading {encoder.repository} ({encoder.megabytes} MB, once).")
            try:
                session_of(encoder)
                self._ready.add(encoder)
            except EncoderUnavailable as error:
                _log.warning("%s", error)
                self._problems.append(encoder)
        return encoder not in self._problems

    def method_for(self, is_all_english: bool) -> Method:
        if not self.has():
            return "terms"
        method: Method = "english" if is_all_english else "multilingual"
        return method if self._reranks and self.has(RERANKERS[method]) else "vectors"

    def vectors(self, texts: Sequence[str]) -> Matrix:
        return embed(texts, PASSAGE_EMBEDDER)

    def rerank(self, method: Method, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """For each question and text, how well the text answers."""
        if method not in RERANKERS:
            return [0.0] * len(pairs)
        keys = [(method, *pair) for pair in pairs]
        if unread := [key for key in dict.fromkeys(keys) if key not in self._logits]:
            logits = session_of(RERANKERS[method]).run([key[1:] for key in unread])
            self._logits.update(zip(unread, map(float, logits[:, 0]), strict=True))
        return [self._logits[key] for key in keys]
