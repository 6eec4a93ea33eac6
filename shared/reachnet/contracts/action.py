"""What a worker did for a request."""

from typing import Literal

from reachnet.contracts.base import Contract
from reachnet.contracts.delivery import DeliveryReceipt


class ActionStep(Contract):
    node: str
    state: Literal["completed", "failed", "rejected"]
    input: str
    """The arguments, as JSON text."""
    output: str
    """The result as JSON text, cut to the digest's length, or why the step failed."""
    seconds: float
    tokens: int = 0


class Subject(Contract):
    """One thing that a user spoke of, by parameter name. Each value is JSON text."""

    identifiers: dict[str, str]
    details: dict[str, str] = {}
    """Choices that located it, such as its region."""


class Scene(Contract):
    """What one worker learned in one task, for the user's next ones."""

    id: str = ""
    agent: str = ""
    at: float = 0
    """When the task ended, in seconds since 1970."""
    subjects: list[Subject] = []
    unsaid: list[str] = []
    """The names of identifiers that came up, but only from a tool or a model."""
    lookup: str = ""
    """The harmless skill that ran last, which "what about ORD-2?" runs again."""
    actions: list[str] = []
    """The skills that changed something, which "do the same for ORD-2" runs again."""


class ActionRequest(Contract):
    """Goes with a request in words, or replaces it by naming a skill or procedure outright."""

    skill: str | None = None
    arguments: str = "{}"
    """JSON text, so that numbers stay exact."""
    earlier: list[ActionStep] = []
    """Steps that other agents ran for the same goal, whose results may fill arguments."""
    recalled: list[Scene] = []
    """The user's earlier tasks, newest first, which say what "it" means."""


class ActionResult(Contract):
    summary: str
    steps: list[ActionStep] = []
    deliveries: list[DeliveryReceipt] = []
    scene: Scene | None = None
