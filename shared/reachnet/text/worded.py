"""Failures that are raised where nobody knows the caller's language, and worded where one does."""

from reachnet.errors import FailureCode, NodeError
from reachnet.text.language import Language
from reachnet.text.phrasebook import Phrasebook


class Phrase:
    """A field may itself be a phrase or a worded error."""

    def __init__(self, book: Phrasebook, key: str, /, **fields: object) -> None:
        self._book, self._key, self._fields = book, key, fields

    def said(self, language: Language) -> str:
        fields = {name: said(each, language) for name, each in self._fields.items()}
        return self._book.say(language, self._key, **fields)


class WordedError(NodeError):
    """Its message is in English, for logs and for callers that have no language."""

    def __init__(
        self, code: FailureCode, reason: Phrase | NodeError, retry_after: float | None = None
    ) -> None:
        super().__init__(code, str(said(reason, "en")), retry_after)
        self.reason = reason


def said(value: object, language: Language) -> object:
    """Anything that has no wording of its own is returned as it is."""
    if isinstance(value, WordedError):
        return said(value.reason, language)
    return value.said(language) if isinstance(value, Phrase) else value
