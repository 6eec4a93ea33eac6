"""Reads what a skill gave back, without the secrets that it was given."""

import json
from collections.abc import Collection
from contextlib import suppress
from urllib.parse import quote, quote_plus

from pydantic import JsonValue
from pydantic_core import from_json

from reachnet.redaction import MASK, redact
from reachnet.text.language import Language
from reachnet.text.shortening import shortened

MAX_ERROR_CHARACTERS = 500


def parse_result(content: str | bytes) -> JsonValue:
    """Raises `ValueError` unless it is one JSON value."""
    text = content.decode() if isinstance(content, bytes) else content
    value: JsonValue = from_json(text.removeprefix("\ufeff"), allow_inf_nan=False)
    return value


def parsed_or_none(text: str) -> JsonValue:
    with suppress(ValueError):
        return parse_result(text)
    return None


def stated_error(output: bytes, language: Language, secrets: Collection[str]) -> str:
    """The line that a failed skill meant for its caller, or nothing."""
    try:
        value = parse_result(output)
    except ValueError:
        return ""
    error = value.get("error") if isinstance(value, dict) else None
    if isinstance(error, dict):
        error = error.get(language) or next(iter(error.values()), None)
    if not isinstance(error, str):
        return ""
    # Redacted first, since a secret that is cut or respaced would no longer be found.
    line = " ".join(str(without_secrets(error, secrets)).split())
    line = shortened(line, MAX_ERROR_CHARACTERS)
    return "".join(character if character.isprintable() else " " for character in line).strip()


def without_secrets(value: JsonValue, secrets: Collection[str]) -> JsonValue:
    spellings = {
        spelling
        for secret in secrets
        for spelling in (secret, quote(secret, safe=""), quote_plus(secret))
    }
    # The longest goes first, in case one secret holds another.
    return _redacted(value, sorted(spellings, key=len, reverse=True)) if secrets else value


def _redacted(value: JsonValue, secrets: list[str]) -> JsonValue:
    if isinstance(value, dict):
        return {redact(key, secrets): _redacted(item, secrets) for key, item in value.items()}
    if isinstance(value, list):
        return [_redacted(item, secrets) for item in value]
    if isinstance(value, str):
        return redact(value, secrets)
    return MASK if MASK in redact(json.dumps(value), secrets) else value
