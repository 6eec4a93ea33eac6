"""What is known of one agent."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from a2a.types import AgentCard

from reachnet.a2a.addresses import located
from reachnet.a2a.parsing import parse_card
from reachnet.contracts.base import Contract
from reachnet.contracts.credential import Credential
from reachnet.contracts.operating import Grants, HeldCard, Way
from reachnet.contracts.plan import REPORT_KINDS


class Enrolment(Contract):
    """How a third party was registered, and what has been heard of it since."""

    way: Way
    owner: str = ""
    """The user who registered it, unless that was done with the scope admin."""
    source: str = ""
    at: str = ""
    text: str
    """The card in use, as it came, so that its signature can be verified again."""
    signed_by: str | None = None
    etag: str = ""
    checked_at: float = 0
    held: HeldCard | None = None
    held_text: str = ""
    problem: str = ""
    """Why the last refresh brought no usable card."""
    credential: Credential | None = None
    grants: Grants = {}
    held_is_stranger: bool = False
    """The held card has another name or signer, so someone else may answer at the address."""

    @property
    def is_gone(self) -> bool:
        """Whether it came from a `cards/` folder that no longer has its file."""
        return self.way == "folder" and not Path(self.source).exists()

    def locate(self, text: str) -> AgentCard:
        card = located(parse_card(text), self.source if self.way == "url" else "", self.at)
        for skill in card.skills:
            skill.id = (skill.id or skill.name).strip()
        return card


@dataclass(frozen=True)
class KnownAgent:
    name: str
    url: str
    local: bool
    """It runs on this home. Only such an agent is sent documents, or a token to read them."""
    card: AgentCard
    enrolment: Enrolment | None = field(default=None, compare=False)
    barred: str = field(default="", compare=False)
    """Why today's signature settings do not allow a card that was registered earlier."""

    @property
    def skills(self) -> list[str]:
        return [skill.id for skill in self.card.skills]

    @property
    def acts(self) -> bool:
        """Whether it takes actions, as opposed to a stage of a report."""
        return not (self.local and set(self.skills) & set(REPORT_KINDS))

    @property
    def credential(self) -> Credential | None:
        return self.enrolment.credential if self.enrolment else None

    @property
    def grants(self) -> Grants:
        return self.enrolment.grants if self.enrolment else {}

    def noting(self, **fields: object) -> Self:
        assert self.enrolment
        return replace(self, enrolment=self.enrolment.model_copy(update=fields))
