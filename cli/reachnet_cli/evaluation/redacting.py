"""Keeps secrets out of the files that an evaluation writes."""

import os
from collections.abc import Sequence

from pydantic import JsonValue

from reachnet.redaction import MASK, mask_secret_fields, redact, secrets_in
from reachnet.standards.secrets import find_secrets


def safe_text(text: str, known: Sequence[str] = ()) -> str:
    """Without the `known` secrets, the environment's, and whatever has the form of one."""
    text = redact(text, [*known, *secrets_in(os.environ)])
    for found in sorted({text[s.start : s.end] for s in find_secrets(text)}, key=len, reverse=True):
        text = text.replace(found, MASK)
    return text


def without_secrets(value: JsonValue, known: Sequence[str] = ()) -> JsonValue:
    match mask_secret_fields(value):
        case dict(fields):
            return {key: without_secrets(item, known) for key, item in fields.items()}
        case list(items):
            return [without_secrets(item, known) for item in items]
        case str(text):
            return safe_text(text, known)
    return value
