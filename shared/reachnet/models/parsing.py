"""Finds the JSON object in what a model wrote."""

import json
import re
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from reachnet.contracts.base import explain
from reachnet.text.patterns import lazy_regex

OutputT = TypeVar("OutputT", bound=BaseModel)

_THINKING_STARTS = lazy_regex(r"\s*<(think|thinking|reasoning|thought)>", re.IGNORECASE)
_THINKING_ENDS = lazy_regex(r"</(?:think|thinking|reasoning|thought)>", re.IGNORECASE)
_OBJECT_STARTS = lazy_regex(r'\{\s*["}]')
_DECODER = json.JSONDecoder(strict=False)


class UnusableReply(ValueError):
    """The message says what is wrong, in words that a model can act on."""


def without_thinking(text: str) -> str:
    """Some chat templates open the block themselves, so that a reply holds only its end."""
    while (end := _THINKING_ENDS.search(text)) and not _is_inside_object(text, end.start()):
        text = text[end.end() :]
    return "" if _THINKING_STARTS.match(text) else text.strip()


def parse_reply(text: str, output: type[OutputT]) -> OutputT:
    """The first object, whatever prose or code fence is around it. Broken JSON is not mended."""
    start = _OBJECT_STARTS.search(text)
    if start is None:
        raise UnusableReply("it holds no JSON object")
    try:
        value, _ = _DECODER.raw_decode(text, start.start())
        text = json.dumps(value, allow_nan=False)
    except (ValueError, RecursionError) as error:
        raise UnusableReply("it is not valid JSON") from error
    try:
        return output.model_validate_json(text)
    except ValidationError as error:
        raise UnusableReply(explain(error)) from error


def _is_inside_object(text: str, position: int) -> bool:
    """Whether the reply is an object that merely quotes the tag."""
    start = _OBJECT_STARTS.search(text, 0, position)
    if start is None or _THINKING_STARTS.match(text):
        return False
    try:
        return _DECODER.raw_decode(text, start.start())[1] > position
    except (ValueError, RecursionError):
        return False
