"""What is sent through a channel, and the receipt for it."""

from contextlib import suppress
from datetime import datetime
from typing import Literal, Self

from pydantic import ValidationError

from reachnet.contracts.base import Contract, canonical_json, sha256
from reachnet.text.language import Language
from reachnet.text.phrasebook import Phrasebook

MAX_CHANNELS = 8

ChannelKind = Literal["email", "webhook", "slack", "dingtalk", "wecom", "git"]
TextFormat = Literal["text", "markdown"]
DeliveryState = Literal["sent", "rejected", "failed", "in_doubt", "canceled"]

_PHRASES = Phrasebook("reachnet.contracts")


class DeliveryRequest(Contract):
    """From the coordinator to publishing. The published files are attached to it."""

    channels: list[str]
    markdown: str | None = None
    """With none, the channels are only checked."""
    subject: str = ""
    """For a text that has no title."""
    language: Language = "en"


class Enclosure(Contract):
    name: str
    media_type: str
    bytes: int
    sha256: str


class Consignment(Contract):
    """Exactly what will be sent, and where: the arguments that a person approves."""

    channel: str
    kind: ChannelKind
    destination: str
    """For people. It holds no secret."""
    fingerprint: str
    """Of the whole destination, with its secret address."""
    subject: str = ""
    format: TextFormat = "text"
    messages: list[str] = []
    files: list[Enclosure] = []
    note: str = ""
    """How it differs from what was asked for."""

    @classmethod
    def of(cls, arguments: str) -> Self | None:
        """None unless these arguments are one and nothing more, so that showing it hides none."""
        with suppress(ValidationError):
            consignment = cls.model_validate_json(arguments)
            return consignment if canonical_json(consignment.model_dump()) == arguments else None
        return None

    @property
    def hash(self) -> str:
        return sha256(canonical_json(self.model_dump()))

    @property
    def is_rendered(self) -> bool:
        """A mail's reader never sees its Markdown. A webhook and git get that as it is."""
        return self.kind == "email" and self.format == "markdown"

    @property
    def as_read(self) -> list[str]:
        """The messages as their receiver will see them."""
        from reachnet.channels.rendering import as_plain_text

        return list(map(as_plain_text, self.messages)) if self.is_rendered else self.messages

    def shown(self, language: Language) -> str:
        """A line of text is always behind a bar, so that it cannot pass for one of ours."""

        def field(key: str, text: str) -> list[str]:
            label = _PHRASES.say(language, f"delivery_{key}")
            return [f"  {label}" + "\n    | ".join(text.splitlines())] if text else []

        lines = field("to", f"{self.destination} [{self.kind}, {self.fingerprint}]")
        lines += field("subject", self.subject) + field("note", self.note)
        for file in self.files:
            lines += field("file", f"{file.name} ({file.bytes:,} B, sha256 {file.sha256})")
        for message in self.as_read:
            lines += field("text", f"\n{message}")
        return "\n".join(map(str.rstrip, "\n".join(lines).split("\n")))


class DeliveryReceipt(Contract):
    channel: str
    state: DeliveryState
    """`in_doubt`: it may have arrived, and nobody chose to send it again."""
    id: str = ""
    """What the receiver is told, by which it can spot a repeat."""
    kind: ChannelKind | None = None
    destination: str = ""
    at: datetime | None = None
    sha256: str = ""
    """Of the consignment: the content and the destination."""
    reference: str = ""
    """A Message-ID, a commit, or the service's status."""
    parts: int = 0
    parts_sent: int = 0
    note: str = ""
    """Why it was not sent, or how it differs from what was asked for."""

    def told(self, language: Language) -> str:
        state = "partly" if self.parts_sent and self.state != "sent" else self.state
        line = _PHRASES.say(language, f"delivery_{state}", **self.model_dump())
        return f"{line} {self.note}".strip()
