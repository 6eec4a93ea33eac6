"""A goal as `reach goals list` shows it."""

from datetime import datetime

from reachnet.contracts.base import Contract

GOALS_PATH = "/goals"


class GoalEntry(Contract):
    id: str
    state: str
    updated: datetime
    goal: str
