"""What each kind of channel does."""

import os
from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from reachnet.a2a.content import File
from reachnet.channels.settings import Channel
from reachnet.contracts.delivery import Consignment, TextFormat
from reachnet.errors import ConfigurationError, FailureCode
from reachnet.reports.formats import MANIFEST_SUFFIX
from reachnet.text.language import Language
from reachnet.text.phrasebook import Phrasebook
from reachnet.text.worded import Phrase, WordedError

PHRASES = Phrasebook("reachnet.channels")


def phrase(key: str, **fields: object) -> Phrase:
    return Phrase(PHRASES, key, **fields)


def failure(code: FailureCode, key: str, **fields: object) -> WordedError:
    return WordedError(code, phrase(key, **fields))


class Unsure(WordedError):
    """The attempt failed at a point where it may have arrived."""


@dataclass(frozen=True)
class Parcel:
    """What is to be sent. A carrier packs it into one that it can send as it is."""

    subject: str = ""
    messages: list[str] = field(default_factory=list)
    format: TextFormat = "text"
    files: list[File] = field(default_factory=list)
    note: str = ""
    files_are_implied: bool = False
    """Nobody named them: they are whatever earlier steps made."""

    @property
    def text(self) -> str:
        return "\n\n".join(self.messages)


@dataclass(frozen=True)
class Destination:
    shown: str
    exact: str
    """All that decides where it arrives. It may be secret, so only its hash is kept."""


@dataclass(frozen=True)
class Shipment:
    """An approved consignment, with its files' contents."""

    id: str
    goal: str
    user: str
    consignment: Consignment
    files: list[File]


class Carrier(ABC):
    def __init__(self, channel: Channel) -> None:
        self.channel = channel

    @abstractmethod
    async def destination(self, user: str) -> Destination:
        """Raises `ConfigurationError` for what is wrong with the set-up. It uses no network."""

    @abstractmethod
    async def probe(self) -> str:
        """Go as far as is possible without sending, and say how far that was."""

    @abstractmethod
    async def send(self, shipment: Shipment, part: int) -> str:
        """Make one attempt, and return its reference.

        Raises `Unsure` if the part may have arrived, and any other `NodeError` only if it has not.
        """

    def pack(self, parcel: Parcel, goal: str, language: Language) -> Parcel:
        return parcel

    def parts(self, consignment: Consignment) -> int:
        return 1

    def wanted(self, published: list[File]) -> list[File]:
        """Those of a report's files that go with its text."""
        return [file for file in published if not file.name.endswith(MANIFEST_SUFFIX)]


def variable(name: str) -> str:
    if not (name.isascii() and name.isidentifier()):
        raise ConfigurationError(
            "A webhook's url_variable and secret_variable name environment variables. "
            "Move the value into one."
        )
    if not (value := os.environ.get(name, "").strip()):
        raise ConfigurationError(f"{name} is not set. Set it, or change reach.toml.")
    return value
