"""What a paused task wants from a person, and what it has been given."""

import json
from contextlib import suppress
from typing import Literal

from pydantic import computed_field

from reachnet.contracts.base import Contract, JsonObject, canonical_json, sha256
from reachnet.contracts.delivery import Consignment
from reachnet.text.language import Language
from reachnet.text.phrasebook import Phrasebook, spoken_language

_PHRASES = Phrasebook("reachnet.contracts")

Decision = Literal["approved", "rejected", "expired"]

RESTORED_ATTEMPTS = 1_000
"""More than a call can have had, since each attempt takes one of a task's limited answers."""


class Question(Contract):
    key: str
    """Stays the same each time the handler runs, so that the answer finds its question."""
    text: str
    auth: bool = False
    """It asks for authorization, which is given out of band. The answer only says to go on."""


class ApprovalRequest(Contract):
    """One call of one node, exactly as it will run."""

    agent: str
    task: str
    call: str
    node: str
    arguments: str
    """JSON text: a data part would round large integers and turn 3 into 3.0."""
    attempt: int = 0
    """Above 0, it may have taken effect: an attempt was cut short, or a backup was restored."""
    language: Language = "en"
    """Of the prompt. It is no part of what is approved."""
    after: str = ""
    """The agent that failed at this work before it was offered to another. Only for the prompt."""
    recalled: list[str] = []
    """The names of the arguments that came from an earlier request. Only for the prompt."""
    unheeded: list[str] = []
    """The parts of the request that no call carries out. Only for the prompt."""

    @property
    def hash(self) -> str:
        return sha256(canonical_json(self._approved))

    @computed_field  # type: ignore[prop-decorator]
    @property
    def id(self) -> str:
        return self.hash[:12]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def in_doubt(self) -> bool:
        return self.attempt > 0

    @property
    def prompt(self) -> str:
        lines = [self._proposal]
        if names := ", ".join(self.recalled):
            lines.append(_PHRASES.say(self.language, "approval_recalled", names=names))
        if parts := ", ".join(map(canonical_json, self.unheeded)):
            lines.append(_PHRASES.say(self.language, "approval_unheeded", parts=parts))
        return "\n".join(lines)

    @property
    def _proposal(self) -> str:
        key = "approval_again" if self.in_doubt else "approval"
        key = "approval_restored" if self.attempt >= RESTORED_ATTEMPTS else key
        fields = self._approved | {"id": self.id}
        if self.after and self.attempt == 1:
            heir, work = self.node.partition(":")[2], _work_in(self.arguments)
            named = {"heir": heir, "after": self.after, "work": work}
            return _PHRASES.say(self.language, "approval_stand_in", **fields, **named)
        if consignment := Consignment.of(self.arguments):
            opening = _PHRASES.say(self.language, f"{key}_to_send", **fields)
            return f"{opening}\n{consignment.shown(self.language)}"
        return _PHRASES.say(self.language, key, **fields)

    @property
    def _approved(self) -> JsonObject:
        names = ("agent", "task", "call", "node", "arguments", "attempt")
        return {name: getattr(self, name) for name in names}


def _work_in(arguments: str) -> str:
    """A message that is only text is shown as that, in quotation marks."""
    with suppress(ValueError, LookupError, TypeError):
        content = json.loads(arguments)["content"]
        if not content["data"] and not content["files"]:
            return canonical_json(content["text"])
    return arguments


class Waiting(Contract):
    """A text reply answers the first question. Only a receipt settles an approval."""

    questions: list[Question] = []
    approvals: list[ApprovalRequest] = []

    @property
    def prompt(self) -> str:
        lines = [question.text for question in self.questions[:1]]
        return "\n".join(lines + [approval.prompt for approval in self.approvals])

    @property
    def needs_authorization(self) -> bool:
        """Approvals come first, since those who settle them look for tasks that need input."""
        return bool(self.questions) and self.questions[0].auth and not self.approvals

    @property
    def language(self) -> Language:
        if self.approvals and not self.questions:
            return self.approvals[0].language
        return spoken_language(self.questions[0].text) if self.questions else "en"

    def __add__(self, other: "Waiting") -> "Waiting":
        return Waiting(
            questions=self.questions + other.questions, approvals=self.approvals + other.approvals
        )


class Answers(Contract):
    """Everything that people have replied on one task."""

    texts: dict[str, str] = {}
    """By the question's key."""
    receipts: dict[str, str] = {}
    """Signed decisions, by the approval request's hash."""

    def __len__(self) -> int:
        return len(self.texts) + len(self.receipts)
