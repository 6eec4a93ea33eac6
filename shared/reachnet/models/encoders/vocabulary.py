"""Texts to token ids."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from reachnet.models.encoders.catalog import TOKENIZER, Encoder
from reachnet.models.encoders.derived import load_derived
from reachnet.models.encoders.pieces import Pieces, pack

Ids = NDArray[np.int64]
Text = str | tuple[str, str]

MAX_TOKENS = 512
# Tokenizing costs time even for the part that is cut off.
_MAX_CHARACTERS = MAX_TOKENS * 16


class Vocabulary:
    def __init__(self, encoder: Encoder, folder: Path) -> None:
        file = folder / TOKENIZER
        self._source: Pieces | CompiledTokenizer
        if encoder.unigram:
            packed = folder / f"pieces-{encoder.tokenizer_sha256[:16]}.npz"
            self._source = load_derived(packed, lambda: pack(json.loads(file.read_bytes())), Pieces)
        else:
            self._source = _compile(Tokenizer.from_file(file))

    def encode(self, texts: Sequence[Text]) -> list[Ids]:
        """Two rows for each: its tokens' ids, and which text of a pair each is in."""
        cut = [[part[:_MAX_CHARACTERS] for part in _parts(text)] for text in texts]
        if not isinstance(self._source, Pieces):
            return [_encode(self._source, parts) for parts in cut]
        tokenizer, model_ids = self._source.tokenizer_for({part for each in cut for part in each})
        compiled = _compile(tokenizer)
        encoded = (_encode(compiled, parts) for parts in cut)
        return [np.array([model_ids[ids], kinds]) for ids, kinds in encoded]


def _parts(text: Text) -> Sequence[str]:
    return [text] if isinstance(text, str) else text


def _encode(tokenizer: CompiledTokenizer, parts: Sequence[str]) -> Ids:
    tokens = tokenizer.encode(parts if parts[1:] else parts[0])
    return np.array([tokens.ids, tokens.type_ids], np.int64)


def _compile(tokenizer: Tokenizer) -> CompiledTokenizer:
    tokenizer.truncation = Truncation(max_length=MAX_TOKENS)
    tokenizer.padding = None
    return tokenizer.compile()
