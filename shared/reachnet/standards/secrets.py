"""Finds keys, tokens and passwords in text, and lets the placeholders of documentation pass."""

import os
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from reachnet.redaction import MASK, secrets_in

_CHARACTER_CLASSES = tuple(map(re.compile, ("[a-z]", "[A-Z]", r"\d", r"[^\w.-]")))
_LETTER_MEETS_DIGIT = re.compile(r"(?=[A-Za-z]\d|\d[A-Za-z])")


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def find_secrets(text: str) -> Iterator[Secret]:
    [placeholder] = _patterns("placeholders").values()
    for kind, pattern in _patterns("formats").items():
        for match in pattern.finditer(text):
            # A long key holds any short run of characters by chance, so only its ends are read.
            value = match["value"]
            if not placeholder.search(value if len(value) < 64 else value[-24:]):
                yield Secret(kind, *match.span())
    for kind, pattern in _patterns("places").items():
        for match in pattern.finditer(text):
            value = match["value"].rstrip(".;)")
            if _looks_random(value) and not placeholder.search(value):
                yield Secret(kind, *match.span("value"))
    for value in filter(_looks_random, secrets_in(os.environ)):
        for match in re.finditer(re.escape(value), text):
            yield Secret("a secret of this network", *match.span())


def may_hold_secret(text: str) -> bool:
    """A quick test, which is true of any text that `without_likely_secrets` would change."""
    lowered = text.lower()
    # A plain search is far quicker than a pattern, which only tells "sk-" from "task-".
    return any(hint.search(lowered) for word, hint in _hints() if word in lowered)


def without_likely_secrets(text: str) -> str:
    """For logs, where masking a placeholder costs nothing and missing a weak password does."""
    if not may_hold_secret(text):
        return text
    for pattern in _patterns("formats").values():
        text = pattern.sub(MASK, text)
    for pattern in _patterns("assignments").values():
        text = pattern.sub(_masked, text)
    for pattern in _patterns("places").values():
        text = pattern.sub(lambda m: m[0] if m["value"].rstrip(".").isalpha() else _masked(m), text)
    return text


def assigned_secrets(text: str) -> list[str]:
    """The values in text such as `password=…`, which have no form to be known by elsewhere."""
    patterns = _patterns("assignments").values() if may_hold_secret(text) else ()
    return [match["value"].rstrip(".;)") for each in patterns for match in each.finditer(text)]


def _masked(match: re.Match[str]) -> str:
    start, end = match.span("value")
    return match.string[match.start() : start] + MASK + match.string[end : match.end()]


def _looks_random(value: str) -> bool:
    """As opposed to a word, a name such as `cluster1-token`, or a path."""
    if len(value) < 8 or value.startswith("/") or not re.search(r"\d", value):
        return False
    classes = sum(bool(each.search(value)) for each in _CHARACTER_CLASSES)
    return classes >= 3 or len(_LETTER_MEETS_DIGIT.findall(value)) >= 4


@cache
def _tables() -> dict[str, dict[str, str]]:
    return tomllib.loads(files(__package__).joinpath("secrets.toml").read_text("utf-8"))


@cache
def _hints() -> list[tuple[str, re.Pattern[str]]]:
    shapes = {"marks": "{0}", "starts": "{0}(?<![a-z0-9]{0})", "ends": "{0}(?![a-z])"}
    return [
        (word, re.compile(shape.format(word)))
        for kind, shape in shapes.items()
        for word in _tables()["hints"][kind].split()
    ]


@cache
def _patterns(table: str) -> dict[str, re.Pattern[str]]:
    tables = _tables()
    start = "(?<![A-Za-z0-9])" if table == "formats" else ""
    return {kind: re.compile(start + pattern, re.ASCII) for kind, pattern in tables[table].items()}
