"""Fills an HTTP skill's request. An argument is only ever a value, never part of the structure."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from urllib.parse import parse_qsl, urlsplit

import httpx

from reachnet.contracts.base import JsonObject
from reachnet.errors import ConfigurationError, NodeError
from reachnet.outbound.policy import DEFAULT_PORTS
from reachnet.skills.manifest import Execution
from reachnet.skills.placeholders import as_segment, as_text, fill_in, given_texts, names_in
from reachnet.text.patterns import lazy_regex

_HEADER_VALUE = lazy_regex(r"([!-~]([ -~]*[!-~])?)?")


@dataclass(frozen=True)
class FilledRequest:
    url: httpx.URL
    headers: Mapping[str, str]
    body: JsonObject | None
    credentials: Mapping[str, str]
    """The query's secret parameters, which a link to the next page leaves out."""


class RequestTemplate:
    """`{name}` stands for an argument, and `${NAME}` for a secret."""

    def __init__(self, execution: Execution, url: str) -> None:
        try:
            parts = urlsplit(url)
            self.origin = httpx.URL(f"{parts.scheme}://{parts.netloc}")
            self.port = parts.port or DEFAULT_PORTS[parts.scheme]
        except (ValueError, KeyError, httpx.InvalidURL) as error:
            raise ConfigurationError("write the address like https://host/path.") from error
        if not self.origin.host or re.search("[{@]", parts.netloc):
            raise ConfigurationError(
                "the address needs a fixed host, with no placeholder and no password."
            )
        self._path = parts.path or "/"
        self._query = [*parse_qsl(parts.query, keep_blank_values=True), *execution.query.items()]
        self._headers = list(execution.headers.items())
        self._has_body = execution.method not in ("GET", "DELETE")
        texts = [self._path, *(text for _, text in self._query + self._headers)]
        self.arguments = names_in(texts, secret=False)
        self.secrets = names_in(texts, secret=True)

    def fill(self, arguments: JsonObject, secrets: Mapping[str, str]) -> FilledRequest:
        given = given_texts(arguments)
        rest = {name: value for name, value in arguments.items() if name not in self.arguments}

        filled = partial(fill_in, given=given, secrets=secrets)

        if missing := names_in([self._path], secret=False) - given.keys():
            raise NodeError("invalid_arguments", f"{min(missing)} is required for the address.")
        query = [(name, filled(text)) for name, text in _fillable(self._query, given)]
        if not self._has_body:
            query += self._as_query(rest)
        headers = {name: filled(text) for name, text in _fillable(self._headers, given)}
        for name, text in headers.items():
            if not _HEADER_VALUE.fullmatch(text):
                message = f"The header {name} takes one line of ASCII, with no space at its ends."
                raise NodeError("invalid_arguments", message)
        url = self.origin.copy_with(path=filled(self._path, escape=as_segment), params=tuple(query))
        secret_names = {name for name, text in self._query if names_in([text], secret=True)}
        credentials = {name: text for name, text in query if name in secret_names}
        return FilledRequest(url, headers, rest if self._has_body else None, credentials)

    def _as_query(self, arguments: JsonObject) -> list[tuple[str, str]]:
        if fixed := arguments.keys() & dict(self._query):
            raise NodeError("invalid_arguments", f"{min(fixed)} is fixed by the skill.")
        return [
            (name, as_text(item))
            for name, value in arguments.items()
            for item in (value if isinstance(value, list) else [value])
            if item is not None
        ]


def _fillable(pairs: list[tuple[str, str]], given: Collection[str]) -> list[tuple[str, str]]:
    """An entry is left out when its optional argument is."""
    return [(name, text) for name, text in pairs if names_in([text], secret=False) <= set(given)]
