"""Keeps secrets out of what is stored or shown."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from urllib.parse import unquote

from pydantic import JsonValue

MASK = "[redacted]"

_SECRET_NAME = re.compile(
    r"(secret|password|passwd|token|api[_-]?key|[_-]key|authorization|credentials?|cookie)$", re.I
)
_URL_PASSWORD = re.compile(r"://[^:/@]*:([^/]*)@|[?&]password=([^&]*)")
# A shorter value would match ordinary words and numbers.
SHORTEST_SECRET = 6


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


_is_secret_variable = lru_cache(maxsize=1024)(is_secret_name)


def secrets_in(environment: Mapping[str, str]) -> list[str]:
    named = [environment[name] for name in filter(_is_secret_variable, environment)]
    in_url = map("".join, _URL_PASSWORD.findall(environment.get("REACH_DATABASE_URL", "")))
    return named + [form for each in in_url for form in dict.fromkeys([each, unquote(each)])]


def redact(text: str, secrets: Iterable[str]) -> str:
    """The text without these values, as they are or as JSON spells them."""
    for secret in secrets:
        if len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, MASK).replace(json.dumps(secret)[1:-1], MASK)
    return text


def mask_secret_fields(value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return {
            key: MASK if is_secret_name(key) else mask_secret_fields(item)
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [mask_secret_fields(item) for item in value]
    return value
