"""Makes a record's fields safe to keep for ever: no secret, no memory, and a bounded length."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping

from pydantic import JsonValue
from pydantic_core import to_json

from reachnet.contracts.base import JsonObject
from reachnet.redaction import MASK, SHORTEST_SECRET, is_secret_name, redact, secrets_in
from reachnet.standards.secrets import assigned_secrets, may_hold_secret, without_likely_secrets

MAX_FIELD_CHARACTERS = 2_000
CUT = "…[cut]"
RECALLED = "recalled"
"""Data under this key is memory, of which only the ids are kept."""

# A secret that begins before the cut is recognised by at most this much of what follows.
_MARGIN = 64
_LONGEST_SECRET = 4_000
_LONGEST_REQUEST = 10_000
_MAX_DEPTH = 64


class Cleaner:
    def __init__(self) -> None:
        self._secrets: list[str] = []
        self._openings = {f'"{RECALLED}"'}
        self.conceal(secrets_in(os.environ))

    def conceal(self, secrets: Iterable[str]) -> None:
        new = {secret for secret in secrets if len(secret) >= SHORTEST_SECRET}
        # Longest first, or a secret that holds another would be masked only in part.
        self._secrets = sorted({*self._secrets, *new}, key=len, reverse=True)
        self._openings |= {
            _as_json(secret.encode(errors="replace").decode())[1:-1] for secret in new
        }
        self._openings = {opening[:_MARGIN] for opening in self._openings}

    def fields(self, fields: JsonObject, withheld: Mapping[str, str]) -> JsonObject:
        # Most records are short and innocent, and one look at all of their values shows it.
        text = _as_json(list(fields.values()))
        if len(text) <= MAX_FIELD_CHARACTERS and not (withheld or self._is_suspect(text)):
            return fields
        texts = {n: _as_json(v) for n, v in fields.items() if isinstance(v, str | dict | list)}
        suspects = {name for name, text in texts.items() if self._is_suspect(text, fields[name])}
        # A password in a request comes back bare, as one of its entities or as an argument.
        asked = (texts[name][:_LONGEST_REQUEST] for name in suspects & {"request", "arguments"})
        bare = (value for text in asked for value in assigned_secrets(text))
        withheld = {**{each: MASK for each in bare if len(each) >= SHORTEST_SECRET}, **withheld}
        cleaned = dict(fields)
        for name, text in texts.items():
            value = fields[name]
            if withheld or name in suspects:
                value = _Scrubbing(self, withheld).of(value)
                text = _as_json(value)
            cleaned[name] = _cut(value, value if isinstance(value, str) else text)
        return cleaned

    def text(self, text: str, limit: int | None = None) -> str:
        text = redact(text, self._secrets)[:limit].encode(errors="replace").decode()
        return without_likely_secrets(text)

    def _is_suspect(self, text: str, value: JsonValue = None) -> bool:
        """Whether the part of this JSON that would be kept may need masking."""
        head = text[: MAX_FIELD_CHARACTERS + _MARGIN]
        if isinstance(value, str) and len(text) > len(head):
            head = _as_json(value[: len(head)])  # A string is cut before it is escaped.
        return not head or may_hold_secret(head) or any(each in head for each in self._openings)


class _Scrubbing:
    """One walk through a value, which stops once it has more than will be kept."""

    def __init__(self, cleaner: Cleaner, withheld: Mapping[str, str]) -> None:
        self._cleaner = cleaner
        self._withheld = withheld
        self._left = MAX_FIELD_CHARACTERS

    def of(self, value: JsonValue, depth: int = 0) -> JsonValue:
        self._left -= 1
        if isinstance(value, str):
            return self._text(value)
        if not isinstance(value, dict | list):
            return value
        if depth > _MAX_DEPTH:
            return CUT
        if isinstance(value, list):
            return [self.of(item, depth + 1) for item in self._while_room(value)]
        return {
            self._text(key): self.of(_in_place_of(key, value[key]), depth + 1)
            for key in map(str, self._while_room(value))
        }

    def _while_room(self, items: Iterable[JsonValue]) -> Iterator[JsonValue]:
        for item in items:
            if self._left < 0:
                return
            yield item

    def _text(self, text: str) -> str:
        text, limit = _replaced(text, self._withheld), MAX_FIELD_CHARACTERS + _LONGEST_SECRET
        text = self._cleaner.text(text, limit) + (CUT if len(text) > limit else "")
        self._left -= len(text)
        return text


def withholding(value: JsonValue, withheld: Mapping[str, str]) -> JsonValue:
    """The whole value, with each withheld text replaced."""
    if isinstance(value, dict):
        return {key: withholding(item, withheld) for key, item in value.items()}
    if isinstance(value, list):
        return [withholding(item, withheld) for item in value]
    return _replaced(value, withheld) if isinstance(value, str) else value


def _cut(value: JsonValue, text: str) -> JsonValue:
    return value if len(text) <= MAX_FIELD_CHARACTERS else text[:MAX_FIELD_CHARACTERS] + CUT


def _replaced(text: str, withheld: Mapping[str, str]) -> str:
    for content in sorted(withheld, key=len, reverse=True):
        for spelling in (content, json.dumps(content, ensure_ascii=False)[1:-1]):
            text = text.replace(spelling, withheld[content])
    return text


def _in_place_of(key: str, value: JsonValue) -> JsonValue:
    if key == RECALLED and isinstance(value, dict | list):
        return list(_ids_in(value))
    return MASK if is_secret_name(key) else value


def _ids_in(value: JsonValue) -> Iterator[JsonValue]:
    if isinstance(value, dict):
        yield from [value["id"]] if "id" in value else _ids_in(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _ids_in(item)


def _as_json(value: JsonValue) -> str:
    """Empty if it cannot be written: it holds half a surrogate pair, or nests too deep."""
    try:
        return to_json(value, inf_nan_mode="null").decode()
    except ValueError:
        return ""
