"""The report's own words in each language, which publishing writes and QA passes over."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import TypeAdapter

from reachnet.contracts.base import Contract
from reachnet.text.language import Language


class Labels(Contract):
    references: str
    comma: str
    colon: str
    separator: str
    glossed: str
    source: str
    quoted: str
    paraphrased: str
    skipped: str
    unchecked_title: str
    unchecked: str
    alerts: dict[str, str]
    """What a reader must know before the first sentence."""
    notes: dict[str, str]
    standards: dict[str, str]
    """What each built-in standard asks for, in a reader's words."""
    conflicts: dict[str, str]


def labels_in(language: Language) -> Labels:
    return _labels()[language]


@cache
def _labels() -> dict[Language, Labels]:
    text = (files("reachnet.text") / "labels.toml").read_text("utf-8")
    return TypeAdapter(dict[Language, Labels]).validate_python(tomllib.loads(text))
