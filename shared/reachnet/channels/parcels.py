"""Reads a call's arguments as a parcel, and takes from earlier steps what they leave out."""

import base64
import mimetypes
from collections.abc import Iterator, Sequence

from pydantic import JsonValue

from reachnet.a2a.content import File
from reachnet.channels.carrier import Parcel, failure, phrase
from reachnet.channels.naming import safely_named, subject_line
from reachnet.channels.rendering import as_plain_text
from reachnet.contracts.base import JsonObject
from reachnet.contracts.delivery import TextFormat
from reachnet.reports.escaping import visible
from reachnet.reports.formats import MEDIA_TYPES

MAX_TEXT_CHARACTERS = 500_000
MAX_FILES = 20
MAX_FILE_BYTES = 20 * 2**20

PARAMETERS: JsonObject = {
    "type": "object",
    "additionalProperties": False,
    "properties": {
        "subject": {"type": "string", "description": "A subject or title, in one line."},
        "text": {"type": "string", "description": "The message. Leave out to send earlier text."},
        "format": {"type": "string", "enum": ["text", "markdown"]},
        "files": {
            "type": "array",
            "items": {"type": ["string", "object"]},
            "description": "Names of files that earlier steps made. Leave out to send them all.",
        },
    },
}

# The system's own table may lack these, and would make a hash differ between machines.
_TYPES = {f".{suffix}": media_type for suffix, media_type in MEDIA_TYPES.items()} | {
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
}
_BUILT_IN_TYPES = mimetypes.MimeTypes().types_map[True]


def as_argument(file: File) -> JsonObject:
    return {"name": file.name, "base64": base64.b64encode(file.content).decode()}


def read_parcel(arguments: JsonObject, earlier: Sequence[JsonValue]) -> Parcel:
    """`earlier` holds the results of the task's steps so far, in order."""
    text, text_format = _text(arguments, earlier)
    text = visible(text.replace("\r\n", "\n")).strip()
    files = safely_named(
        map(_file, _chosen(arguments.get("files"), list(_files_in(list(earlier)))))
    )
    stated = str(arguments.get("subject", "")).strip()
    if not (text or files or stated):
        raise failure("invalid_arguments", "nothing")
    if len(text) > MAX_TEXT_CHARACTERS:
        raise failure("too_large", "text_too_long", limit=MAX_TEXT_CHARACTERS)
    if len(files) > MAX_FILES or sum(len(file.content) for file in files) > MAX_FILE_BYTES:
        megabytes = MAX_FILE_BYTES // 2**20
        raise failure("too_large", "too_many_files", files=MAX_FILES, megabytes=megabytes)
    names = ", ".join(file.name for file in files)
    subject = subject_line(stated or _first_line(text, text_format) or names)
    return Parcel(
        subject,
        [text] if text else [],
        text_format,
        files,
        files_are_implied="files" not in arguments,
    )


def _first_line(text: str, text_format: TextFormat) -> str:
    return (as_plain_text(text) if text_format == "markdown" else text).partition("\n")[0]


def _text(arguments: JsonObject, earlier: Sequence[JsonValue]) -> tuple[str, TextFormat]:
    stated: TextFormat = "markdown" if arguments.get("format") == "markdown" else "text"
    results = [result for result in reversed(earlier) if isinstance(result, dict)]
    if isinstance(given := arguments.get("text"), str):
        is_passed_on = any(fields.get("markdown") == given for fields in results)
        return given, "markdown" if is_passed_on and "format" not in arguments else stated
    for fields in results:
        if isinstance(markdown := fields.get("markdown"), str):
            return markdown, "markdown"
        if isinstance(text := fields.get("text"), str):
            return text, stated
    return "", stated


def _chosen(stated: JsonValue, made: list[JsonObject]) -> Iterator[JsonObject]:
    by_name = {str(file["name"]): file for file in made}
    for each in stated if isinstance(stated, list) else list(by_name):
        if isinstance(each, str) and each in by_name:
            yield by_name[each]
        elif found := list(_files_in(each)):
            yield from found
        else:
            known = ", ".join(by_name) or phrase("none")
            raise failure("invalid_arguments", "unknown_file", name=str(each)[:80], known=known)


def _files_in(value: JsonValue) -> Iterator[JsonObject]:
    if isinstance(value, dict) and all(isinstance(value.get(k), str) for k in ("name", "base64")):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _files_in(item)


def _file(stated: JsonObject) -> File:
    name = str(stated["name"]).replace("\\", "/").rpartition("/")[2]
    try:
        content = base64.b64decode("".join(str(stated["base64"]).split()), validate=True)
    except ValueError:
        raise failure("invalid_arguments", "not_base64", name=name[:80]) from None
    suffix = "." + name.rpartition(".")[2].lower()
    media_type = _TYPES.get(suffix) or _BUILT_IN_TYPES.get(suffix, "")
    # A mail cannot hold a message or a multipart in base64.
    is_plain = media_type and not media_type.startswith(("message/", "multipart/"))
    return File(name, content, media_type if is_plain else "application/octet-stream")
