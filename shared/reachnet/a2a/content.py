"""What a message or a task's result holds, and how that maps to A2A parts."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar

from a2a.types import Part
from google.protobuf.struct_pb2 import Value
from pydantic import BaseModel, JsonValue, ValidationError

from reachnet.contracts.base import JsonObject, ParsedObject, explain
from reachnet.errors import UsageError
from reachnet.sources.links import Link

ModelT = TypeVar("ModelT", bound=BaseModel)

TOO_DEEP = "nests deeper than the 32 levels that protobuf carries. Flatten it, or use a file."

_LARGEST_EXACT_INTEGER = 2**53


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    media_type: str = ""
    link: Link | None = None
    """Where the content is, for a file that was attached by URL."""


@dataclass(frozen=True)
class Content:
    text: str = ""
    data: ParsedObject | None = None
    files: list[File] = field(default_factory=list)

    @classmethod
    def of(cls, data: BaseModel, text: str = "", files: Iterable[File] = ()) -> "Content":
        return cls(text, data.model_dump(mode="json"), list(files))

    @classmethod
    def tersely(cls, data: BaseModel, text: str = "") -> "Content":
        """Without the fields that have their default value, for a reader that has the model."""
        return cls(text, data.model_dump(mode="json", exclude_defaults=True))

    def read(self, model: type[ModelT]) -> ModelT | None:
        """The data part as `model`, or none if there is no data part."""
        if self.data is None:
            return None
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            raise UsageError(
                f"The data part is not a {model.__name__}: {explain(error)}. "
                "The agent's card has the schema."
            ) from error

    @classmethod
    def from_parts(cls, parts: Iterable[Part], separator: str = "\n") -> "Content":
        texts: list[str] = []
        data: JsonObject | None = None
        files: list[File] = []
        for part in _meant(list(parts)):
            match part.WhichOneof("content"):
                case "text":
                    texts.append(part.text)
                case "data":
                    value = from_value(part.data)
                    data = (data or {}) | (value if isinstance(value, dict) else {"value": value})
                case "raw":
                    files.append(File(part.filename, part.raw, part.media_type))
                case "url":
                    files.append(File(part.filename, b"", part.media_type, Link.to(part.url)))
        return cls(separator.join(texts), data, files)

    def to_parts(self) -> list[Part]:
        parts = [Part(text=self.text)] if self.text else []
        if self.data is not None:
            parts.append(Part(media_type="application/json"))
            parts[-1].data.struct_value.SetInParent()
            parts[-1].data.struct_value.update(self.data)
        return parts + [_part_of(file) for file in self.files]

    def with_links_as_text(self) -> "Content":
        """For a reader that fetches nothing: each file by URL becomes a line of the text."""
        urls = [file.link.with_credentials for file in self.files if file.link]
        text = "\n".join(filter(None, [self.text, *urls]))
        return replace(self, text=text, files=[file for file in self.files if not file.link])


def _meant(parts: list[Part]) -> list[Part]:
    """Without what Google's ADK sends along: its model's thoughts, and its agents' transcript."""
    if any(_is_marked(part, "is_user_input") for part in parts):
        parts = [p for p in parts if _is_marked(p, "is_user_input") or not p.HasField("text")]
    return [part for part in parts if not _is_marked(part, "adk_thought")]


def _is_marked(part: Part, flag: str) -> bool:
    return part.HasField("metadata") and flag in part.metadata and part.metadata[flag] is True


def _part_of(file: File) -> Part:
    if file.link:
        return Part(url=file.link.with_credentials, filename=file.name, media_type=file.media_type)
    return Part(raw=file.content, filename=file.name, media_type=file.media_type)


def from_value(value: Value) -> JsonValue:
    """A protobuf value as JSON. Protobuf has only floats, so whole numbers are restored."""
    match value.WhichOneof("kind"):
        case "string_value":
            return value.string_value
        case "number_value":
            number = value.number_value
            if not math.isfinite(number):
                raise UsageError("NaN and Infinity are not JSON. Send them as strings.")
            whole = number.is_integer() and abs(number) < _LARGEST_EXACT_INTEGER
            return int(number) if whole else number
        case "struct_value":
            return {key: from_value(item) for key, item in value.struct_value.fields.items()}
        case "list_value":
            return [from_value(item) for item in value.list_value.values]
        case "bool_value":
            return value.bool_value
    return None
