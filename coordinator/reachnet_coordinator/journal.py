"""A goal and the record of its steps, as the durable workflow stores them."""

from pydantic import Field

from reachnet.a2a.content import Content, File
from reachnet.contracts.asking import Answers, Waiting
from reachnet.contracts.base import Contract
from reachnet.contracts.budget import Budget
from reachnet.contracts.collection import DEFAULT_COLLECTION
from reachnet.contracts.delivery import DeliveryReceipt
from reachnet.contracts.goal import GoalResult, Role, Step
from reachnet.contracts.intent import Form, Intent
from reachnet.contracts.plan import Plan
from reachnet.contracts.report import Format, Report, Template
from reachnet.contracts.ruling import Ruling
from reachnet.contracts.standards import Amendments, Ground, Standard
from reachnet_coordinator.terms import Fault


class Goal(Contract):
    id: str
    text: str
    user: str
    collections: list[str]
    files: list[File]
    budget: Budget
    answers: Answers
    default_collections: list[str] = [DEFAULT_COLLECTION]
    """What its caller may read, for a goal that names no documents."""
    conversation: str = ""
    form: Form = Field(default_factory=Form)
    """What follow-ups have asked for, which outweighs the text."""
    case: str = ""
    """What a follow-up has turned the earlier question to, as in "What about contractors?"."""
    inherits_documents: bool = False
    """Its documents, if any, are an earlier goal's, so they do not make it a report."""
    web: bool = False
    report_only: bool = False
    by_admin: bool = False
    """Its caller could give grants, and may be told where documents are."""
    formats: list[Format] = []
    template: Template | None = None
    standards: Amendments = Field(default_factory=Amendments)
    agents: dict[Role, list[str]] = {}
    to: list[str] = []
    published: Report | None = None
    """An earlier goal's report, which is only to be sent. `files` are then its published files."""

    @property
    def names_documents(self) -> bool:
        return self.has_documents and not self.inherits_documents

    @property
    def has_documents(self) -> bool:
        return bool(self.collections or self.files or self.web)


class Briefing(Contract):
    """What planning delivers."""

    intent: Intent
    plan: Plan
    formats: list[Format] = ["md"]
    rulings: list[Ruling] = []
    standards: list[Standard] = []
    precedence: list[Ground] = []
    """Both are stored, so that a change to the defaults cannot alter a replay."""


class Delivery(Contract):
    """How one step ended. Expected failures are values, so that a replay sees the same."""

    step: Step
    content: Content = Field(default_factory=Content)
    failure: str | None = None
    refused: bool = False
    """The failure is the caller's to fix."""
    fault: Fault | None = None
    waiting: Waiting | None = None
    receipts: list[DeliveryReceipt] = []
    """For what the step sent through channels."""


Journal = dict[str, Delivery]


class Outcome(Contract):
    """How one workflow ended: with the goal, or at a question."""

    result: GoalResult
    files: list[File] = []
    refused: bool = False
    journal: Journal = {}
    """For the workflow that continues after an answer."""
