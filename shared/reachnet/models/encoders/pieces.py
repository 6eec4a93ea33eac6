"""A tokenizer for some texts only, with just the pieces of the vocabulary that occur in them.

Compiling all the pieces of a hundred languages takes half a second and over 100 MB. Those of a few
texts take a few milliseconds, and give the same tokens, since no other piece could be chosen.
"""

import io
import json
from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer
from tokenizers.models import Unigram

from reachnet.models.encoders.trie import Trie

_WORD_START = "▁"
_SEPARATOR = "\0"
_FRAMING = 4
"""The vocabulary opens with the tokens that frame a text, whose ids the tokenizer has fixed."""
_BYTE_NAMES = {f"<0x{byte:02X}>": bytes([byte]) for byte in range(256)}


def pack(stated: dict[str, Any]) -> bytes:
    """A publisher's tokenizer of the Unigram kind, in a form that is quick to read."""
    vocabulary = stated["model"]["vocab"]
    vocabulary += [[t["content"], 0] for t in stated["added_tokens"] if t["id"] >= len(vocabulary)]
    pieces, scores = zip(*vocabulary, strict=True)
    # An unknown character scores a little under the least likely piece, so that one stays.
    added = (token["id"] for token in stated["added_tokens"])
    always = list(dict.fromkeys([*range(_FRAMING), *added, scores.index(min(scores))]))
    bare = stated | {
        "model": stated["model"] | {"vocab": [vocabulary[index] for index in always]},
        "added_tokens": [t | {"id": always.index(t["id"])} for t in stated["added_tokens"]],
    }
    trie = Trie.of(pieces)
    np.savez(
        packed := io.BytesIO(),
        bare=np.frombuffer(json.dumps(bare).encode(), np.uint8),
        pieces=np.frombuffer(_SEPARATOR.join(pieces).encode(), np.uint8),
        scores=np.array(scores),
        always=np.array(always),
        unknown=stated["model"]["unk_id"],
        edges=trie.edges,
        endings=trie.endings,
    )
    return packed.getvalue()


class Pieces:
    """Threads may share it."""

    def __init__(self, packed: bytes) -> None:
        stored = np.load(io.BytesIO(packed))
        self._bare = Tokenizer.from_str(stored["bare"].tobytes().decode())
        # Left as bytes, since a quarter of a million strings are slow to make and few are needed.
        self._pieces: bytes = stored["pieces"].tobytes()
        ends = np.flatnonzero(np.frombuffer(self._pieces, np.uint8) == ord(_SEPARATOR))
        self._bounds = np.concatenate([[-1], ends, [len(self._pieces)]])
        self._trie = Trie(stored["edges"], stored["endings"])
        self._scores: NDArray[np.float64] = stored["scores"]
        self._always: list[int] = stored["always"].tolist()
        self._unknown = int(stored["unknown"])
        spelling = dict(self._entries(self._always)) | dict.fromkeys(_BYTE_NAMES, -1.0)
        # These outscore a byte's name, which a text may hold too.
        spelling |= dict.fromkeys("".join(_BYTE_NAMES), 0.0)
        speller = self._with(list(spelling.items()), byte_fallback=True)
        speller.truncation = speller.padding = None
        self._speller = speller.compile()
        self._spellings = [_BYTE_NAMES.get(piece) or piece.encode() for piece in spelling]

    def tokenizer_for(self, texts: Iterable[str]) -> tuple[Tokenizer, NDArray[np.int64]]:
        """With the model's id for each of its own."""
        words = {word for text in texts for word in self._normalized(text).split(_WORD_START)}
        found = self._trie.found_in(_WORD_START + _WORD_START.join(words))
        ids = [*self._always, *found.difference(self._always)]
        return self._with(self._entries(ids)), np.array(ids, np.int64)

    def _normalized(self, text: str) -> str:
        """The tokenizer shows that only if it has no pieces, and must spell out the bytes."""
        spelled = self._speller.encode(text, add_special_tokens=False).ids
        return b"".join(map(self._spellings.__getitem__, spelled)).decode()

    def _entries(self, ids: list[int]) -> list[tuple[str, float]]:
        spans = zip(self._bounds[ids].tolist(), self._bounds[1:][ids].tolist(), strict=True)
        pieces = (self._pieces[before + 1 : end].decode() for before, end in spans)
        return list(zip(pieces, self._scores[ids].tolist(), strict=True))

    def _with(self, entries: Sequence[tuple[str, float]], byte_fallback: bool = False) -> Tokenizer:
        tokenizer = copy(self._bare)
        tokenizer.model = Unigram(entries, self._unknown, byte_fallback)
        return tokenizer
