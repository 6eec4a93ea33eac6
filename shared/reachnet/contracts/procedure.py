"""Procedures that were saved from goals."""

from pydantic import Field

from reachnet.contracts.action import ActionStep
from reachnet.contracts.base import Contract, JsonObject

PROCEDURES_PATH = "/procedures"


class SaveRequest(Contract):
    name: str
    goal: str
    steps: list[ActionStep]
    """What the worker ran for that goal."""
    description: str = Field("", max_length=1000)
    triggers: list[str] = Field([], max_length=50)


class SavedStep(Contract):
    skill: str
    arguments: JsonObject = {}
    """Only references to earlier results, and values that `agent.toml` fixes."""


class SavedProcedure(Contract):
    name: str
    agent: str
    goal: str
    steps: list[SavedStep]
    parameters: list[str]
    description: str = ""
    """The operator's. With none, only its name and triggers lead to it."""
    triggers: list[str] = []
    problem: str = ""
    """Why it is not on offer, if the worker's skills have changed since."""
