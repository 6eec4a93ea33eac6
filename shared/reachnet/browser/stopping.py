"""Why steps could not go on, before that is put into the caller's language."""

from reachnet.errors import FailureCode
from reachnet.text.phrasebook import Phrasebook
from reachnet.text.worded import Phrase

PHRASES = Phrasebook("reachnet.browser")


class Stopped(Exception):
    def __init__(self, key: str, code: FailureCode = "failed", **fields: object) -> None:
        super().__init__(key)
        self.key = key
        self.code: FailureCode = code
        self.said = Phrase(PHRASES, key, **fields).said


class SignedOut(Stopped):
    def __init__(self) -> None:
        super().__init__("sign_in_page", "denied")
