"""What the coordinator is asked, and the result it gives."""

from typing import Literal, Self

from reachnet.contracts.action import ActionStep, Scene
from reachnet.contracts.asking import Waiting
from reachnet.contracts.base import Contract
from reachnet.contracts.budget import Usage
from reachnet.contracts.delivery import DeliveryReceipt
from reachnet.contracts.evidence import Skipped
from reachnet.contracts.intent import Form, Intent
from reachnet.contracts.plan import Plan
from reachnet.contracts.report import Format, Report, Template
from reachnet.contracts.ruling import Ruling
from reachnet.contracts.standards import Amendments
from reachnet.contracts.verdict import Failure

GoalState = Literal["working", "completed", "no_evidence", "input_required", "failed", "canceled"]
Role = Literal["research", "writing", "qa", "publishing"]
StepState = Literal["working", "completed", "input_required", "failed", "canceled"]


class GoalRequest(Contract):
    goal: str = ""
    """In place of the message's text."""
    collections: list[str] = []
    """Collection ids. With none, attached files are read, or else the default collection."""
    follows: str = ""
    """The id of a goal to build on. With none, the latest that ended in the same context."""
    web: bool = False
    """Whether the web is searched too."""
    report_only: bool = False
    """Whether the plan may use no worker and no third party, whatever a model proposes."""
    formats: list[Format] = []
    """With none, those that the goal's words ask for, or else Markdown."""
    template: Template | None = None
    standards: Amendments = Amendments.model_construct()
    agents: dict[Role, list[str]] = {}
    """Agents by name. Several for one role each do its work, and the standards pick."""
    to: list[str] = []
    """Channels by name. The result goes through each, once a person has approved that."""
    send_only: bool = False
    """Whether the result of the goal that it `follows` goes to `to` as it is, with no new work."""


class Basis(Contract):
    """What a follow-up takes over from a goal."""

    request: GoalRequest = GoalRequest.model_construct()
    form: Form = Form.model_construct()
    attached_to: str = ""
    """The goal whose message holds the attached files."""
    heard_at: float = 0
    """When its user last spoke to it, in seconds since 1970."""


class Step(Contract):
    agent: str
    subtask: str
    state: StepState
    seconds: float = 0.0
    tokens: int = 0
    usd: float = 0.0
    actions: list[ActionStep] = []
    """The skills that a worker ran."""
    scene: Scene | None = None
    """What the user named to that worker, for follow-ups."""


class GoalResult(Contract):
    id: str
    goal: str = ""
    state: GoalState
    reason: str = ""
    """Why it did not complete, or what it waits for."""
    degraded: bool = False
    report: Report | None = None
    outputs: list[str] = []
    """Where the command line wrote the published files. Empty over A2A, which carries them."""
    deliveries: list[DeliveryReceipt] = []
    """One for each delivery that has ended, whether it was sent or not."""
    rulings: list[Ruling] = []
    warnings: list[Failure] = []
    """Standards that the report does not meet, and that do not stop it."""
    gaps: list[str] = []
    """Parts of the goal that have no evidence."""
    notices: list[str] = []
    """Ways in which the research fell short."""
    skipped: list[Skipped] = []
    steps: list[Step] = []
    waiting: Waiting | None = None
    intent: Intent | None = None
    plan: Plan | None = None
    memories: list[str] = []
    """Ids of the memories that were applied."""
    follows: str | None = None
    """The earlier goal that this one built on."""
    basis: Basis | None = None

    def canceled(self) -> Self:
        """With all that it had done, and nothing left under way or waiting."""
        steps = [
            step.model_copy(update={"state": "canceled"})
            if step.state in ("working", "input_required")
            else step
            for step in self.steps
        ]
        changes = {"state": "canceled", "reason": "", "waiting": None, "steps": steps}
        return self.model_copy(update=changes)


def spent_on(steps: list[Step]) -> Usage:
    return Usage(tokens=sum(step.tokens for step in steps), usd=sum(step.usd for step in steps))
