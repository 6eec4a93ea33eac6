"""Writes results, and reads them back."""

from pathlib import Path

from pydantic import ValidationError

from reachnet.contracts.base import explain
from reachnet.errors import UsageError
from reachnet.files import read_bytes
from reachnet.text.decoding import decode
from reachnet_cli.evaluation.outcomes import Evaluation

_MAX_RESULT_BYTES = 256 * 2**20


def save(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


def read_result(path: Path) -> Evaluation:
    try:
        return Evaluation.model_validate_json(
            decode(read_bytes(path, _MAX_RESULT_BYTES), str(path))
        )
    except ValidationError as error:
        raise UsageError(
            f"{path} is not a result of `reach eval --json` or --save: {explain(error)}."
        ) from error
