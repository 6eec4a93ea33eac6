"""Why steps could not go on, before that is put into the caller's language."""

from reachnet.errors import FailureCode
from reachnet.text.language import Language
from reachnet.text.phrasebook import Phrasebook

PHRASES = Phrasebook("reachnet.browser")


class Stopped(Exception):
    def __init__(self, key: str, code: FailureCode = "failed", **fields: object) -> None:
        super().__init__(key)
        self.key = key
        self.code: FailureCode = code
        self._fields = fields

    def said(self, language: Language) -> str:
        return PHRASES.say(language, self.key, **self._fields)


class SignedOut(Stopped):
    def __init__(self) -> None:
        super().__init__("sign_in_page", "denied")
